"""The whole lines of a range of bytes, forwards or backwards."""

import io
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple, Protocol

from ..model.damage import last_records
from .files import read_at

MAX_LINE = 64 << 20
CHUNK = 1 << 20
END = 1 << 62
"""A position past the end of any lines."""
NOT_LINES = "the file is not a transcript: it should hold one JSON object on each line, ending in LF or CRLF"
_OPENING = 4 << 10


# glibc gives freed memory back at once until it has seen one large block freed. Without this, every chunk's
# pages would be faulted in anew, which doubles the time of a scan.
bytes(8 * CHUNK)


class Batch(NamedTuple):
    at: int
    lines: list[bytes]
    """Each with its newline, so that their lengths give their positions."""
    restart: bool = False
    """All earlier batches are void, and the next one is the start."""
    overlong: int = 0
    """Lines dropped for passing `MAX_LINE`. They came just before `lines`."""
    opening: bytes = b""
    """The first bytes of the dropped line, which may tell what it was."""


class Lines(Protocol):
    """Lines that can be read onwards, and again by position."""

    @property
    def progress(self) -> float: ...

    def read(self) -> Batch | None:
        """The next slice, or None when nothing is new."""

    def between(self, start: int, end: int) -> Iterator[Batch]: ...


class Blob:
    """`Lines` of bytes that are already in memory and do not change."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._batches = self.between(0, len(data))
        self.progress = 0.0

    def read(self) -> Batch | None:
        batch = next(self._batches, None)
        self.progress = batch.at / len(self._data) if batch else 1.0
        return batch

    def between(self, start: int, end: int) -> Iterator[Batch]:
        return forward(io.BytesIO(self._data), start, end)


def forward(file: BinaryIO, start: int, end: int, size: int = CHUNK) -> Iterator[Batch]:
    """The lines of a range, in reads that grow from `size`. The last line may lack its newline."""
    splitter = Splitter(start)
    while start < end and (chunk := read_at(file, start, min(size, end - start))):
        start += len(chunk)
        size = min(size * 2, CHUNK)
        yield splitter.split(chunk)
    if splitter.held:
        yield Batch(splitter.at, [b"".join(splitter.held)])


def positioned(batches: Iterator[Batch]) -> Iterator[tuple[int, bytes]]:
    for at, lines, *_ in batches:
        for line in lines:
            yield at, line
            at += len(line)


def backward(file: BinaryIO, start: int, end: int, size: int = 8 << 10) -> Iterator[tuple[int, bytes]]:
    """The lines of a range with their positions, last first, in reads that grow from `size`."""
    held: list[bytes] = []
    held_size = 0
    while end > start:
        at = max(start, end - size)
        chunk = read_at(file, at, end - at)
        stop = len(chunk)
        # The newline that ends the range belongs to the last line, and starts no other.
        limit = stop if held_size else stop - 1
        while (cut := chunk.rfind(b"\n", 0, limit)) >= 0:
            if held_size <= MAX_LINE:
                yield at + cut + 1, b"".join((chunk[cut + 1 : stop], *held))
            held, held_size, stop, limit = [], 0, cut + 1, cut
        held_size += stop
        held = [chunk[:stop], *held] if held_size <= MAX_LINE else []
        end, size = at, min(size * 2, CHUNK)
    if held:
        yield start, b"".join(held)


class Splitter:
    """Cuts consecutive chunks into whole lines, holding back the unfinished one."""

    def __init__(self, at: int) -> None:
        self.at = at
        self.held: list[bytes] = []
        self.held_size = 0
        self._opening = self._ending = b""

    def split(self, chunk: bytes) -> Batch:
        lines = io.BytesIO(chunk).readlines()
        rest = lines.pop() if lines and not chunk.endswith(b"\n") else b""
        batch = Batch(self.at, lines)
        end = self.at + self.held_size + len(chunk) - len(rest) if lines else self.at
        if lines and self.held_size:
            self._hold(lines[0])
            if self.held_size > MAX_LINE:
                batch = self._after_overlong(lines[1:])
            else:
                lines[0] = b"".join(self.held)
            self.held, self.held_size, self._opening, self._ending = [], 0, b"", b""
        self.at = end
        if rest:
            self._hold(rest)
        return batch

    def _hold(self, part: bytes) -> None:
        """Of a line past the limit, only the two ends are kept."""
        self._opening += part[: _OPENING - len(self._opening)]
        self.held_size += len(part)
        self.held.append(part)
        if self.held_size > MAX_LINE:
            self._ending = b"".join((self._ending, *self.held))[-CHUNK:]
            self.held = []

    def _after_overlong(self, lines: list[bytes]) -> Batch:
        """A record that was appended to the dropped line counts as a line of its own."""
        at = self.at + self.held_size
        if appended := last_records(self._ending):
            lines = [self._ending[appended[0].offset :], *lines]
            at -= len(lines[0])
        return Batch(at, lines, overlong=1, opening=self._opening)
