"""Whether a process still lives, and who started it. No process is ever signalled."""

import os
import sys
from typing import Any

_CLOCK_SLACK = 2.0


def is_alive(pid: int, start_ticks: str, domain: str, started: float | None) -> bool | None:
    """Whether `pid` is still the process that was described, or None if that cannot be told from here.

    `start_ticks` and `domain` are its start time and pid namespace as Linux gives them. Elsewhere `started`
    serves: a time at which the process already ran.
    """
    if sys.platform != "linux":
        return is_alive_by_clock(pid, domain, started, sys.platform)
    try:
        namespace = os.readlink("/proc/self/ns/pid")
    except OSError:
        return None
    if domain and not (domain.startswith("linux:") and domain.endswith(f":{namespace}")):
        return None
    try:
        state, _, *rest = _stat(pid)
    except (FileNotFoundError, ProcessLookupError):
        return False
    except (OSError, ValueError):
        return None
    if state in ("Z", "X"):
        return False
    return rest[17] == start_ticks if start_ticks else None


def is_alive_by_clock(pid: int, domain: str, started: float | None, platform: str) -> bool | None:
    """The rule for macOS and Windows: a process created after the entry was written has reused its pid."""
    psutil = _psutil()
    if psutil is None or started is None or (domain.startswith("linux:") and platform != "linux"):
        return None
    try:
        # Listing first, because psutil probes a pid that it cannot find with signal 0.
        if pid not in psutil.pids():
            return False
        process = psutil.Process(pid)
        return bool(process.status() != psutil.STATUS_ZOMBIE and process.create_time() <= started + _CLOCK_SLACK)
    except psutil.NoSuchProcess:
        return False
    except (psutil.Error, OSError):
        return None


def lineage(pid: int) -> list[int]:
    """A process and its ancestors, nearest first, as far as they can be seen."""
    chain: list[int] = []
    while pid > 1 and pid not in chain:
        chain.append(pid)
        pid = _parent(pid)
    return chain


def program_of(pid: int) -> str:
    """The file that a process runs. Empty if that cannot be seen."""
    if sys.platform == "linux":
        try:
            return os.readlink(f"/proc/{pid}/exe").removesuffix(" (deleted)")
        except OSError:
            return ""
    return str(_ask_psutil(pid, "exe") or "")


def variable_of(pid: int, name: str) -> str:
    """One variable of the environment with which a process started. Empty if that cannot be seen."""
    if sys.platform == "linux":
        try:
            with open(f"/proc/{pid}/environ", "rb") as file:
                pairs = (os.fsdecode(item).partition("=") for item in file.read().split(b"\0"))
        except OSError:
            return ""
        return next((value for key, _, value in pairs if key == name), "")
    return str((_ask_psutil(pid, "environ") or {}).get(name, ""))


def _parent(pid: int) -> int:
    if sys.platform == "linux":
        try:
            return int(_stat(pid)[1])
        except (OSError, ValueError, IndexError):
            return 0
    return int(_ask_psutil(pid, "ppid") or 0)


def _ask_psutil(pid: int, method: str) -> Any:
    if (psutil := _psutil()) is None:
        return None
    try:
        return getattr(psutil.Process(pid), method)()
    except (psutil.Error, OSError):
        return None


def _stat(pid: int) -> list[str]:
    """The fields of /proc/PID/stat from the third on. The second, the name, may hold spaces and brackets."""
    with open(f"/proc/{pid}/stat", "rb") as file:
        return file.read().rpartition(b")")[2].decode().split()


def _psutil() -> Any:
    try:
        import psutil
    except ImportError:  # The VSIX has no build of it for this platform.
        return None
    return psutil
