"""The tokens and cost of many sessions, by day, model and session. Each response counts once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Set
from datetime import datetime
from typing import NamedTuple

from ..model.cost import Tally, UsageReport, stretches, total_of
from ..model.errors import UnreadableError, describe
from ..model.jobs import Job, finish
from ..model.usage import Response, Responses
from ..sources.meter import Meter
from .listing import Listing

_SUBAGENTS_LAST = 86_400
"""Seconds for which its subagents may work on after a session's own last message."""


class _Task(NamedTuple):
    meter: Meter
    since: float
    last_active: float
    """It stands in for a time that a response lacks."""


class _Counted(NamedTuple):
    """One session."""

    ids: list[str]
    tallies: dict[tuple[str, str], Tally]
    """By day and model."""
    is_fork: bool = False
    trouble: str = ""


Mapper = Callable[[Callable[[_Task], _Counted], list[_Task]], list[_Counted]]


class UsageCount:
    """A response that several sessions hold belongs to the one that is no fork, or else to the first to go quiet."""

    def __init__(self, since: float = 0.0) -> None:
        self.troubles: list[str] = []
        self._since = since
        self._ids: set[str] = set()
        self._tallies: dict[str, dict[tuple[str, str], Tally]] = {}

    def recent(self, listings: Iterable[Listing]) -> list[Listing]:
        """Those that may have a response of the time."""
        return [item for item in listings if item.entry and item.summary.last_active + _SUBAGENTS_LAST >= self._since]

    def add(self, listings: Iterable[Listing], on_cores: Mapper | None = None) -> Job[None]:
        """`on_cores` is given the sessions that another process can count."""
        counted: list[tuple[Listing, _Counted]] = []
        portable: list[tuple[Listing, _Task]] = []
        for listing in self.recent(listings):
            try:
                task = self._task(listing)
            except UnreadableError as error:
                self.troubles.append(f"session {listing.id}: {describe(error)}")
                continue
            if on_cores and task.meter.is_portable:
                portable.append((listing, task))
            else:
                counted.append((listing, (yield from _count(task))))
        if on_cores and portable:
            results = on_cores(_count_at_once, [task for _, task in portable])
            counted += zip((listing for listing, _ in portable), results, strict=True)
        counted.sort(key=lambda pair: (pair[0].is_copy, pair[1].is_fork, pair[0].summary.last_active))
        for listing, result in counted:
            yield from self._take(listing, result)

    def _task(self, listing: Listing) -> _Task:
        return _Task(listing.open(keep=False).meter(), self._since, listing.summary.last_active)

    def _take(self, listing: Listing, counted: _Counted) -> Job[None]:
        if not self._ids.isdisjoint(counted.ids):
            counted = yield from _count(self._task(listing), without=self._ids)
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


def _count(task: _Task, without: Set[str] = frozenset()) -> Job[_Counted]:
    meter, since, last_active = task
    responses: Responses = {}
    try:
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


def _count_at_once(task: _Task) -> _Counted:
    return finish(_count(task))


def _dearest(tallies: dict[str, Tally]) -> dict[str, Tally]:
    return dict(sorted(tallies.items(), key=lambda item: (item[1].cost_usd or 0.0, item[1].input_tokens), reverse=True))
