"""Frequent looks at the files of working sessions, for the writes that raise no file event.

While an agent holds its file open, as Codex does, macOS reports no write to it, and Windows may report it late.
"""

import threading
import time
from collections.abc import Callable

from ..sessions.status import SILENT_WORK
from ..system.files import Stamp, stamp_at

_INTERVAL = 0.05


class QuickLook:
    """Calls `changed` on a thread of its own, which sleeps unless one of its files was written lately."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._paths: list[str] = []
        self._stamps: list[Stamp | None] = []
        self._asked = threading.Event()
        self._thread: threading.Thread | None = None
        self._closed = False

    def follow(self, paths: list[str]) -> None:
        """Look at just these. Looks that have lapsed go on if one has been written since."""
        self._paths = paths
        if not paths:
            return
        self._asked.set()
        if self._thread is None:
            self._thread = threading.Thread(target=self._serve, name="quick look", daemon=True)
            self._thread.start()

    def pass_on_event(self) -> None:
        """For a watcher to call in place of `changed`, so that a write which did raise an event is told once."""
        self._stamps = self._stamps_now()
        self._changed()

    def close(self) -> None:
        self._closed = True
        self._asked.set()

    def _serve(self) -> None:
        while self._asked.wait() and not self._closed:
            self._asked.clear()
            while self._look() and not self._closed:
                time.sleep(_INTERVAL)

    def _look(self) -> bool:
        """True if it is worth looking again."""
        stamps = self._stamps_now()
        if stamps and stamps != self._stamps:
            self._stamps = stamps
            self._changed()
        return any(stamp and abs(time.time() - stamp.modified_ns / 1e9) < SILENT_WORK for stamp in stamps)

    def _stamps_now(self) -> list[Stamp | None]:
        return [stamp_at(path) for path in self._paths]
