"""Finding and running the user's pager."""

import os
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from .streams import Output, ReaderLeftError

_WINDOWS = os.name == "nt"


@contextmanager
def opened_pager() -> Iterator[Output | None]:
    """Its input, or None if there is no pager. At the end it waits for the user to quit."""
    process = _started()
    if process is None or process.stdin is None:
        yield None
        return
    stream = Output(process.stdin)
    try:
        yield stream
    finally:
        with suppress(ReaderLeftError):
            stream.close()
        while process.returncode is None:
            with suppress(KeyboardInterrupt):  # It is meant for the pager, which still has the terminal.
                process.wait()


def pager_command() -> list[str] | None:
    words = split_command(os.environ.get("PAGER", "less"))
    program = _find(words[0]) if words else None
    return [program, *words[1:]] if program else None


def split_command(setting: str, windows: bool = _WINDOWS) -> list[str]:
    """On Windows a backslash is part of a path, and only double quotes group words."""
    if os.path.isabs(setting) and os.path.isfile(setting):
        return [setting]  # It may have spaces and no quotes.
    words = shlex.shlex(setting, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if windows:
        words.escape, words.quotes = "", '"'
    try:
        return list(words)
    except ValueError:  # A quote is not closed.
        return []


def _find(name: str) -> str | None:
    """Never from the current folder, which may be anyone's repository. Windows and `shutil.which` look there first."""
    if os.path.isabs(name):
        paths = [name]
    elif os.path.dirname(name):
        return None
    else:
        paths = [os.path.join(folder, name) for folder in os.get_exec_path() if os.path.isabs(folder)]
    if _WINDOWS and not os.path.splitext(name)[1]:
        extensions = os.environ.get("PATHEXT", ".COM;.EXE;.BAT;.CMD").split(";")
        paths = [path + extension for path in paths for extension in extensions]
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)


def _started() -> "subprocess.Popen[bytes] | None":
    command = pager_command()
    if command is None:
        return None
    environment = {"LESS": "FRX", "LESSCHARSET": "utf-8", **os.environ}
    environment["NoDefaultCurrentDirectoryInExePath"] = "1"  # For a pager that is a batch file, and starts others.
    try:
        return subprocess.Popen(command, stdin=subprocess.PIPE, env=environment)
    except OSError:
        return None
