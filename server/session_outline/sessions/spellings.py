"""The paths under which sessions may have recorded one file."""

from ..model.paths import comparable, join, relative
from ..system.workspace import Workspace
from .listing import Listing


def forms_of(path: str, recorded_cwd: str | None, listing: Listing) -> set[str]:
    """A recorded path, to compare with `spellings`. Its session may be from a machine with the project elsewhere."""
    return {comparable(path), comparable(join(listing.summary.cwd, relative(path, recorded_cwd)))}


def spellings(path: str, workspace: Workspace) -> set[str]:
    """A file's path, and its paths in the workspace's worktrees and former places."""
    paths = {path}
    for folder in workspace.folders:
        twins = [root.path for root in Workspace([folder], workspace.previous).roots]
        # The longest root comes first, so a file in a worktree inside the folder is taken as that worktree's.
        below = next((inside for root in twins if (inside := relative(path, root)) != path), None)
        paths |= {join(root, below) for root in twins} if below else set()
    return set(map(comparable, paths))
