"""A growing file in chunks of whole lines, for a scan that has no need to cut them apart."""

from collections.abc import Iterator
from typing import Protocol

from ..model.errors import ReplacedError
from .files import open_regular, stamp_at
from .lines import END, Lines
from .raw_search import chunks
from .tail import Bookmark

Chunk = tuple[bytes, int]
"""With the end of its lines."""


class Growing(Protocol):
    def new_chunks(self) -> Iterator[Chunk]:
        """What has come since it was last asked. An unfinished last line comes again."""


class GrowingFile:
    def __init__(self, path: str) -> None:
        self._path = path
        self._bookmark: Bookmark | None = None
        self._position = 0

    def new_chunks(self) -> Iterator[Chunk]:
        """Raises `ReplacedError` if the file has done more than grow."""
        if self._bookmark and self._bookmark.stamp == stamp_at(self._path):
            return
        with open_regular(self._path) as (file, stamp):
            if self._bookmark and not self._bookmark.holds(file, stamp):
                raise ReplacedError("the transcript was replaced")
            bookmark = Bookmark.at_end(file, stamp)
            for chunk, end, position in chunks(file, self._position, stamp.size):
                yield chunk, end
                self._position = position
            self._bookmark = bookmark


class FixedLines:
    """Lines that have no file, and never grow."""

    def __init__(self, lines: Lines) -> None:
        self._batches = lines.between(0, END)

    def new_chunks(self) -> Iterator[Chunk]:
        for batch in self._batches:
            chunk = b"".join(batch.lines)
            yield chunk, len(chunk)
