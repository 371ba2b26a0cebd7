"""Opening files and folders on Windows, so that their owner can still rename, delete and replace them.

Python's own `open` has no way to ask for `FILE_SHARE_DELETE`.
"""

import ctypes
import io
import msvcrt
import os
import sys
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPCWSTR, LPVOID
from typing import BinaryIO, cast

assert sys.platform == "win32"

_GENERIC_READ = 0x80000000
_READ_ATTRIBUTES = 0x80
_SHARE_READ_WRITE_AND_DELETE = 0x7
_OPEN_EXISTING = 3
_BACKUP_SEMANTICS = 0x02000000
"""Without this flag a folder cannot be opened."""
_INVALID_HANDLE = HANDLE(-1).value

kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
kernel32.CreateFileW.argtypes = LPCWSTR, DWORD, DWORD, LPVOID, DWORD, DWORD, HANDLE
kernel32.CreateFileW.restype = HANDLE
kernel32.CloseHandle.argtypes = (HANDLE,)
kernel32.CloseHandle.restype = BOOL


def open_descriptor(path: str) -> int:
    """As `os.open`, to read bytes."""
    sys.audit("open", path, None, os.O_RDONLY)
    return _descriptor_of(open_handle(path))


def status_at(path: str) -> os.stat_result:
    """As `os.fstat` gives it, whose `ctime` can be the last change where that of `os.stat` is the file's birth."""
    descriptor = _descriptor_of(open_handle(path, _READ_ATTRIBUTES))
    try:
        return os.fstat(descriptor)
    finally:
        os.close(descriptor)


def file_of(descriptor: int, path: str, inode: int) -> BinaryIO:
    """It owns the descriptor."""
    return cast(BinaryIO, _BrieflyHeld(descriptor, path, inode))


def keep_open(file: BinaryIO) -> None:
    """Spare a file from being opened again for each read. It is for a few reads with no `yield` between them."""
    if isinstance(raw := cast(io.RawIOBase, file), _BrieflyHeld):
        raw.is_kept = True


class _BrieflyHeld(io.RawIOBase):
    """No file can be moved over one that is open, however it is shared. So this one is closed after each read.

    Once another file has taken its place, it reads as empty, as if it had been cut short.
    """

    def __init__(self, descriptor: int, path: str, inode: int) -> None:
        self.is_kept = False
        self._descriptor: int | None = descriptor
        self._path, self._inode, self._at = path, inode, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if whence == os.SEEK_CUR:
            offset += self._at
        elif whence == os.SEEK_END:
            offset += os.stat(self._path).st_size
        self._at = offset
        return offset

    def read(self, size: int = -1) -> bytes:
        if size < 0:
            return self.readall()
        if self._descriptor is None:
            self._descriptor = open_descriptor(self._path)
            if os.fstat(self._descriptor).st_ino != self._inode:
                self._let_go()
                return b""
        try:
            os.lseek(self._descriptor, self._at, os.SEEK_SET)
            data = os.read(self._descriptor, size)
        finally:
            if not self.is_kept:
                self._let_go()
        self._at += len(data)
        return data

    def close(self) -> None:
        self._let_go()
        super().close()

    def _let_go(self) -> None:
        descriptor, self._descriptor = self._descriptor, None
        if descriptor is not None:
            os.close(descriptor)


def open_handle(path: str, access: int = _GENERIC_READ, flags: int = 0) -> int:
    path = os.fspath(path)
    if "\0" in path:
        raise ValueError("embedded null character in path")  # Windows would open what comes before it.
    handle: int = kernel32.CreateFileW(
        path, access, _SHARE_READ_WRITE_AND_DELETE, None, _OPEN_EXISTING, _BACKUP_SEMANTICS | flags, None
    )
    if handle == _INVALID_HANDLE:
        raise last_error()
    return handle


def _descriptor_of(handle: int) -> int:
    try:
        return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)
    except OSError:
        kernel32.CloseHandle(handle)
        raise


def last_error() -> OSError:
    return ctypes.WinError(ctypes.get_last_error())
