"""Testing a transcript's bytes for a name, without parsing it. The answer is "no" or "maybe"."""

import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from ..model.byte_search import find, uncased_finder
from ..model.jobs import Job
from .files import open_regular, read_at, stamp_at
from .lines import CHUNK, MAX_LINE
from .tail import Bookmark

_AS_WRITTEN = re.compile(rb"[\w.-]+")
"""Characters that no JSON writer escapes, and that have one spelling in Unicode."""


class Clue(NamedTuple):
    """A line that has `needle` in any case, and also one of `marks` if there are any."""

    needle: bytes
    marks: tuple[bytes, ...] = ()

    @classmethod
    def of_name(cls, name: str, marks: tuple[bytes, ...] = ()) -> "Clue":
        return cls(max(_AS_WRITTEN.findall(name.encode(errors="replace")), key=len, default=b""), marks)

    def is_in(self, chunk: bytes, end: int | None = None) -> bool:
        return any(self.lines_in(chunk, end))

    def lines_in(self, chunk: bytes, end: int | None = None) -> Iterator[bytes]:
        """The chunk is whole lines, up to `end`."""
        end = len(chunk) if end is None else end
        if not self.needle and self.marks and all(find(chunk, mark, 0, end) < 0 for mark in self.marks):
            return
        find_needle, stop = uncased_finder(chunk, self.needle), 0
        while stop < end and (found := find_needle(stop, end) if self.needle else stop) >= 0:
            start, stop = chunk.rfind(b"\n", 0, found) + 1, chunk.find(b"\n", found, end) + 1 or end
            if not self.marks or any(find(chunk, mark, start, stop) >= 0 for mark in self.marks):
                yield chunk[start:stop]


class RawSearch:
    """Looks for clues in files, and later only in what was appended to them."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, Clue], tuple[Bookmark, int, bool]] = {}

    def holds(self, path: str, clue: Clue) -> Job[bool]:
        """Raises `UnreadableError`."""
        bookmark, start, found = self._known.get((path, clue), (None, 0, False))
        if bookmark and bookmark.stamp == stamp_at(path):
            return found
        with open_regular(path) as (file, stamp):
            if bookmark is None or not bookmark.holds(file, stamp):
                start, found = 0, False
            bookmark = Bookmark.at_end(file, stamp)
            pieces = chunks(file, start, stamp.size)
            while not found and (piece := next(pieces, None)):
                chunk, end, start = piece
                found = clue.is_in(chunk, end)
                yield
        self._known[path, clue] = bookmark, start, found
        return found


def lines_with(path: str, clue: Clue) -> Iterator[list[bytes]]:
    """Those of each chunk of a file. Raises `UnreadableError`."""
    with open_regular(path) as (file, stamp):
        for chunk, end, _ in chunks(file, 0, stamp.size):
            yield list(clue.lines_in(chunk, end))


def lines_with_any(file: BinaryIO, start: int, stop: int, needles: tuple[bytes, ...]) -> Iterator[list[bytes]]:
    """Those of each chunk of a range, in order. Case counts."""
    for chunk, end, _ in chunks(file, start, stop):
        spans = set()
        for needle in needles:
            after = 0
            while after < end and (found := find(chunk, needle, after, end)) >= 0:
                after = chunk.find(b"\n", found, end) + 1 or end
                spans.add((chunk.rfind(b"\n", 0, found) + 1, after))
        yield [chunk[first:after] for first, after in sorted(spans)]


def chunks(file: BinaryIO, start: int, stop: int, usual: int = CHUNK) -> Iterator[tuple[bytes, int, int]]:
    """Each with the end of its lines, and the file's position after the last complete one. No bytes are copied."""
    size = usual
    while chunk := read_at(file, start, min(size, stop - start)):
        complete = chunk.rfind(b"\n") + 1
        if len(chunk) < size:
            yield chunk, len(chunk), start + complete
            return
        if not complete and size < MAX_LINE:
            size *= 4
            continue
        # A line beyond the limit is searched in pieces. No reader takes it.
        start, size = start + (complete or len(chunk)), usual
        yield chunk, complete or len(chunk), start
