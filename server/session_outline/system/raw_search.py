"""Testing a transcript's bytes for a file's name, without parsing it. The answer is "no" or "maybe"."""

import re
import sys
from typing import NamedTuple

from ..model.jobs import Job
from .byte_search import find
from .files import open_regular, read_at, stamp_at
from .lines import CHUNK
from .tail import Bookmark

_AS_WRITTEN = re.compile(rb"[\w.-]+")
"""Characters that no JSON writer escapes, and that have one spelling in Unicode."""
_IGNORES_CASE = sys.platform in ("win32", "darwin")


class Clue(NamedTuple):
    """A line that has `needle`, and also one of `marks` if there are any."""

    needle: bytes
    marks: tuple[bytes, ...] = ()

    @classmethod
    def of_name(cls, name: str, marks: tuple[bytes, ...] = ()) -> "Clue":
        return cls(max(_AS_WRITTEN.findall(name.encode(errors="replace")), key=len, default=b""), marks)

    def is_in(self, lines: bytes, end: int | None = None) -> bool:
        """`lines` are whole ones, up to `end`."""
        end = len(lines) if end is None else end
        if not self.needle:
            return not self.marks or any(find(lines, mark, 0, end) >= 0 for mark in self.marks)
        folded, needle = (lines.lower(), self.needle.lower()) if _IGNORES_CASE else (lines, self.needle)
        stop = 0
        while (found := find(folded, needle, stop, end)) >= 0:
            start, stop = lines.rfind(b"\n", 0, found) + 1, lines.find(b"\n", found, end) + 1 or end
            if not self.marks or any(find(lines, mark, start, stop) >= 0 for mark in self.marks):
                return True
        return False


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
            bookmark, size = Bookmark.at_end(file, stamp), CHUNK
            while not found and (chunk := read_at(file, start, min(size, stamp.size - start))):
                whole = chunk.rfind(b"\n") + 1
                if len(chunk) < size:
                    found, start = clue.is_in(chunk), start + whole
                    break
                found, start = bool(whole) and clue.is_in(chunk, whole), start + whole
                size = CHUNK if whole else 4 * size
                found |= size > 64 * CHUNK  # Such a line is left to the reader.
                yield
        self._known[path, clue] = bookmark, start, found
        return found
