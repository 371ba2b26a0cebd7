"""What reads and follows one session, whichever agent wrote it."""

from abc import ABC, abstractmethod
from typing import NamedTuple, TypeVar

from ..model.errors import ReplacedError, UnreadableError
from ..model.jobs import Job, in_one_slice
from ..model.matcher import texts_of, texts_on_screen
from ..model.paths import has_name
from ..model.records import Record
from ..model.screen_text import answer_on_screen
from ..model.session import Outline, Turn
from ..model.work import Call, Exchange, Work
from ..system.ending import NeedsWholeError
from .meter import Meter

T = TypeVar("T")


class Exchanges(NamedTuple):
    """What `Work.exchanges` holds for all of a session's turns, known without loading their work."""

    by_turn: dict[str, list[Exchange]]
    """By key, for the turns that have any."""
    side_files: dict[str, object]
    """Where more may appear without the transcript changing, as in `Work.side_files`."""

    def texts_with(self, turn: Turn) -> list[str]:
        """All that the filter and a plain search look through in a turn."""
        texts = texts_of(turn)
        for exchange in self.by_turn.get(turn.key, ()):
            texts += exchange.typed, exchange.reply or ""
        return texts

    def texts_on_screen_with(self, turn: Turn) -> list[str]:
        """The same, as they read once they are rendered."""
        texts = texts_on_screen(turn)
        for exchange in self.by_turn.get(turn.key, ()):
            texts += exchange.typed, answer_on_screen(exchange.reply or "")
        return texts


class Reader(ABC):
    """One session, read in slices and then followed."""

    outline: Outline
    """Grows in place. A new object replaces it when the session has to be read again."""
    restarts: int = 0
    """How often the transcript was found cut, replaced or rewritten, so that all read before was void."""
    progress: float = 1.0
    thorough: bool = False
    """Set before reading to parse every line, also those that a quick test would skip."""

    @abstractmethod
    def read(self) -> bool:
        """Take in the next slice, of a few milliseconds' work. False when nothing was new."""

    def read_to_end(self) -> Job[Outline]:
        while self.read():
            yield
        return self.outline

    def size(self) -> int:
        """The bytes that it has to read in all, or 0 if it has no `ending`."""
        return 0

    def ending(self, size: int, cwd: str | None) -> "Reader":
        """A reader of only the last `size` bytes. `cwd` is the session's, as its summary gives it.

        Making one, reading it and loading its work may each raise `NeedsWholeError`.
        """
        del size, cwd
        raise NeedsWholeError

    def first_certain(self) -> int:
        """From this index on, the turns are as a reading of the whole session gives them."""
        return 0

    @abstractmethod
    def work(self, index: int) -> Job[Work]:
        """Called through `checked_work`, so the turn has the same index in every slice."""

    def works(self, indexes: list[int]) -> Job[list[Work]]:
        """Several turns' work, as snapshots. Called through `checked`."""
        works = []
        for index in indexes:
            works.append((yield from self.work(index)).snapshot())
        return works

    def editing_works(self, indexes: list[int]) -> Job[list[Work]]:
        """As `works`, but each need have only the calls that edited files, and need be no snapshot."""
        return self.works(indexes)

    def checked_work(self, index: int) -> Job[Work]:
        return self.checked(self.work(index))

    def checked(self, job: Job[T]) -> Job[T]:
        """Raises `ReplacedError` if another job has moved the turns between two of its slices."""
        before = self.restarts, self.outline.rewrites
        while (self.restarts, self.outline.rewrites) == before:
            try:
                next(job)
            except StopIteration as end:
                result: T = end.value
                return result
            yield
        raise ReplacedError("the transcript changed while it was being read")

    def may_have_edited(self, index: int, name: str, since: int) -> Job[bool]:
        """Whether a turn's work may have edits of a file of that name, or of any file if the name is empty.

        The turn before the position `since` is known to have none.
        """
        del since
        turn = self.outline.turns[index]
        is_touched = any(not name or has_name(path, name) for path in turn.touched)
        return in_one_slice(lambda: is_touched or turn.delegates)

    def works_with_only(self, calls: set[str], records: list[Record]) -> Job[dict[str, Work | None] | None]:
        """By key, the turns that made some edits, each as work with only those calls, without reading its lines.

        `calls` are their ids, and `records` those that `Traces` led to. A turn has None if it must be loaded after
        all, and the result is None if the records do not tell which turns made them.
        """
        del calls, records
        return in_one_slice(lambda: None)

    def exchanges(self) -> Job[Exchanges]:
        """The words typed to subagents. It is asked of every session that is searched, and must be cheap."""
        return in_one_slice(lambda: Exchanges({}, {}))

    def meter(self) -> Meter:
        """A new one. It does not need the session to have been read."""
        return Meter()

    def span(self) -> tuple[float, float] | None:
        """The least and the greatest time recorded."""
        times = [turn.time for turn in self.outline.turns if turn.time]
        return (min(times), max(times)) if times else None

    def output(self, call: Call) -> str:
        """All of a call's output, also where it was spilled to a file."""
        return call.output

    def commit(self, work: Work) -> str:
        """The commit that a turn is linked to, as a patch."""
        raise UnreadableError(f"commit {work.commit} is not at hand")
