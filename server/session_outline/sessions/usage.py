"""The tokens and cost of many sessions, by day, model and session. Each response counts once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from datetime import datetime
from typing import NamedTuple

from ..model.cost import Tally, UsageReport, stretches, total_of
from ..model.errors import UnreadableError, describe
from ..model.jobs import Job
from ..model.usage import Response, Responses
from .listing import Listing

_SUBAGENTS_LAST = 86_400
"""Seconds for which its subagents may work on after a session's own last message."""


class _Counted(NamedTuple):
    """One session."""

    ids: list[str]
    tallies: dict[tuple[str, str], Tally]
    """By day and model."""
    is_fork: bool = False
    trouble: str = ""


Mapper = Callable[[Callable[[Listing], Iterable[_Counted | None]], list[Listing]], Iterable[Iterable[_Counted | None]]]


class UsageCount:
    """A response that several sessions hold belongs to the one that is no fork, or else to the first to go quiet."""

    def __init__(self, since: float = 0.0) -> None:
        self.troubles: list[str] = []
        self._since = since
        self._ids: set[str] = set()
        self._tallies: dict[str, dict[tuple[str, str], Tally]] = {}

    def add(self, listings: Iterable[Listing], mapper: Mapper = map) -> Job[None]:
        """`mapper` may spread the sessions over processes."""
        recent = [item for item in listings if item.entry and item.summary.last_active + _SUBAGENTS_LAST >= self._since]
        counted: list[tuple[Listing, _Counted]] = []
        for listing, results in zip(recent, mapper(self._count, recent), strict=True):
            for result in results:
                if result:
                    counted.append((listing, result))
                yield
        counted.sort(key=lambda pair: (pair[0].is_copy, pair[1].is_fork, pair[0].summary.last_active))
        for listing, result in counted:
            yield from self._take(listing, result)

    def _count(self, listing: Listing) -> Iterator[_Counted | None]:
        yield (yield from _count(listing, self._since))

    def _take(self, listing: Listing, counted: _Counted) -> Job[None]:
        if not self._ids.isdisjoint(counted.ids):
            counted = yield from _count(listing, self._since, without=self._ids)
        if counted.trouble:
            self.troubles.append(f"session {listing.id}: {counted.trouble}")
        self._ids.update(counted.ids)
        self._tallies[listing.id] = counted.tallies
        yield

    def report(self) -> UsageReport:
        sessions, days, models = (defaultdict[str, Tally](Tally) for _ in range(3))
        for session, tallies in self._tallies.items():
            for (day, model), tally in tallies.items():
                for totals, name in ((sessions, session), (days, day), (models, model)):
                    totals[name] = totals[name].plus(tally)
        return UsageReport(total_of(days.values()), dict(sorted(days.items())), _dearest(models), _dearest(sessions))


def _count(listing: Listing, since: float, without: Set[str] = frozenset()) -> Job[_Counted]:
    """A response with no time counts as made when its session was last active."""
    last_active = listing.summary.last_active
    responses: Responses = {}
    try:
        meter = listing.open(keep=False).meter()
        for new in meter.new_responses():
            responses |= new or {}
            yield
    except UnreadableError as error:
        return _Counted([], {}, trouble=describe(error))
    own: Iterable[Response] = responses.values()
    if without or since:
        own = (item for item in own if item.id not in without and (item.time or last_active) >= since)
    tallies: dict[tuple[str, str], Tally] = {}
    for model, time, tally in stretches(own):
        key = datetime.fromtimestamp(time or last_active).astimezone().date().isoformat(), model
        tallies[key] = tallies[key].plus(tally) if key in tallies else tally
        yield
    return _Counted(list(responses), tallies, meter.is_fork)


def _dearest(tallies: dict[str, Tally]) -> dict[str, Tally]:
    return dict(sorted(tallies.items(), key=lambda item: (item[1].cost_usd or 0.0, item[1].input_tokens), reverse=True))
