"""Where systems differ: what a test can need that not all have, and what is done in another way on each."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

import psutil
import pytest

from sidecar import COMMAND

WINDOWS = sys.platform == "win32"


def _can_link():
    """Windows asks for a privilege. Wine reports success, and makes nothing."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            os.symlink(__file__, link := os.path.join(folder, "link"))
        except OSError:
            return False
        return os.path.islink(link)


needs_symlinks = pytest.mark.skipif(WINDOWS and not _can_link(), reason="symbolic links cannot be made here")
windows_only = pytest.mark.skipif(not WINDOWS, reason="needs Windows")


def require_git():
    """Only on Windows is it a reason to skip, because there is no git for Wine."""
    if WINDOWS and not shutil.which("git"):
        pytest.skip("there is no git.exe on PATH")


def command_after(script):
    """The command line, in a Python that first runs `script`."""
    return [sys.executable, "-c", f"{script}\nimport sys\nfrom session_outline.cli import main\nsys.exit(main())"]


def interpreter(child):
    """The process that does a child's work. On Windows a virtual environment's Python only starts the real one."""
    process = psutil.Process(child.pid)
    if WINDOWS and sys.prefix != sys.base_prefix:
        return next(inner for inner in process.children() if inner.name().startswith("python"))
    return process


def bytes_read(process):
    """0 on macOS and under Wine, which keep no count."""
    if sys.platform == "darwin":
        return 0
    counters = process.io_counters()
    return counters.read_bytes if WINDOWS else counters.read_chars


def between_reads(action, *arguments):
    """Do what Windows refuses in the instant in which anyone reads, such as replacing a file."""
    for _ in range(100 if WINDOWS else 0):
        try:
            return action(*arguments)
        except OSError:
            time.sleep(0.01)
    return action(*arguments)


def delete_tree(folder):
    if folder.exists():
        between_reads(shutil.rmtree, folder)
        wait_until_gone(folder)


def wait_until_gone(path):
    """Under Wine, as before Windows 10, a deleted name stays taken until all who had it open have closed it."""
    deadline = time.monotonic() + 20
    while path.name in os.listdir(path.parent):
        assert time.monotonic() < deadline, f"{path} is still held"
        time.sleep(0.01)


@contextmanager
def held_exclusively(path):
    """On Windows, as a backup program may hold a file or a folder."""
    import _winapi

    backup_semantics = 0x02000000
    handle = between_reads(
        _winapi.CreateFile, str(path), _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, backup_semantics, 0
    )
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)


# Windows sends a signal only to all that share a console, so there the command raises its own when a file appears.
_RAISING = """import os, signal, threading, time
signal.signal(signal.SIGINT, signal.default_int_handler)
def wait():
    while not os.path.exists({mark!r}):
        time.sleep(0.005)
    signal.raise_signal({number})
threading.Thread(target=wait, daemon=True).start()"""


@contextmanager
def stoppable(machine, words, number, **more):
    """The running command, and a function that gives it the signal."""
    mark = machine.home / "signal"
    if WINDOWS:
        child = subprocess.Popen([*command_after(_RAISING.format(mark=str(mark), number=int(number))), *words], **more)
    else:
        child = subprocess.Popen([*COMMAND, *words], preexec_fn=lambda: signal.signal(number, signal.SIG_DFL), **more)
    with child:
        try:
            yield child, mark.touch if WINDOWS else lambda: child.send_signal(number)
        finally:
            child.kill()
