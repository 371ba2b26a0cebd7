"""File events on Windows.

To watch a folder is to hold it open. No folder above one that is held can be renamed, and it can be in the way of
deleting them. So only the top of a store is held, and the events of all that lies below it are filtered.
"""

import logging
import os
import sys
import threading
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import NamedTuple

assert sys.platform == "win32"

from .files import stamp_at  # noqa: E402
from .windows_changes import Change, Changes  # noqa: E402

log = logging.getLogger(__name__)


class _Top(NamedTuple):
    """A folder that is held."""

    path: str
    is_store: bool


class StoreWatcher:
    """A `Watcher`. A folder that lies in no store, as a link's target may, is held itself."""

    def __init__(self, changed: Callable[[], None], stores: Iterable[str], most_held: int) -> None:
        self._changed, self._stores, self._most_held = changed, list(stores), most_held
        self._closed = False
        self._places: dict[str, tuple[_Top, str]] = {}
        self._watches: dict[_Top, _Watch] = {}

    def watch(self, folders: Iterable[str]) -> bool:
        if self._closed:
            return False
        known = self._places
        self._places = {folder: known.get(folder) or self._place(folder) for folder in folders}
        inodes = self._inodes_of_tops()
        for top, watch in list(self._watches.items()):
            if inodes.get(top) != watch.inode:
                self._watches.pop(top).stop()
        new = inodes.keys() - self._watches.keys()
        for top, inode in inodes.items():
            inner = {path for its_top, path in self._places.values() if its_top == top}
            if top in new:
                self._watches[top] = _Watch(top, inode, inner, self._changed)
            else:
                self._watches[top].want(inner)
        return bool(new or self._places.keys() - known.keys())

    def close(self) -> None:
        self.watch([])
        self._closed = True

    def _place(self, folder: str) -> tuple[_Top, str]:
        """What to hold for a folder, and the folder's path from there."""
        real = os.path.realpath(folder)
        for store in map(os.path.realpath, self._stores):
            if PurePath(real).is_relative_to(store):
                return _Top(store, is_store=True), os.path.normcase(real[len(store) :].lstrip(os.sep))
        return _Top(real, is_store=False), ""

    def _inodes_of_tops(self) -> dict[_Top, int]:
        """A store is let go with the last of its folders, since it is then likely to be deleted too."""
        inodes: dict[_Top, int] = {}
        for folder, (top, _) in self._places.items():
            if top in inodes or len(inodes) == self._most_held or not os.path.isdir(folder):
                continue
            if stamp := stamp_at(top.path):
                inodes[top] = stamp.inode
        return inodes


class _Watch:
    """One that fails is not tried again until the folder is another."""

    def __init__(self, top: _Top, inode: int, folders: set[str], changed: Callable[[], None]) -> None:
        self.inode = inode
        self._top, self._changed = top, changed
        self._changes: Changes | None = None
        self.want(folders)
        try:
            self._changes = Changes(top.path, recursive=top.is_store)
        except OSError as error:
            log.warning("No file events for %s, so it is polled: %s", top.path, error)
            return
        self._thread = threading.Thread(target=self._listen, args=[self._changes], name="watch", daemon=True)
        self._thread.start()

    def want(self, folders: set[str]) -> None:
        self._folders = folders
        self._on_the_way = folders | {str(above) for folder in folders for above in PurePath(folder).parents}

    def stop(self) -> None:
        if self._changes:
            self._changes.cancel()
            self._thread.join()

    def _listen(self, batches: Changes) -> None:
        try:
            for changes in batches:
                if not changes or any(map(self._matters, changes)):
                    self._changed()
        except OSError as error:
            log.info("File events for %s have ended, so it is polled: %s", self._top.path, error)
            self._changed()

    def _matters(self, change: Change) -> bool:
        path = os.path.normcase(change.path)
        return os.path.dirname(path) in self._folders or (change.renamed and path in self._on_the_way)
