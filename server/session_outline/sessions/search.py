"""Finding turns across sessions, with no index on disk.

The searches are generators that yield None after each short slice of work, so that a caller can show progress,
serve other requests or stop.
"""

from bisect import bisect_right
from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ..model.changes import FileChange, changes
from ..model.errors import UnreadableError
from ..model.matcher import SEPARATOR, Matcher, fold, texts_of
from ..model.paths import comparable, join, relative
from ..model.records import leaves
from ..model.session import Outline, Work
from ..sources.interface import Entry, Reader
from ..system.tail import Stamp
from ..system.workspace import Workspace
from .catalogue import Listing

MAX_KEPT = 64 << 20
"""Bytes of text kept between searches. Sessions past it are read again each time."""
_TURN_OVERHEAD = 200


class Hit(NamedTuple):
    title: str
    turn: int
    key: str
    time: float | None
    text: str
    """The whole text in which the match lies, so that it can be masked before it is cut."""
    change: FileChange | None = None
    file: int | None = None
    """The place of `change` among the turn's changes."""


class Query(NamedTuple):
    matcher: Matcher
    tools: bool = False
    """Also look in the input and output of tools, and in all that subagents did."""
    paths: set[str] | None = None
    """Only turns that changed the file that has these `spellings`."""


class _Text(NamedTuple):
    """What search keeps of a session: its turns' text end to end, as written and as folded."""

    version: tuple[Stamp, str]
    name: str
    titled: bool
    turns: list[tuple[str, float | None]]
    written: bytes
    written_ends: list[int]
    folded: bytes
    folded_ends: list[int]

    @property
    def size(self) -> int:
        return len(self.written) + len(self.folded) + _TURN_OVERHEAD * len(self.turns)

    def texts(self, index: int) -> list[str]:
        return self.written[self.written_ends[index] : self.written_ends[index + 1]].decode().split(SEPARATOR)


class Searcher:
    def __init__(self, limit: int = MAX_KEPT) -> None:
        self._limit = limit
        self._kept: WeakKeyDictionary[Entry, _Text] = WeakKeyDictionary()
        self._size = 0

    def tidy(self) -> None:
        """Give back the room of sessions that are gone."""
        self._size = sum(text.size for text in list(self._kept.values()))

    def hits(self, listing: Listing, query: Query) -> Iterator[Hit | None]:
        """A session's matching turns, last first, and then its title. A fork's copies have their originals' keys."""
        if listing.entry and query.paths:
            return _file_hits(listing, listing.entry, query.matcher, query.paths)
        if listing.entry and query.matcher:
            return (_tool_hits if query.tools else self._word_hits)(listing, listing.entry, query.matcher)
        return iter(())

    def _word_hits(self, listing: Listing, entry: Entry, matcher: Matcher) -> Iterator[Hit | None]:
        text = yield from self._text(listing, entry)
        first, *others = [term.encode() for term in matcher.terms]
        folded, ends = text.folded, text.folded_ends
        indexes = []
        at = 0
        while (at := folded.find(first, at)) >= 0:
            index = bisect_right(ends, at) - 1
            at = ends[index + 1]
            if all(folded.find(term, ends[index], at) >= 0 for term in others):
                indexes.append(index)
        for index in reversed(indexes):
            yield Hit(text.name, index, *text.turns[index], max(text.texts(index), key=matcher.weight))
        if text.titled and text.turns and 0 not in indexes and matcher.holds_all(fold(text.name)):
            yield Hit(text.name, 0, f"title of {listing.id}", text.turns[0][1], text.name)

    def _text(self, listing: Listing, entry: Entry) -> Generator[None, None, _Text]:
        known = self._kept.get(entry)
        if known and known.version == _version(listing):
            return known
        # A session that changed since the last search is live: keep its reader, to read only what is new.
        reader = yield from _read(listing, entry, keep=known is not None)
        text = _text_of(reader.outline, _version(listing))
        self._kept.pop(entry, None)
        self._size -= known.size if known else 0
        if self._size + text.size <= self._limit:
            self._kept[entry] = text
            self._size += text.size
        return text


def _tool_hits(listing: Listing, entry: Entry, matcher: Matcher) -> Iterator[Hit | None]:
    reader = yield from _read(listing, entry)
    outline = reader.outline
    for index, turn in reversed(list(enumerate(outline.turns))):
        if reader.outline is not outline:
            return
        texts = [*texts_of(turn), *_tool_texts(reader, reader.work(index))]
        if matcher.holds_all(fold(SEPARATOR.join(texts))):
            yield Hit(outline.name, index, turn.key, turn.time, max(texts, key=matcher.weight))
        elif index == 0 and outline.title and matcher.holds_all(fold(outline.title)):
            yield Hit(outline.name, 0, f"title of {listing.id}", turn.time, outline.title)
        else:
            yield None


def _file_hits(listing: Listing, entry: Entry, matcher: Matcher, paths: set[str]) -> Iterator[Hit | None]:
    reader = yield from _read(listing, entry)
    outline = reader.outline
    names = tuple({path.rpartition("/")[2] for path in paths})
    for index, turn in reversed(list(enumerate(outline.turns))):
        likely = turn.delegates or any(comparable(path).endswith(names) for path in turn.touched)
        if likely and reader.outline is outline and matcher.holds_all(fold(SEPARATOR.join(texts_of(turn)))):
            for file, change in enumerate(changes(reader.work(index), outline.cwd)):
                # A session can come from another machine, where the project had another path.
                here = join(listing.summary.cwd, relative(change.path, outline.cwd))
                if comparable(change.path) in paths or comparable(here) in paths:
                    yield Hit(outline.name, index, turn.key, turn.time, turn.prompt, change, file)
            yield None


def spellings(path: str, workspace: Workspace) -> set[str]:
    """A file's path, and its paths in the workspace's worktrees and former places."""
    paths = {path}
    for folder in workspace.folders:
        if (below := relative(path, folder)) != path:
            twins = Workspace([folder], workspace.previous).roots
            paths |= {join(root.path, below) for root in twins}
    return set(map(comparable, paths))


def _read(listing: Listing, entry: Entry, keep: bool = False) -> Generator[None, None, Reader]:
    reader = listing.shelf.reader(entry, keep)
    while reader.read():
        yield None
    return reader


def _version(listing: Listing) -> tuple[Stamp, str]:
    return listing.stamp, listing.summary.title  # A title can be kept outside the transcript.


def _text_of(outline: Outline, version: tuple[Stamp, str]) -> _Text:
    texts = [SEPARATOR.join(texts_of(turn)) + SEPARATOR for turn in outline.turns]
    written, folded = [text.encode() for text in texts], [fold(text).encode() for text in texts]
    return _Text(
        version,
        outline.name,
        outline.title is not None,
        [(turn.key, turn.time) for turn in outline.turns],
        b"".join(written),
        list(accumulate(map(len, written), initial=0)),
        b"".join(folded),
        list(accumulate(map(len, folded), initial=0)),
    )


def _tool_texts(reader: Reader, top: Work) -> Iterator[str]:
    for work in top.family():
        if work is not top:
            yield from texts_of(work.turn)
        yield from (segment.text for segment in work.turn.segments if segment.kind == "output")
        for call in work.calls:
            yield from leaves(call.input)
            yield call.output
            if call.spill:
                with suppress(UnreadableError):
                    yield reader.output(call)
