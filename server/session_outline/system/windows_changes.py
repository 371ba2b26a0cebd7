"""The changes in one folder, as Windows reports them.

watchdog's reader is not used. Its one timeout is both how late an event comes and how often it wakes at rest, stopping
it takes as long, and it reports a folder that cannot be opened only by timing out.
"""

import ctypes
import struct
import sys
import threading
from collections.abc import Iterator
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPCWSTR, LPVOID
from typing import NamedTuple

assert sys.platform == "win32"

from .windows_files import kernel32, last_error, open_handle  # noqa: E402

_OVERLAPPED_FLAG = 0x40000000
_NAMES_SIZES_AND_WRITES = 0x1B
"""Not access times, or our own reads would raise events."""
_MODIFIED = 3
_TOO_MANY_CHANGES = 1022
_BUFFER_SIZE = 60 << 10
"""A network share refuses more than 64 KB."""
_HEADER = struct.Struct("<III")

kernel32.CreateEventW.argtypes = LPVOID, BOOL, BOOL, LPCWSTR
kernel32.CreateEventW.restype = HANDLE
kernel32.ReadDirectoryChangesW.argtypes = HANDLE, LPVOID, DWORD, BOOL, DWORD, LPVOID, LPVOID, LPVOID
kernel32.GetOverlappedResult.argtypes = HANDLE, LPVOID, LPVOID, BOOL
kernel32.CancelIoEx.argtypes = HANDLE, LPVOID


class _Overlapped(ctypes.Structure):
    _fields_ = (("status", LPVOID), ("size", LPVOID), ("offset", ctypes.c_uint64), ("event", HANDLE))


class Change(NamedTuple):
    path: str
    """Relative to the folder."""
    renamed: bool
    """The name came or went. Otherwise what it names was written."""


class Changes:
    """One thread iterates, and another may `cancel`. The folder is held until the iteration ends."""

    def __init__(self, folder: str, recursive: bool) -> None:
        self._recursive = recursive
        self._buffer = (DWORD * (_BUFFER_SIZE // ctypes.sizeof(DWORD)))()
        self._lock = threading.Lock()
        self._ended = False
        self._handle = open_handle(folder, flags=_OVERLAPPED_FLAG)
        self._overlapped = _Overlapped(event=kernel32.CreateEventW(None, True, False, None))
        try:
            self._ask()
        except OSError:
            self._close()
            raise

    def __iter__(self) -> Iterator[list[Change]]:
        """An empty list means that there were too many to name. Raises `OSError` if the folder goes away."""
        try:
            while True:
                changes = self._wait()
                with self._lock:
                    if self._ended:
                        return
                    self._ask()
                yield changes
        finally:
            self._close()

    def cancel(self) -> None:
        with self._lock:
            if not self._ended:
                self._ended = True
                kernel32.CancelIoEx(self._handle, None)

    def _ask(self) -> None:
        overlapped = ctypes.byref(self._overlapped)
        if not kernel32.ReadDirectoryChangesW(
            self._handle, self._buffer, _BUFFER_SIZE, self._recursive, _NAMES_SIZES_AND_WRITES, None, overlapped, None
        ):
            raise last_error()

    def _wait(self) -> list[Change]:
        size = DWORD()
        if kernel32.GetOverlappedResult(self._handle, ctypes.byref(self._overlapped), ctypes.byref(size), True):
            return list(_parse(ctypes.string_at(self._buffer, size.value)))
        error = last_error()
        if self._ended or error.winerror == _TOO_MANY_CHANGES:
            return []
        raise error

    def _close(self) -> None:
        with self._lock:
            self._ended = True
            kernel32.CloseHandle(self._handle)
            kernel32.CloseHandle(self._overlapped.event)


def _parse(data: bytes) -> Iterator[Change]:
    """A chain of `FILE_NOTIFY_INFORMATION`."""
    at = 0
    while at < len(data):
        step, action, size = _HEADER.unpack_from(data, at)
        name = data[at + _HEADER.size : at + _HEADER.size + size]
        yield Change(name.decode("utf-16-le", "surrogatepass"), action != _MODIFIED)
        at = at + step if step else len(data)
