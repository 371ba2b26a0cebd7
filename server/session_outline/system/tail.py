"""Whole lines of a file that grows, and that may at any time be cut, replaced or rewritten."""

import os
import time
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from ..model.damage import records_in
from ..model.errors import UnreadableError
from .files import Stamp, keep_open, open_regular, read_at
from .lines import CHUNK, NOT_LINES, Batch, Splitter, forward

ANCHOR = 32 << 10
"""Bytes before a reader's place that must be unchanged for growth to count as an append."""
_SHORT_ANCHOR = 256


class Bookmark(NamedTuple):
    """A place in a file, with enough of the bytes before it to tell an append from a rewrite."""

    stamp: Stamp
    offset: int
    first: bytes
    last: bytes

    @classmethod
    def at_end(cls, file: BinaryIO, stamp: Stamp) -> "Bookmark":
        return cls.at(file, stamp, stamp.size)

    @classmethod
    def at(cls, file: BinaryIO, stamp: Stamp, offset: int) -> "Bookmark":
        size = min(offset, _SHORT_ANCHOR)
        return cls(stamp, offset, _checked(read_at(file, 0, size)), read_at(file, offset - size, size))

    def past(self, chunk: bytes, stamp: Stamp) -> "Bookmark":
        first = self.first if len(self.first) == _SHORT_ANCHOR else _checked(self.first + chunk[:_SHORT_ANCHOR])
        last = chunk if len(chunk) >= ANCHOR else self.last + chunk
        return Bookmark(stamp, self.offset + len(chunk), first[:_SHORT_ANCHOR], last[-ANCHOR:])

    def holds(self, file: BinaryIO, stamp: Stamp) -> bool:
        if stamp == self.stamp:
            return True
        if stamp.inode != self.stamp.inode or stamp.size < self.stamp.size:
            return False
        if stamp.size == self.stamp.size:
            # An append sets the file's time just before its size. Only a size that stays means a rewrite.
            time.sleep(0.001)
            if file.seek(0, os.SEEK_END) == stamp.size:
                return False
        last = read_at(file, self.offset - len(self.last), len(self.last))
        return last == self.last and read_at(file, 0, len(self.first)) == self.first


def _checked(start: bytes) -> bytes:
    if start.startswith((b"\xff\xfe", b"\xfe\xff", b"{\0", b"\0{")):
        raise UnreadableError("the transcript was saved as UTF-16; save it as UTF-8")
    return start


class Tail:
    """`Lines` of a file. Only appended bytes are read, and none while the file is unchanged."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._rewind()

    def _rewind(self) -> None:
        self._bookmark: Bookmark | None = None
        self._splitter = Splitter(0)
        # A whole record that lacks its newline is handed out at once, and skipped when the newline comes.
        self._shown = b""
        self._unfinished_size = 0
        """That of the held line when it was last found to hold no whole record."""

    @property
    def progress(self) -> float:
        mark = self._bookmark
        return mark.offset / mark.stamp.size if mark and mark.stamp.size else 0.0

    def read(self) -> Batch | None:
        with open_regular(self.path) as (file, stamp):
            keep_open(file)
            mark = self._bookmark
            if mark and not mark.holds(file, stamp):
                return self._restart()
            offset = mark.offset if mark else 0
            chunk = read_at(file, offset, min(CHUNK, stamp.size - offset)) if stamp.size > offset else b""
            if not chunk:
                return self._unterminated()
            self._bookmark = (mark or Bookmark(stamp, 0, b"", b"")).past(chunk, stamp)
        batch, self._unfinished_size = self._splitter.split(chunk), 0
        if self._shown and (batch.lines or batch.overlong):
            if batch.overlong or batch.lines[0].rstrip() != self._shown:
                return self._restart()
            self._shown = b""
            return Batch(batch.at + len(batch.lines[0]), batch.lines[1:])
        return batch

    def _restart(self) -> Batch:
        self._rewind()
        return Batch(0, [], restart=True)

    def _unterminated(self) -> Batch | None:
        held = self._splitter.held
        if held and self._splitter.at == 0 and b"}\r{" in held[0]:
            raise UnreadableError(NOT_LINES)
        if self._shown:
            grew = self._splitter.held_size > len(self._shown) and b"".join(held).rstrip() != self._shown
            return self._restart() if grew else None
        if self._splitter.held_size == self._unfinished_size or not _holds_a_record(line := b"".join(held)):
            self._unfinished_size = self._splitter.held_size
            return None
        self._shown = line.rstrip()
        return Batch(self._splitter.at, [line])

    def between(self, start: int, end: int) -> Iterator[Batch]:
        with open_regular(self.path) as (file, _):
            yield from forward(file, start, end)


def _holds_a_record(line: bytes) -> bool:
    """The line is unfinished, and is seldom worth parsing."""
    may_hold = line.rstrip().endswith(b"}") or b'}{"' in line or b"}\0" in line
    return may_hold and bool(records_in(line))
