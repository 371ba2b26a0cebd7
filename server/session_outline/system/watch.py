"""File events, as hints that something is worth a look. Whoever uses them must also poll."""

import logging
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Protocol

from watchdog import events
from watchdog.observers.api import BaseObserver, ObservedWatch

MAX_WATCHES = 8
"""Each can take an inotify instance, of which a user has 128 for all programs."""

log = logging.getLogger(__name__)
# Without a filter our own reads would raise events, and those more reads.
_EVENTS: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent),
]


class Watcher(Protocol):
    """Its methods are all for one thread."""

    def watch(self, folders: Iterable[str]) -> bool:
        """Watch these and no others, or just the first few. True if any is new, and may have changed unseen."""

    def close(self) -> None: ...


def open_watcher(changed: Callable[[], None], stores: Iterable[str]) -> Watcher:
    """It calls `changed` on a thread of its own. `stores` are the trees in which most of the folders will lie."""
    if sys.platform == "win32":
        from .windows_watch import StoreWatcher

        return StoreWatcher(changed, stores, MAX_WATCHES)
    return _FolderWatcher(changed)


class _FolderWatcher(events.FileSystemEventHandler):
    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._observer: BaseObserver | None = None
        self._closed = False
        self._watches: dict[str, tuple[int, ObservedWatch | None]] = {}
        self._deleted: set[str] = set()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        path = os.fsdecode(event.dest_path or event.src_path)
        if isinstance(event, events.DirDeletedEvent) and path in self._watches:
            self._deleted.add(path)
        self._changed()

    def watch(self, folders: Iterable[str]) -> bool:
        if self._closed:
            return False
        wanted: dict[str, int] = {}
        for folder in dict.fromkeys(folders):
            if len(wanted) < MAX_WATCHES:
                with suppress(OSError):
                    wanted[folder] = os.stat(folder).st_ino
        # A watch on a folder that was deleted and made again is dead, and says nothing of it.
        deleted, self._deleted = self._deleted, set()
        for folder, (inode, watch) in list(self._watches.items()):
            if wanted.get(folder) != inode or folder in deleted:
                del self._watches[folder]
                if watch and self._observer:
                    with suppress(KeyError, OSError):
                        self._observer.unschedule(watch)
        new = wanted.keys() - self._watches.keys()
        for folder in new:
            self._watches[folder] = (wanted[folder], self._schedule(folder))
        return bool(new)

    def _schedule(self, folder: str) -> ObservedWatch | None:
        try:
            if self._observer is None:
                self._observer = _new_observer()
                self._observer.start()
            return self._observer.schedule(self, folder, event_filter=_EVENTS)
        except (OSError, ImportError, RuntimeError) as error:
            log.warning("No file events for %s, so it is polled: %s", folder, error)
            return None

    def close(self) -> None:
        self._closed = True
        if self._observer:
            self._observer.stop()


def _new_observer() -> BaseObserver:
    if sys.platform == "darwin":
        # Asked for by name, because without it watchdog falls back on kqueue, with a descriptor for each file.
        from watchdog.observers.fsevents import FSEventsObserver

        return FSEventsObserver()
    from watchdog.observers import Observer

    return Observer()
