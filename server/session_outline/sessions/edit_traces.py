"""Ruling out, from their bytes alone, the sessions that cannot have edited a file."""

import time
from itertools import chain
from typing import NamedTuple

from ..model.damage import records_in
from ..model.edits import Edit, Written
from ..model.errors import UnreadableError
from ..model.jobs import Job
from ..model.paths import has_name
from ..model.records import Record
from ..system.raw_search import Clue, RawSearch, lines_with
from .listing import Listing

_QUIET = 3600.0
_KEPT_SIZE = 8 << 20


class EditRecords(NamedTuple):
    """All of a session's records that show an edit of a file of some name."""

    calls: set[str]
    """The ids of those edits' calls."""
    records: list[Record]


class EditTraces:
    """For files of one name. It is used on a source's thread, and remembers its answers."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._search = RawSearch()
        self._known: dict[str, tuple[object, bool]] = {}
        self._written: dict[str, tuple[object, Written | None]] = {}
        self._last: tuple[Listing, EditRecords] | None = None

    def are_in(self, listing: Listing) -> Job[bool]:
        """False only if the session has no such edit."""
        stamp, found = self._known.get(listing.id, (None, False))
        if stamp != listing.stamp or (not found and may_still_change(listing)):
            found = yield from self._look(listing)
            self._known[listing.id] = listing.stamp, found
            yield
        return found

    def may_have_written(self, listing: Listing, cores: set[str], joined: str) -> Job[bool]:
        """False only if no such edit wrote one of some lines. Only the records of those edits are parsed."""
        if may_still_change(listing):
            return (yield from self.are_in(listing))
        stamp, written = self._written.get(listing.id, (None, None))
        if stamp != listing.stamp:
            written = yield from self._collect(listing)
            self._written[listing.id] = listing.stamp, written
        return written.may_hold(cores, joined) if written else (yield from self.are_in(listing))

    def take_records(self, listing: Listing) -> EditRecords | None:
        """Those that `may_have_written` has just parsed, unless they were too many to keep."""
        last, self._last = self._last, None
        return last[1] if last and last[0] is listing else None

    def _collect(self, listing: Listing) -> Job[Written | None]:
        traces = (yield from listing.entry.edit_traces()) if listing.entry else None
        if traces is None or traces.edits_in is None:
            return None
        clue, calls = Clue.of_name(self._name, traces.marks), dict[object, list[Edit]]()
        found, size = EditRecords(set(), []), 0
        try:
            for lines in chain.from_iterable(lines_with(path, clue) for path in traces.paths):
                size += sum(map(len, lines))
                for _, record in chain.from_iterable(map(records_in, lines)):
                    for call_id, edits in traces.edits_in(record):
                        calls[call_id or len(calls)] = edits
                        if any(map(self._may_be_of_name, edits)):
                            found.calls.add(call_id)
                    if size <= _KEPT_SIZE:
                        found.records.append(record)
                yield
        except UnreadableError:
            return None
        self._last = (listing, found) if size <= _KEPT_SIZE else None
        written = Written()
        for edit in chain.from_iterable(calls.values()):
            if self._may_be_of_name(edit):
                written.add(edit)
        return written

    def _may_be_of_name(self, edit: Edit) -> bool:
        return not edit.path or has_name(edit.path, self._name)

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
