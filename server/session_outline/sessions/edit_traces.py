"""Ruling out, from their bytes alone, the sessions that cannot have edited a file."""

import time

from ..model.errors import UnreadableError
from ..model.jobs import Job
from ..system.raw_search import Clue, RawSearch
from .catalogue import Listing

_QUIET = 3600.0


class EditTraces:
    """For files of one name. It is used on a source's thread, and remembers its answers."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._search = RawSearch()
        self._known: dict[str, tuple[object, bool]] = {}

    def are_in(self, listing: Listing) -> Job[bool]:
        """False only if the session has no such edit."""
        stamp, found = self._known.get(listing.id, (None, False))
        if stamp != listing.stamp or (not found and may_still_change(listing)):
            found = yield from self._look(listing)
            self._known[listing.id] = listing.stamp, found
            yield
        return found

    def _look(self, listing: Listing) -> Job[bool]:
        if listing.entry is None:
            return False
        traces = yield from listing.entry.edit_traces()
        if traces is None:
            return True
        clue = Clue.of_name(self._name, traces.marks)
        for path in traces.paths:
            try:
                if (yield from self._search.holds(path, clue)):
                    return True
            except UnreadableError:
                return True  # Its reader says why.
        return False


def may_still_change(listing: Listing) -> bool:
    """Whether it may have done more than its listing shows, as a subagent can while the transcript stays."""
    if listing.status == "unknown":
        return time.time() - listing.summary.last_active < _QUIET
    return listing.running
