"""Which recorded working directories belong to a set of folders."""

import os
import re
import sys
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from ..model.paths import DRIVE, comparable, file_name, is_windows, is_within, relative
from .worktrees import checkouts, is_linked_worktree, was_worktree_of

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
    folder: str | None = None
    """The folder of the workspace that it belongs to, where that is known."""


class Workspace:
    """Folders, with their git worktrees and the paths that they used to have. The folders need not exist."""

    def __init__(
        self,
        folders: Iterable[str],
        previous: Iterable[str] = (),
        previous_by_folder: Mapping[str, Iterable[str]] | None = None,
        earlier_worktrees: Iterable[Root] = (),
    ) -> None:
        """`previous` may be of any folder. Those of `earlier_worktrees` that have been removed still count."""
        self.folders = [absolute(folder) for folder in folders]
        self._owners: dict[str, str | None] = dict.fromkeys(map(absolute, previous))
        for named, paths in (previous_by_folder or {}).items():
            owners = [folder for folder in self.folders if comparable(folder) == comparable(named)]
            self._owners |= {absolute(path): owner for path in paths for owner in owners}
        self.previous = list(self._owners)
        found = [Root(folder, Place("root"), folder) for folder in self.folders]
        found += [worktree_root(checkout, folder) for folder in self.folders for checkout in checkouts(folder)]
        found += [Root(path, Place("previous", path), owner) for path, owner in self._owners.items()]
        found += [root for root in earlier_worktrees if root.folder in self.folders and _is_removed(root)]
        roots: dict[str, Root] = {}
        for root in found:
            for spelling in (root.path, _real(root.path)):
                roots.setdefault(comparable(spelling), root._replace(path=spelling))
        # Longest first, so that a worktree inside a folder is marked as a worktree.
        self._roots = sorted(roots.items(), key=lambda item: (-len(item[0]), item[0]))
        self.roots = [root for _, root in self._roots]
        self.worktrees = [root for root in self.roots if root.place.relation in ("worktree", "sibling")]
        self._places: dict[str, Place | None] = {}
        self._branches_tried: set[tuple[str, str]] = set()

    def refreshed(self, removed_worktrees: Iterable[Root] = ()) -> "Workspace":
        """This workspace, or a new one if its worktrees have changed."""
        by_folder = {folder: [old for old in self.previous if self._owners[old] == folder] for folder in self.folders}
        now = Workspace(self.folders, self.previous, by_folder, [*self.worktrees, *removed_worktrees])
        return self if now.roots == self.roots else now

    def place(self, cwd: str, branch: str | None = None) -> Place | None:
        """A session's `branch` can show that its directory was a worktree, which then holds for all that were there."""
        if cwd not in self._places:
            place = self._place(cwd)
            if place is None and sys.platform == "win32" and DRIVE.match(cwd):
                place = self._place(_real(cwd))  # A mapped drive. A recorded UNC path is never resolved: it dials out.
            self._places[cwd] = place
        if self._places[cwd] is None and branch and (cwd, branch) not in self._branches_tried:
            self._branches_tried.add((cwd, branch))
            for folder in self.folders:
                if was_worktree_of(folder, cwd, branch):
                    self._places[cwd] = worktree_root(cwd, folder).place
        return self._places[cwd]

    def folder_of(self, cwd: str) -> str | None:
        """The folder of the workspace to which a recorded directory belongs, if that is clear."""
        root = self._root_of(cwd)
        if root is None or root.folder:
            return root and root.folder
        homes = self.homes(cwd)
        root = self._root_of(homes[0]) if len(homes) == 1 else None
        return root and root.folder

    def _root_of(self, path: str) -> Root | None:
        wanted = comparable(path)
        return next((root for key, root in self._roots if is_within(wanted, key)), None)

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
        """Where a path under one of the previous paths is now. Where that is unclear, the first folder serves."""
        return next(iter(self.homes(path)), path)

    def homes(self, path: str) -> list[str]:
        """Each place where a path under one of the previous paths may be now. Empty for any other path."""
        root = self._root_of(path)
        if root is None or root.place.relation != "previous":
            return []
        parts = [] if comparable(path) == comparable(root.path) else relative(path, root.path).split("/")
        if root.folder or len(self.folders) == 1:
            return [os.path.join(root.folder or self.folders[0], *parts)]
        # A folder that moved has mostly kept its name. The previous path may also be that of its parent.
        old_names = [file_name(root.path.rstrip("\\/")), *parts[:1]]
        for depth, name in enumerate(old_names):
            if named := [folder for folder in self.folders if file_name(folder).lower() == name.lower()]:
                return [os.path.join(folder, *parts[depth:]) for folder in named]
        return [os.path.join(folder, *parts) for folder in self.folders]


def worktree_root(checkout: str, folder: str) -> Root:
    relation: Relation = "sibling" if is_linked_worktree(folder) else "worktree"
    return Root(checkout, Place(relation, file_name(checkout)), folder)


def _is_removed(worktree: Root) -> bool:
    return not os.path.lexists(os.path.join(worktree.path, ".git"))


def absolute(path: str) -> str:
    return path if is_windows(path) else os.path.abspath(os.path.expanduser(path))


def checkout_around(folder: str) -> str | None:
    """The top of the git checkout that a folder of this machine lies in."""
    while not os.path.exists(os.path.join(folder, ".git")):
        if os.path.dirname(folder) == folder:
            return None
        folder = os.path.dirname(folder)
    return folder


def _real(path: str) -> str:
    return os.path.realpath(path) if is_windows(path) == (sys.platform == "win32") else path
