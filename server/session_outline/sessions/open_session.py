"""A session that is being read. The sidecar, the command line and the library all go through it."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple, TypeVar

from ..model.errors import ReplacedError
from ..model.jobs import Job
from ..model.matcher import Matcher
from ..model.records import Record
from ..model.session import ChangeCursor, Outline, Turn
from ..model.work import Call, Work
from ..sources import recognise
from ..sources.formats.jsonl import lines_of
from ..sources.formats.todo_traces import turns_with_todos
from ..sources.interface import Entry
from ..sources.meter import Meter
from ..sources.reader import Exchanges, Reader
from ..system.ending import NeedsWholeError
from ..system.files import stamp_at
from ..system.lines import Blob
from .ending import LARGE, read_ending
from .side_files import SideFiles
from .spending import Spending, SpendingCounter
from .turn_filter import Matches, TurnFilter

T = TypeVar("T")
_TRIES = 3
WORKS_AT_A_TIME = 8
LATE_RESULTS = 4
"""A call in one of the last few turns may still get its result, in the lines of a later turn."""


class Newest(NamedTuple):
    outline: Outline
    first: int
    """The turns before this index are not to be shown."""
    expected: int
    """A guess at the number of all turns."""
    is_whole: bool


class OpenSession:
    """It owns the session's reader, and is used from its source's thread.

    A turn is named by its key, since its index can change whenever more is read.
    """

    def __init__(self, reader: Reader, path: str | None = None) -> None:
        """`path` is the transcript, if it is in a file."""
        self._reader, self._path = reader, path
        self._indexes: dict[str, int] = {}
        self._indexed = ChangeCursor()
        self.side_files = SideFiles()
        self._filter = TurnFilter()
        self._exchanges: tuple[object, Exchanges] | None = None
        """With the extent of the transcript that they were found for."""
        self._has_been_read = False
        self._ending: OpenSession | None = None
        """Its last turns, until all have been read."""

    @classmethod
    def of_entry(cls, entry: Entry) -> "OpenSession":
        """One that has read nothing yet, and is shared with no one."""
        return cls(entry.reader(), entry.path)

    @property
    def outline(self) -> Outline:
        """As far as it has been read. It changes between the slices of any job."""
        return self._reader.outline

    @property
    def progress(self) -> float:
        return self._reader.progress

    @property
    def restarts(self) -> int:
        """How often the transcript had to be read again from its start."""
        return self._reader.restarts

    @property
    def skipped(self) -> str:
        """The lines that could not be read, in words. Empty if there are none."""
        return ", ".join(f"{count} {reason}" for reason, count in self.outline.problems.items())

    def read(self, every_line: bool = False) -> Job[Outline]:
        """Read on to the end. `every_line` is for a first read, and also parses what a quick test would skip."""
        self._reader.thorough = every_line
        outline = yield from self._reader.read_to_end()
        self._has_been_read, self._ending = True, None
        return outline

    def newest(self, cwd: str | None) -> Job["Newest | None"]:
        """The last turns, without a wait for the whole of a large session. None if its end alone tells nothing."""
        if self._ending is None and not self._has_been_read:
            reader = yield from read_ending(self._reader, cwd)
            if reader is None and not 0 < self._reader.size() <= LARGE:
                return None
            if reader and not self._has_been_read:
                self._ending = self._ending or OpenSession(reader, self._path)
        holder = self._ending or self
        try:
            turns = (yield from holder.read()).turns
        except NeedsWholeError:
            self._ending = None
            return None
        if holder is self or not turns:
            return Newest(holder.outline, 0, len(turns), is_whole=holder is self)
        expected = len(turns) * self._reader.size() // max(turns[-1].end - turns[0].start, 1)
        return Newest(holder.outline, holder._reader.first_certain(), expected, is_whole=False)

    def about_turn(self, key: str, job: "Callable[[OpenSession], Job[T]]") -> Job[T]:
        """Run a job that needs only one turn. For one of the newest, it need not wait for the rest to be read."""
        if ending := self._ending:
            with suppress(NeedsWholeError, ReplacedError):
                if ending.index_of(key) >= ending._reader.first_certain():
                    return (yield from job(ending))
        yield from self.read()
        return (yield from job(self))

    def index_of(self, key: str) -> int:
        """Raises `ReplacedError` if there is no such turn."""
        turns = self.outline.turns
        first = self._indexed.first_changed(self.outline)
        if first == 0:
            self._indexes = {}
        for index in range(first, len(turns)):
            self._indexes[turns[index].key] = index
        self._indexed = ChangeCursor(self.outline)
        if key not in self._indexes:
            raise ReplacedError("that turn is no longer in the transcript")
        return self._indexes[key]

    def turn(self, key: str) -> Turn:
        return self.outline.turns[self.index_of(key)]

    def work(self, key: str) -> Job[Work]:
        """What a turn did, as a snapshot. If the transcript is replaced meanwhile, it is loaded from the new one."""
        for _ in range(_TRIES):
            stamp = stamp_at(self._path) if self._path else None
            yield from self.read()
            restarts, index = self.restarts, self.index_of(key)
            is_recent = index >= len(self.outline.turns) - LATE_RESULTS
            try:
                work = (yield from self._reader.checked_work(index)).snapshot()
            except ReplacedError:
                continue
            # The turn's lines were read by position, which holds only if the file is still the same one.
            yield from self.read()
            if self.restarts == restarts:
                self._watch(key, work, stamp if is_recent else None)
                return work
        raise ReplacedError("the transcript keeps being replaced")

    def works(self, keys: list[str], only_edits: bool = False) -> Job[list[Work]]:
        """As `work` for turns that are wanted once. Raises `ReplacedError` if the turns move meanwhile.

        With `only_edits`, it serves only to tell the turn's changes, on this thread.
        """
        yield from self.read()
        restarts, load = self.restarts, self._reader.editing_works if only_edits else self._reader.works
        works = yield from self._reader.checked(load(list(map(self.index_of, keys))))
        yield from self.read()
        if self.restarts != restarts:
            raise ReplacedError("the transcript changed while it was being read")
        return works

    def works_by_key(self, keys: list[str], only_edits: bool = False) -> Job[dict[str, Work]]:
        """As `works`, for those of the turns that are still there."""
        with suppress(ReplacedError):
            return dict(zip(keys, (yield from self.works(keys, only_edits)), strict=True)) if keys else {}
        works = {}
        for key in keys:
            with suppress(ReplacedError):
                works[key] = yield from self.work(key)
        return works

    def _watch(self, key: str, work: Work, transcript_stamp: object) -> None:
        stamps = {path: stamp for member in work.family() for path, stamp in member.side_files.items()}
        if self._path and transcript_stamp and any(call.outcome == "pending" for call in work.calls):
            stamps[self._path] = transcript_stamp
        self.side_files.watch(key, stamps)

    def may_have_edited(self, key: str, name: str = "", since: int = 0) -> Job[bool]:
        """A quick test of a turn, for a file of that name or for any. Its part before `since` has been ruled out."""
        return self._reader.may_have_edited(self.index_of(key), name, since)

    def works_with_only(self, calls: set[str], records: list[Record]) -> Job[dict[str, Work | None] | None]:
        """See `Reader.works_with_only`."""
        return self._reader.works_with_only(calls, records)

    def turns_with_todos(self) -> Job[list[str]]:
        """The keys of the turns that may have changed the to-do list, by a quick test."""
        return turns_with_todos(self._reader)

    def exchanges(self) -> Job[Exchanges]:
        """The words typed to subagents in the turns that have been read."""
        turns = self.outline.turns
        extent = self.restarts, self.outline.rewrites, turns[-1].end if turns else 0
        known = self._exchanges
        if known and known[0] == extent and (yield from are_unchanged(known[1].side_files)):
            return known[1]
        exchanges = yield from self._reader.exchanges()
        self._exchanges = extent, exchanges
        return exchanges

    def filter(self, matcher: Matcher) -> Job[Matches]:
        """Among the turns that have been read."""
        exchanges = yield from self.exchanges()
        return (yield from self._filter.apply(self.outline, exchanges, matcher))

    def output(self, call: Call) -> str:
        """All of a call's output, also where it was spilled to a file."""
        return self._reader.output(call)

    def commit(self, work: Work) -> str:
        """The commit that a turn is linked to, as a patch."""
        return self._reader.commit(work)

    def meter(self) -> Meter:
        """A new one, for the caller alone."""
        return self._reader.meter()

    def spending(self) -> Job[Spending]:
        """For asking once. A `SpendingCounter` follows it."""
        return SpendingCounter(self.meter).update()

    def span(self) -> tuple[float, float] | None:
        """The least and the greatest time recorded."""
        return self._reader.span()


def are_unchanged(side_files: dict[str, object]) -> Job[bool]:
    for path, stamp in side_files.items():
        if stamp_at(path) != stamp:
            return False
        yield
    return True


def open_records(records: Iterable[object]) -> tuple[str, OpenSession]:
    """The agent that wrote some parsed lines, and the session that they hold."""
    agent, reader = recognise(Blob(lines_of(records)))
    return agent, OpenSession(reader)
