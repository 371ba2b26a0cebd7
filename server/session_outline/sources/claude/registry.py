"""The running Claude Code processes, from `sessions/<pid>.json`."""

import os
import re

from ...model.errors import UnreadableError
from ...model.records import Record, count, decode, moment, string
from ...model.session import Run, Status
from ...system.files import Stamp, read_small
from ...system.folders import scan, stamp_inside
from ...system.future_times import FutureTimes, written_at
from ...system.processes import is_alive

SESSION_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,127}")
_NAME = re.compile(r"\d+\.json")
_STATUS: dict[str, Status] = {"": "idle", "idle": "idle", "shell": "idle", "busy": "working", "waiting": "waiting"}


class Registry:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._entries: dict[str, tuple[Stamp | None, Record]] = {}
        self._future_times = FutureTimes()

    def runs(self) -> list[Run] | None:
        if not os.access(self.folder, os.R_OK | os.X_OK):
            return None
        items = [item for item in scan(self.folder, []) if _NAME.fullmatch(item.name)]
        stamps = {item.path: stamp for item in items if (stamp := stamp_inside(item, self.folder))}
        self._entries = {path: self._entry(path, stamp) for path, stamp in stamps.items()}
        return [self._believed(_run(record), stamps[path]) for path, (_, record) in self._entries.items() if record]

    def _believed(self, run: Run, stamp: Stamp) -> Run:
        def believed(name: str, time: float) -> float:
            return self._future_times.believed((run.pid, name), time, stamp, lambda: written_at(stamp))

        return run._replace(since=believed("since", run.since), acted=believed("acted", run.acted))

    def _entry(self, path: str, stamp: Stamp) -> tuple[Stamp | None, Record]:
        known_stamp, known = self._entries.get(path, (None, {}))
        if known_stamp == stamp:
            return stamp, known
        try:
            record = decode(read_small(path, 1 << 20)) or {}
        except UnreadableError:
            record = {}
        if count(record.get("pid")) and SESSION_ID.fullmatch(string(record.get("sessionId"))):
            return stamp, record
        # Half written, perhaps. What it last said stands, and it is tried again.
        return None, known


def _acted(record: Record) -> float:
    """A background session is started from another, and is typed in only while someone is attached."""
    if record.get("kind") == "bg":
        return 0.0 if record.get("unwatched") else moment(record.get("promptedAt")) or 0.0
    return max(moment(record.get(key)) or 0.0 for key in ("startedAt", "sessionSince", "promptedAt"))


def _run(record: Record) -> Run:
    pid, started = count(record["pid"]), moment(record.get("startedAt"))
    ticks = str(count(record.get("procStart")) or "")
    alive = is_alive(pid, ticks, string(record.get("pidDomain")), started)
    status = _STATUS.get(string(record.get("status")), "unknown") if alive else "unknown" if alive is None else "ended"
    waiting_for = (string(record.get("waitingFor")) or "input needed") if status == "waiting" else None
    entrypoint = string(record.get("entrypoint"))
    return Run(
        session=record["sessionId"],
        pid=pid,
        cwd=string(record.get("cwd")),
        status=status,
        since=moment(record.get("statusUpdatedAt")) or moment(record.get("updatedAt")) or started or 0.0,
        acted=_acted(record),
        host="script" if entrypoint.startswith("sdk") else "editor" if entrypoint == "claude-vscode" else "terminal",
        waiting_for=waiting_for,
        needs_user=waiting_for not in (None, "dialog open"),
        attach=_attach_command(record),
        title=string(record.get("name")) if _was_prompted(record) else "",
    )


def _attach_command(record: Record) -> tuple[str, ...]:
    job = string(record.get("jobId"))
    return ("claude", "attach", job) if record.get("kind") == "bg" and SESSION_ID.fullmatch(job) else ()


def _was_prompted(record: Record) -> bool:
    """Since the session began. The same process may have had another before a `/clear`."""
    return (moment(record.get("promptedAt")) or 0.0) > (moment(record.get("sessionSince")) or 0.0)
