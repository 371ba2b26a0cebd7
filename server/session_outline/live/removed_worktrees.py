"""Git forgets a worktree that it removes. The id of one of its sessions is enough to find the others again."""

from contextlib import suppress
from difflib import SequenceMatcher

from ..model.errors import UnreadableError
from ..model.jobs import Job
from ..model.paths import comparable
from ..sessions.catalogue import SourceCatalogue
from ..sessions.listing import Listing
from ..system.workspace import Root, worktree_root
from ..system.worktrees import is_gone


def witnesses(listings: list[Listing]) -> list[str]:
    """For each directory in a worktree its newest session, which is the last to expire. `listings` are newest first."""
    in_worktrees = (item for item in listings if item.place and item.place.relation in ("worktree", "sibling"))
    newest: dict[str | None, str] = {}
    for listing in in_worktrees:
        if listing.entry:
            newest.setdefault(listing.summary.cwd, listing.id)
    return list(newest.values())


def removed_worktrees(all_projects: SourceCatalogue, sessions: set[str]) -> Job[dict[str, Root]]:
    """By id, the directories of those of the sessions that are no longer on disk."""
    folders, found = all_projects.workspace.folders, {}
    for entry in (yield from all_projects.discover()).entries:
        if folders and entry.id in sessions:
            with suppress(UnreadableError):
                summary = entry.summary()
                if summary and summary.cwd and is_gone(summary.cwd):
                    found[entry.id] = worktree_root(summary.cwd, _most_alike(folders, summary.cwd))
            yield
    return found


def _most_alike(folders: list[str], path: str) -> str:
    return max(folders, key=lambda folder: SequenceMatcher(None, comparable(folder), comparable(path)).ratio())
