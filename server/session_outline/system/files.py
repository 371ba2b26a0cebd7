"""Opening a file to read it, and telling whether it has changed."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple

from ..model.errors import UnreadableError

if sys.platform == "win32":
    from .windows_files import file_of, open_descriptor, status_at
    from .windows_files import keep_open as keep_open
else:
    status_at = os.stat

    def open_descriptor(path: str) -> int:
        return os.open(path, os.O_RDONLY | os.O_NONBLOCK)

    def file_of(descriptor: int, _path: str, _inode: int) -> BinaryIO:
        return open(descriptor, "rb", buffering=0)

    def keep_open(_file: BinaryIO) -> None:
        """Only on Windows is a file let go between reads."""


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
        return stamp_of(status_at(path))
    except OSError:
        return None


@contextmanager
def open_regular(path: str) -> Iterator[tuple[BinaryIO, Stamp]]:
    """Open a regular file, which its owner can still rename or delete. A pipe or a device is refused at once."""
    try:
        descriptor = open_descriptor(path)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise UnreadableError(f"{path} is not a regular file")
        except BaseException:
            os.close(descriptor)
            raise
        with file_of(descriptor, path, status.st_ino) as file:
            yield file, stamp_of(status)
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
