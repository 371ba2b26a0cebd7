"""The last lines of a file, read and followed without those before them."""

from collections.abc import Iterator
from typing import BinaryIO

from .files import open_regular, read_at
from .lines import CHUNK, Batch, Splitter
from .tail import Bookmark, Tail

_LOOK_BACK = CHUNK
"""How far before its first line an ending can still be read by position."""
_READ = 64 << 10


class NeedsWholeError(Exception):
    """An ending cannot tell. Only a reading of the whole transcript can."""


class Ending(Tail):
    """`Lines` that begin in the last `size` bytes of a file. They have their positions in the file."""

    def __init__(self, path: str, size: int) -> None:
        super().__init__(path)
        with open_regular(path) as (file, stamp):
            self.start = _start_of_line(file, max(stamp.size - size, 0), stamp.size)
            self._bookmark = Bookmark.at(file, stamp, self.start)
        self._splitter = Splitter(self.start)

    def _restart(self) -> Batch:
        raise NeedsWholeError

    def between(self, start: int, end: int) -> Iterator[Batch]:
        if start < self.start - _LOOK_BACK:
            raise NeedsWholeError
        yield from super().between(start, end)


def _start_of_line(file: BinaryIO, at: int, end: int) -> int:
    """The first at or after a position."""
    if at == 0:
        return 0
    for start in range(at - 1, end, _READ):
        if (found := read_at(file, start, min(_READ, end - start)).find(b"\n")) >= 0:
            return start + found + 1
    raise NeedsWholeError
