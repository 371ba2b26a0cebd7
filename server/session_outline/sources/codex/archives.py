"""Rollouts that Codex has packed with zstd."""

import io
import sys
from collections.abc import Iterator
from typing import BinaryIO, cast

from ...model.errors import UnreadableError
from ...model.jobs import Job
from ...system.files import Stamp, open_regular, read_at
from ...system.lines import CHUNK, END, Batch, forward

MAX_UNPACKED = 512 << 20
_PIECE = 128 << 10


def unpacked_pieces(file: BinaryIO) -> Iterator[bytes]:
    """All but the last have the same size."""
    try:
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
    except ImportError:
        raise UnreadableError("this Python cannot unpack .zst files; Python 3.14 and newer can") from None
    size = 0
    try:
        with zstd.ZstdFile(file) as stream:
            while piece := stream.read(_PIECE):
                size += len(piece)
                if size > MAX_UNPACKED:
                    raise UnreadableError(f"the archive unpacks to more than {MAX_UNPACKED >> 20} MB")
                yield piece
    except (zstd.ZstdError, EOFError):
        raise UnreadableError("the archive is damaged") from None


def unpacked_ending(path: str) -> Job[bytes]:
    """The last megabyte or so."""
    last: list[bytes] = []
    with open_regular(path) as (file, _):
        for piece in unpacked_pieces(file):
            last = [*last[-(CHUNK // _PIECE) :], piece]
            yield
    return b"".join(last)


class _Unpacked:
    """Stands for the unpacked file, and unpacks only as far as it is read."""

    def __init__(self, packed: BinaryIO) -> None:
        self._pieces = unpacked_pieces(packed)
        self._unpacked: list[bytes] = []
        self._at = 0
        self._failure: UnreadableError | None = None

    def seek(self, at: int) -> None:
        self._at = at

    def read(self, size: int) -> bytes:
        if self._failure:
            raise self._failure
        first, last = self._at // _PIECE, (self._at + size - 1) // _PIECE
        try:
            while len(self._unpacked) <= last and (piece := next(self._pieces, b"")):
                self._unpacked.append(piece)
        except UnreadableError as error:
            self._failure = error
            raise
        start = self._at % _PIECE
        return b"".join(self._unpacked[first : last + 1])[start : start + size]


def unpacked(packed: BinaryIO) -> BinaryIO:
    """It serves only for `forward`."""
    return cast(BinaryIO, _Unpacked(packed))


class _Reopened(io.RawIOBase):
    """A file that is open only while it is read, so that Codex can move or delete it."""

    def __init__(self, path: str) -> None:
        self._path = path
        self.at = 0

    def read(self, size: int = -1) -> bytes:
        with open_regular(self._path) as (file, _):
            data = read_at(file, self.at, size)
        self.at += len(data)
        return data


class Archive:
    """`Lines` of a packed rollout."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._stamp: Stamp | None = None
        self._begin()

    def _begin(self) -> None:
        self._packed = _Reopened(self._path)
        self._file = unpacked(cast(BinaryIO, self._packed))
        self._batches = forward(self._file, 0, END)

    @property
    def progress(self) -> float:
        return self._packed.at / self._stamp.size if self._stamp and self._stamp.size else 0.0

    def read(self) -> Batch | None:
        with open_regular(self._path) as (_, stamp):
            earlier, self._stamp = self._stamp, stamp
        if earlier and earlier != stamp:
            self._begin()
            return Batch(0, [], restart=True)
        self._file.read(0)  # A failure stays one.
        return next(self._batches, None)

    def between(self, start: int, end: int) -> Iterator[Batch]:
        return forward(self._file, start, end)
