"""Which recorded working directories belong to a set of folders."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from ..model.errors import UnreadableError
from ..model.paths import DRIVE, comparable, is_windows, is_within, relative
from .files import read_small

Relation = Literal["root", "subfolder", "worktree", "sibling", "previous"]
"""A `sibling` is another checkout of the repository, seen from one of its linked worktrees."""


class Place(NamedTuple):
    relation: Relation
    name: str = ""

    @property
    def label(self) -> str:
        words = {"root": "", "subfolder": "in", "worktree": "worktree", "sibling": "worktree", "previous": "formerly"}
        return f"{words[self.relation]} {self.name}".strip()


class Root(NamedTuple):
    path: str
    place: Place


class Workspace:
    """Folders, with their git worktrees and the paths that they used to have. The folders need not exist."""

    def __init__(self, folders: Iterable[str], previous: Iterable[str] = ()) -> None:
        self.folders = [absolute(folder) for folder in folders]
        self.previous = [absolute(path) for path in previous]
        found = [Root(folder, Place("root")) for folder in self.folders]
        found += [root for folder in self.folders for root in _worktrees(folder)]
        found += [Root(path, Place("previous", path)) for path in self.previous]
        roots: dict[str, Root] = {}
        for path, place in found:
            for spelling in (path, _real(path)):
                roots.setdefault(comparable(spelling), Root(spelling, place))
        # Longest first, so that a worktree inside a folder is marked as a worktree.
        self._roots = sorted(roots.items(), key=lambda item: -len(item[0]))
        self.roots = [root for _, root in self._roots]
        self._places: dict[str, Place | None] = {}

    def refreshed(self) -> "Workspace":
        """This workspace, or a new one if its worktrees have changed."""
        now = Workspace(self.folders, self.previous)
        return self if now.roots == self.roots else now

    def place(self, cwd: str) -> Place | None:
        if cwd not in self._places:
            place = self._place(cwd)
            if place is None and sys.platform == "win32" and DRIVE.match(cwd):
                place = self._place(_real(cwd))  # A mapped drive. A recorded UNC path is never resolved: it dials out.
            self._places[cwd] = place
        return self._places[cwd]

    def _place(self, cwd: str) -> Place | None:
        wanted = comparable(cwd)
        for key, root in self._roots:
            if is_within(wanted, key):
                below = wanted[len(key) :].strip("/")
                if not below or root.place.relation != "root":
                    return root.place
                parts = re.split(r"[\\/]", cwd.rstrip("\\/"))
                return Place("subfolder", "/".join(parts[-1 - below.count("/") :]))
        return None

    def file(self, path: str, base: str | None) -> str | None:
        """The existing file of this workspace that a path names. Nothing outside it is looked at."""
        inside = [comparable(root.path) for root in self.roots if root.place.relation != "previous"]
        for start in (base, *self.folders):
            candidate = os.path.normpath(os.path.join(start or "", self.moved(path)))
            if "\0" not in candidate and any(is_within(comparable(candidate), root) for root in inside):
                real = os.path.realpath(candidate)
                if any(is_within(comparable(real), root) for root in inside) and os.path.isfile(real):
                    return candidate
        return None

    def moved(self, path: str) -> str:
        """Where a path under one of the previous paths is now."""
        for old in self.previous if self.folders else ():
            if comparable(path) == comparable(old):
                return self.folders[0]
            if (below := relative(path, old)) != path:
                return os.path.join(self.folders[0], below)
        return path


def absolute(path: str) -> str:
    return path if is_windows(path) else os.path.abspath(os.path.expanduser(path))


def git_folder(folder: str) -> str | None:
    """The git directory that all worktrees of a checkout share, found without running git."""
    dot_git = os.path.join(folder, ".git")
    if os.path.isdir(dot_git):
        return dot_git
    own = _pointer(dot_git)
    return own and (_pointer(os.path.join(own, "commondir")) or own)


def checkout_around(folder: str) -> str | None:
    """The top of the git checkout that a folder of this machine lies in."""
    while not os.path.exists(os.path.join(folder, ".git")):
        if os.path.dirname(folder) == folder:
            return None
        folder = os.path.dirname(folder)
    return folder


def _worktrees(folder: str) -> Iterator[Root]:
    common = git_folder(folder)
    if common is None:
        return
    try:
        names = sorted(os.listdir(os.path.join(common, "worktrees")))
    except OSError:
        return
    links = [_pointer(os.path.join(common, "worktrees", name, "gitdir")) for name in names]
    checkouts = [os.path.dirname(link) for link in (*links, common) if link and os.path.basename(link) == ".git"]
    relation: Relation = "worktree" if common == os.path.join(folder, ".git") else "sibling"
    for checkout in checkouts:
        yield Root(checkout, Place(relation, os.path.basename(checkout)))


def _pointer(path: str) -> str | None:
    """The path that one of git's one-line files holds."""
    try:
        target = os.fsdecode(read_small(path, 8192)).removeprefix("gitdir:").strip()
    except UnreadableError:
        return None
    if not target or "\0" in target or target.startswith(("\\\\", "//")):
        return None
    return os.path.normpath(os.path.join(os.path.dirname(path), target))


def _real(path: str) -> str:
    return os.path.realpath(path) if is_windows(path) == (sys.platform == "win32") else path
