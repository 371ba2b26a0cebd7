"""Whole lines of a file that grows, and that may at any time be cut, replaced or rewritten."""

import io
import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple, Protocol

from ..model.damage import last_records, records_in
from ..model.errors import UnreadableError

MAX_LINE = 64 << 20
CHUNK = 1 << 20
END = 1 << 62
"""A position past the end of any lines."""
NOT_LINES = "the file is not a transcript: it should hold one JSON object on each line, ending in LF or CRLF"
ANCHOR = 32 << 10
"""Bytes before a reader's place that must be unchanged for growth to count as an append."""
_SHORT_ANCHOR = 256
_OPENING = 4 << 10


# glibc gives freed memory back at once until it has seen one large block freed. Without this, every chunk's
# pages would be faulted in anew, which doubles the time of a scan.
bytes(8 * CHUNK)


class Stamp(NamedTuple):
    """Changes whenever a file does, and costs no read."""

    size: int
    modified_ns: int
    changed_ns: int = 0
    inode: int = 0


def stamp_of(status: os.stat_result) -> Stamp:
    return Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)


def stamp_at(path: str) -> Stamp | None:
    """None if nothing is there."""
    try:
        return stamp_of(os.stat(path))
    except OSError:
        return None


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


@contextmanager
def open_regular(path: str) -> Iterator[tuple[BinaryIO, Stamp]]:
    """Open a regular file. A pipe or a device is refused without waiting on it."""
    try:
        descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0))
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise UnreadableError(f"{path} is not a regular file")
            with open(descriptor, "rb", buffering=0, closefd=False) as file:
                yield file, stamp_of(status)
        finally:
            os.close(descriptor)
    except OSError as error:
        raise explain(path, error) from None


def explain(path: str, error: OSError) -> UnreadableError:
    if isinstance(error, FileNotFoundError):
        return UnreadableError(f"{path} was deleted or moved")
    return UnreadableError(f"{path} cannot be read: {error.strerror or type(error).__name__}")


def read_at(file: BinaryIO, at: int, size: int) -> bytes:
    file.seek(at)
    return file.read(size)


def read_small(path: str, limit: int) -> bytes:
    with open_regular(path) as (file, stamp):
        if stamp.size > limit:
            raise UnreadableError(f"{path} is larger than the limit of {limit:,} bytes")
        return file.read(stamp.size)


class Bookmark(NamedTuple):
    """A place in a file, with enough of the bytes before it to tell an append from a rewrite."""

    stamp: Stamp
    offset: int
    first: bytes
    last: bytes

    @classmethod
    def at_end(cls, file: BinaryIO, stamp: Stamp) -> "Bookmark":
        size = min(stamp.size, _SHORT_ANCHOR)
        return cls(stamp, stamp.size, _checked(read_at(file, 0, size)), read_at(file, stamp.size - size, size))

    def past(self, chunk: bytes, stamp: Stamp) -> "Bookmark":
        first = self.first if len(self.first) == _SHORT_ANCHOR else _checked(self.first + chunk[:_SHORT_ANCHOR])
        last = self.last + chunk[-ANCHOR:]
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


class _Splitter:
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
        if lines and self.held_size:
            self._hold(lines[0])
            if self.held_size > MAX_LINE:
                batch = self._after_overlong(lines[1:])
            else:
                lines[0] = b"".join(self.held)
            self.held, self.held_size, self._opening, self._ending = [], 0, b"", b""
        self.at = batch.at + sum(map(len, batch.lines))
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


class Tail:
    """`Lines` of a file. Only appended bytes are read, and none while the file is unchanged."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._rewind()

    def _rewind(self) -> None:
        self._bookmark: Bookmark | None = None
        self._splitter = _Splitter(0)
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


class Converted:
    """`Lines` made from all of a file, such as a compressed one, and made again whenever it changes."""

    def __init__(self, path: str, convert: Callable[[BinaryIO], bytes]) -> None:
        self._path, self._convert = path, convert
        self._made: tuple[Stamp, Blob] | None = None

    @property
    def progress(self) -> float:
        return self._made[1].progress if self._made else 0.0

    def read(self) -> Batch | None:
        with open_regular(self._path) as (_, stamp):
            if self._made and self._made[0] != stamp:
                self._made = None
                return Batch(0, [], restart=True)
        return self._blob().read()

    def between(self, start: int, end: int) -> Iterator[Batch]:
        return self._blob().between(start, end)

    def _blob(self) -> Blob:
        if self._made is None:
            with open_regular(self._path) as (file, stamp):
                self._made = stamp, Blob(self._convert(file))
        return self._made[1]


def forward(file: BinaryIO, start: int, end: int, size: int = CHUNK) -> Iterator[Batch]:
    """The lines of a range, in reads that grow from `size`. The last line may lack its newline."""
    splitter = _Splitter(start)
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
