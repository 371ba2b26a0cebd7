"""File events for more folders than a `Watcher` takes."""

import os
import select
import sys
import threading
from collections.abc import Callable


class OverflowWatcher:
    """One inotify instance serves any number of folders, where watchdog spends one on each.

    It calls `changed` on a thread of its own. Its methods are all for one other thread.
    """

    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._instance: int | None = None
        self._stop: int | None = None
        """Closing this end of a pipe ends the thread."""
        self._watches: set[int] = set()
        self._closed = False

    def watch(self, folders: list[str]) -> list[str]:
        """Watch just these. Returns those that it cannot, as on any system but Linux."""
        if sys.platform != "linux" or self._closed or not (folders or self._watches):
            return folders
        try:
            from watchdog.observers import inotify_c as inotify
        except Exception:  # This C library has no inotify, or this Python no ctypes.
            return folders
        if self._instance is None:
            if (instance := inotify.inotify_init()) < 0:
                return folders
            stopped, self._stop = os.pipe()
            self._instance = instance
            threading.Thread(target=self._listen, args=[instance, stopped], name="overflow", daemon=True).start()
        flags = inotify.InotifyConstants
        mask = flags.IN_MODIFY | flags.IN_CREATE | flags.IN_DELETE | flags.IN_MOVE
        # Adding a watch again costs little, and renews it for a folder that was deleted and made again.
        watches = {folder: inotify.inotify_add_watch(self._instance, os.fsencode(folder), mask) for folder in folders}
        before, self._watches = self._watches, {watch for watch in watches.values() if watch >= 0}
        for watch in before - self._watches:
            inotify.inotify_rm_watch(self._instance, inotify.WatchDescriptor(watch))
        return [folder for folder, watch in watches.items() if watch < 0]

    def close(self) -> None:
        self._closed = True
        if self._stop is not None:
            os.close(self._stop)

    def _listen(self, instance: int, stopped: int) -> None:
        while stopped not in select.select([instance, stopped], [], [])[0]:
            os.read(instance, 1 << 16)
            self._changed()
        os.close(instance)
        os.close(stopped)
