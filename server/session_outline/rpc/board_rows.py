"""The groups and the wording of the Sessions view."""

from datetime import UTC, datetime, timedelta

from ..model.paths import file_name
from ..sessions.expiry import DAY
from ..sessions.listing import Listing
from ..system.workspace import Workspace
from .protocol import ChangeCount, GroupId, SessionInfo

LABELS: dict[GroupId, str] = {
    "waiting": "Needs you",
    "working": "Working",
    "today": "Today",
    "yesterday": "Yesterday",
    "earlier": "Earlier",
}
_STEP = 60


def grouped(listings: list[Listing], now: float, utc_offset: float) -> dict[GroupId, list[Listing]]:
    """`listings` are newest first. The days are those of the user, whose clock may not be this machine's."""
    midnight = now - (now + utc_offset) % DAY
    groups: dict[GroupId, list[Listing]] = {id: [] for id in LABELS}
    for listing in listings:
        if listing.asks:
            groups["waiting"].append(listing)
        elif listing.status == "working":
            groups["working"].append(listing)
        elif listing.summary.last_active >= midnight:
            groups["today"].append(listing)
        elif listing.summary.last_active >= midnight - DAY:
            groups["yesterday"].append(listing)
        else:
            groups["earlier"].append(listing)
    # Output would make these change places all the time.
    groups["waiting"].sort(key=lambda listing: listing.run.since if listing.run else 0.0)
    groups["working"].sort(key=lambda listing: (-listing.run.acted if listing.run else 0.0, listing.id))
    return groups


def state_words(listing: Listing, info: SessionInfo, now: float, utc_offset: float) -> list[str]:
    """What it waits for or does, and for how long; or when it finished."""
    if listing.asks or listing.status == "working":
        doing = info.get("waitingFor") or info.get("activity") or "working"
        shown = doing if len(doing) <= _STEP else doing[: _STEP - 1] + "…"
        minutes = int(now - listing.run.since) // 60 if listing.run else 0
        return [shown, _span(minutes)] if minutes > 0 else [shown]
    if listing.entry is None:
        return ["transcript deleted" if listing.summary.title else "no prompt yet"]
    last_active = listing.summary.last_active
    minutes = int(now - last_active) // 60
    if minutes < 24 * 60:
        when = f"{_span(minutes)} ago" if minutes > 0 else "just now"
        return [f"done {when}" if listing.status == "idle" else when]
    day, today = (datetime.fromtimestamp(0, UTC) + timedelta(seconds=time + utc_offset) for time in (last_active, now))
    return [f"{day:%b} {day.day}" if day.year == today.year else f"{day:%b} {day.day}, {day.year}"]


def _span(minutes: int) -> str:
    if minutes < 60:
        return f"{minutes}m"
    return f"{minutes // 60}h" if minutes < 24 * 60 else f"{minutes // (24 * 60)}d"


def line_counts(changes: ChangeCount | None) -> str | None:
    if changes is None or not changes["files"]:
        return None
    return f"+{changes['added']} \N{MINUS SIGN}{changes['removed']}"


def project_of(listing: Listing, workspace: Workspace, names: dict[str, str], all_projects: bool) -> str | None:
    """The name of its root, wherever the list has sessions of more than one."""
    cwd = listing.summary.cwd
    if not cwd or not (all_projects or len(workspace.folders) > 1):
        return None
    folder = workspace.folder_of(cwd) or cwd
    return names.get(folder) or file_name(folder.rstrip("\\/")) or folder
