"""The folder in which a session is resumed."""

import os
from typing import NamedTuple

from ..model.errors import UnreadableError
from ..model.jobs import Job
from ..model.paths import is_local, is_windows, join, without_prefix
from ..system.workspace import Workspace
from .listing import Listing


class Start(NamedTuple):
    recorded: str
    folder: str | None
    """None if it is unclear, or gone."""
    choices: list[str]
    """Where else it could start, the likeliest first."""


def last_folder(listing: Listing, workspace: Workspace) -> Job[str | None]:
    """A job for the session's thread."""
    if listing.entry is None:
        return listing.summary.cwd
    try:
        return (yield from listing.entry.home(workspace))
    except UnreadableError:
        return listing.summary.cwd


def start_of(recorded: str, workspace: Workspace) -> Start:
    """It looks at the disk, on any thread."""
    path = without_prefix(join(None, recorded)) if is_windows(recorded) else recorded
    homes = workspace.homes(path) or [path]
    existing = [home for home in homes if may_look_at(home, workspace) and os.path.isdir(home)]
    if len(homes) == 1 and existing:
        return Start(path, existing[0], [])
    choices = dict.fromkeys([*existing, workspace.folder_of(path), *workspace.folders])
    return Start(path, None, [choice for choice in choices if choice])


def may_look_at(path: str, workspace: Workspace) -> bool:
    """Looking at a network path contacts its host. That is harmless only where the workspace is there already."""
    place = workspace.place(path)
    return "\0" not in path and (is_local(path) or (place is not None and place.relation != "previous"))
