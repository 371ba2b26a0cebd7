"""A session's status, from its process and its transcript."""

from ..model.session import Run, Status

GROWING = 10.0
"""Seconds after its last line for which a file counts as still growing."""
SILENT_WORK = 120.0
"""Seconds for which a transcript's own word that a turn is running holds, with no process to confirm it."""
_BY_URGENCY: list[Status] = ["ended", "unknown", "idle", "working", "waiting"]


def status_of(run: Run | None, has_registry: bool, recorded: Status | None, quiet: float) -> Status:
    """`quiet` is the seconds since the session's file last gained a message."""
    if run and run.status != "ended":
        return run.status
    if recorded:
        return "unknown" if recorded == "working" and quiet > SILENT_WORK else recorded
    return "ended" if has_registry and (run or abs(quiet) > GROWING) else "unknown"


def runs_by_session(runs: list[Run] | None) -> dict[str, Run] | None:
    """Of several processes on one session, the most urgent counts. None where the agent keeps no registry."""
    if runs is None:
        return None
    return {run.session: run for run in sorted(runs, key=lambda run: _BY_URGENCY.index(run.status))}
