"""The tokens and cost of many sessions, by day, model and session. Each response counts once."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime

from ..model.cost import Tally, UsageReport, stretches, total_of
from ..model.errors import UnreadableError, describe
from ..model.jobs import Job
from ..model.usage import Response, Responses
from .catalogue import Listing

_SUBAGENTS_LAST = 86_400
"""Seconds for which its subagents may work on after a session's own last message."""


class UsageCount:
    """A response that several sessions hold belongs to the one that is no fork, or else to the first to go quiet."""

    def __init__(self, since: float = 0.0) -> None:
        self.troubles: list[str] = []
        self._since = since
        self._counted: set[str] = set()
        self._tallies: dict[tuple[str, date, str], Tally] = defaultdict(Tally)
        """By session, day and model."""

    def add(self, listings: Iterable[Listing]) -> Job[None]:
        copies: list[tuple[Listing, Responses]] = []
        for listing in sorted(filter(self._is_recent, listings), key=lambda listing: listing.summary.last_active):
            responses: Responses = {}
            try:
                meter = listing.open(keep=False).meter()
                for new in meter.new_responses():
                    responses |= new or {}
                    yield
            except UnreadableError as error:
                self.troubles.append(f"session {listing.id}: {describe(error)}")
                continue
            if meter.is_fork or listing.is_copy:
                copies.append((listing, responses))
            else:
                yield from self._add_session(listing, responses)
        for listing, responses in copies:
            yield from self._add_session(listing, responses)

    def _is_recent(self, listing: Listing) -> bool:
        return listing.entry is not None and listing.summary.last_active + _SUBAGENTS_LAST >= self._since

    def _add_session(self, listing: Listing, responses: Responses) -> Job[None]:
        """A response with no time counts as made when its session was last active."""
        last_active = listing.summary.last_active
        own: Iterable[Response] = responses.values()
        if not self._counted.isdisjoint(responses):
            own = (response for response in own if response.id not in self._counted)
        if self._since:
            own = (response for response in own if (response.time or last_active) >= self._since)
        for model, time, tally in stretches(own):
            key = listing.id, datetime.fromtimestamp(time or last_active).astimezone().date(), model
            self._tallies[key] = self._tallies[key].plus(tally)
            yield
        self._counted.update(responses)

    def report(self) -> UsageReport:
        sessions, days, models = (defaultdict[str, Tally](Tally) for _ in range(3))
        for (session, day, model), tally in self._tallies.items():
            for totals, name in ((sessions, session), (days, day.isoformat()), (models, model)):
                totals[name] = totals[name].plus(tally)
        return UsageReport(total_of(days.values()), dict(sorted(days.items())), _dearest(models), _dearest(sessions))


def _dearest(tallies: dict[str, Tally]) -> dict[str, Tally]:
    return dict(sorted(tallies.items(), key=lambda item: (item[1].cost_usd or 0.0, item[1].input_tokens), reverse=True))
