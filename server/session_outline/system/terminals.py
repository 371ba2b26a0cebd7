"""The processes by which the terminal that shows a program can be told."""

import os
import subprocess
import sys
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from .processes import lineage, program_of, variable_of

_TIMEOUT = 2.0
_CONSOLE_LIST = """
import ctypes, sys
kernel, pids = ctypes.windll.kernel32, (ctypes.c_uint32 * 1024)()
count = kernel.GetConsoleProcessList(pids, len(pids)) if kernel.AttachConsole(int(sys.argv[1])) else 0
kernel.FreeConsole()
print(*pids[:count])
"""


class Hosts(NamedTuple):
    """Process ids, nearest first. A terminal is the program's if its own process is among them."""

    showing: list[int]
    behind: list[int]
    """Those of terminals in which tmux has another pane in front."""


def hosts_of(pid: int, started: float, may_run: Callable[[str], bool]) -> Hosts:
    """`started` tells the process from a later one with its id. It may run programs, so keep it off the event loop."""
    near = _near(pid, started)
    hosts = Hosts(list(near), [])
    for client, is_in_front in _tmux_clients(near, may_run):
        (hosts.showing if is_in_front else hosts.behind).extend(_near(client, started))
    return hosts


def _near(pid: int, started: float) -> list[int]:
    """A launcher that has ended breaks the chain of ancestors. But its child stays in the terminal's session."""
    if sys.platform == "win32":
        others = _on_same_console(pid, started)
    else:
        try:
            others = lineage(os.getsid(pid))
        except OSError:
            others = []
    return list(dict.fromkeys([*lineage(pid), *others]))


@lru_cache(maxsize=64)
def _on_same_console(pid: int, started: float) -> list[int]:
    """Only a process on a console can list it. That is another one than ours, which a Ctrl+C there would end."""
    del started
    return [int(word) for word in _output([sys.executable, "-I", "-S", "-c", _CONSOLE_LIST, str(pid)]).split()]


def _tmux_clients(near: list[int], may_run: Callable[[str], bool]) -> list[tuple[int, bool]]:
    """A pane descends from the tmux server, and a terminal runs a client. Only tmux knows which belong together."""
    programs = ((pid, program_of(pid)) for pid in near[1:])
    server, program = next((item for item in programs if os.path.basename(item[1]).startswith("tmux")), (0, ""))
    if not server or not may_run(program):
        return []
    pane = near[near.index(server) - 1]
    socket = variable_of(pane, "TMUX").rsplit(",", 2)[0]
    panes = ["list-panes", "-a", "-F", "pane #{pane_pid} #{session_id}"]
    clients = ["list-clients", "-F", "client #{client_pid} #{session_id} #{pane_pid}"]
    command = [program, *(["-S", socket] if socket else []), *panes, ";", *clients]
    lines = [line.split() for line in _output(command).splitlines()]
    sessions = {line[2] for line in lines if line[:2] == ["pane", str(pane)]}
    attached = [line for line in lines if len(line) == 4 and line[2] in sessions]
    return [(int(client), in_front == str(pane)) for _, client, _, in_front in attached]


def _output(command: list[str]) -> str:
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=_TIMEOUT,
            check=True,
            creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout
