"""A repository's checkouts and branches, found without running git."""

import os

from ..model.errors import UnreadableError
from ..model.paths import comparable, is_local
from .files import read_small

_USUAL_BRANCHES = ("main", "master", "develop", "dev", "trunk")
"""Any repository may have these, so they tell nothing of which one a session worked in."""


def git_folder(folder: str) -> str | None:
    """The git directory that all worktrees of a checkout share."""
    dot_git = os.path.join(folder, ".git")
    if os.path.isdir(dot_git):
        return dot_git
    own = _pointer(dot_git)
    return own and (_pointer(os.path.join(own, "commondir")) or own)


def is_linked_worktree(folder: str) -> bool:
    return git_folder(folder) not in (None, os.path.join(folder, ".git"))


def checkouts(folder: str) -> list[str]:
    """Those of the folder's repository, its own included, if that has any linked worktree."""
    common = git_folder(folder)
    if common is None:
        return []
    try:
        names = sorted(os.listdir(os.path.join(common, "worktrees")))
    except OSError:
        return []
    links = [_pointer(os.path.join(common, "worktrees", name, "gitdir")) for name in names]
    return [os.path.dirname(link) for link in (*links, common) if link and os.path.basename(link) == ".git"]


def is_gone(recorded: str) -> bool:
    return "\0" not in recorded and is_local(recorded) and not os.path.lexists(recorded)


def was_worktree_of(folder: str, recorded: str, branch: str) -> bool:
    """Git forgets a worktree that it removes. One that was named after the project is known by its branch."""
    if branch in _USUAL_BRANCHES or not comparable(recorded).startswith(tuple(comparable(folder) + c for c in "-_.")):
        return False
    common = git_folder(folder)
    return common is not None and is_gone(recorded) and branch in _branches(common)


def _branches(common: str) -> set[str]:
    heads = os.path.join(common, "refs", "heads")
    files = (os.path.join(at, name) for at, _, names in os.walk(heads) for name in names)
    loose = {os.path.relpath(path, heads).replace(os.sep, "/") for path in files}
    try:
        packed = os.fsdecode(read_small(os.path.join(common, "packed-refs"), 16 << 20)).splitlines()
    except UnreadableError:
        packed = []
    return loose | {line.partition(" refs/heads/")[2] for line in packed}


def _pointer(path: str) -> str | None:
    """The path that one of git's one-line files holds."""
    try:
        target = os.fsdecode(read_small(path, 8192)).removeprefix("gitdir:").strip()
    except UnreadableError:
        return None
    if not target or "\0" in target or target.startswith(("\\\\", "//")):
        return None
    return os.path.normpath(os.path.join(os.path.dirname(path), target))
