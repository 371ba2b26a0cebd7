"""Standard output and the pager's input: UTF-8 and LF on every system, and one meaning for each failure."""

import errno
import io
import os
import select
import sys
from typing import IO, TextIO

from ..model.errors import RefusalError


class ReaderLeftError(Exception):
    """Whoever read our output has had enough, as `head` does. That is no failure."""


class Output(io.TextIOWrapper):
    """Its failures are not `OSError`s, so that none is taken for a failure to read a transcript."""

    def __init__(self, buffer: IO[bytes], line_buffering: bool = False) -> None:
        super().__init__(buffer, "utf-8", "replace", newline="\n", line_buffering=line_buffering)

    def write(self, text: str) -> int:
        try:
            return super().write(text)
        except OSError as error:
            raise self._given_up(error) from None

    def flush(self) -> None:
        try:
            super().flush()
        except OSError as error:
            raise self._given_up(error) from None

    def _given_up(self, error: OSError) -> Exception:
        discard(self)
        if is_closed_pipe(error):
            return ReaderLeftError()
        return RefusalError(f"the output cannot be written, and is incomplete: {error.strerror}")


def set_up() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and not isinstance(sys.stdout, Output):
        sys.stdout = Output(sys.stdout.buffer, sys.stdout.line_buffering)
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="replace", newline="\n")


def is_closed_pipe(error: OSError, platform: str = sys.platform) -> bool:
    return error.errno == errno.EPIPE or (platform == "win32" and error.errno == errno.EINVAL)


def discard(stream: TextIO) -> None:
    """Send what is left to the null device. Python flushes again at exit, and would print that failure itself."""
    null = os.open(os.devnull, os.O_WRONLY)
    os.dup2(null, stream.fileno())
    os.close(null)


def check_reader() -> None:
    """Raises `ReaderLeftError` if the pipe has closed. Writing would tell too, but there may be nothing to write."""
    if _has_closed(sys.stdout.fileno()):
        raise ReaderLeftError


if sys.platform == "win32":
    _PIPE_LOCAL_INFORMATION = 24
    _FIELDS, _STATE_FIELD = 10, 8
    _CLOSING = 4

    def _has_closed(descriptor: int) -> bool:
        """Win32 tells the writing end only by a write, and a reader can take an empty write for the end."""
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor))
        status_block, information = (ctypes.c_void_p * 2)(), (ctypes.c_ulong * _FIELDS)()
        status = ctypes.windll.ntdll.NtQueryInformationFile(
            handle, status_block, information, ctypes.sizeof(information), _PIPE_LOCAL_INFORMATION
        )
        return bool(status == 0 and information[_STATE_FIELD] == _CLOSING)

else:

    def _has_closed(descriptor: int) -> bool:
        poll = select.poll()
        poll.register(descriptor, select.POLLERR | select.POLLHUP)
        return any(event & (select.POLLERR | select.POLLHUP) for _, event in poll.poll(0))
