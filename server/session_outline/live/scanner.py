"""Keeps one source's shelf fresh, by file events and by polling."""

import asyncio
import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress

from ..sessions.catalogue import Listing, Shelf
from ..sources.interface import Entry, Source
from ..system.tail import stamp_of
from ..system.watch import MAX_WATCHES, Watcher
from ..system.workspace import Workspace
from .workers import Lane, Pulse

log = logging.getLogger(__name__)
_COOLDOWN = 0.05
_IDLE_SHARE = 0.0015
"""The share of a core that full scans may take while nothing is known to have changed."""
_LONGEST_WAIT = 30.0


class Scanner:
    def __init__(
        self,
        source: Source,
        workspace: Workspace,
        scanned: Callable[["Scanner"], None],
        stirred: Callable[["Scanner"], None],
    ) -> None:
        """`scanned` is called when the listings have changed, and `stirred` at once on any file event."""
        self.source, self.lane = source, Lane(source.agent)
        self.shelf = Shelf(source, workspace)
        self.wide = Shelf(source, workspace, everywhere=True)
        self.followed: list[Entry] = []
        self.ready = asyncio.Event()
        self._scanned, self._stirred = scanned, stirred
        self._loop = asyncio.get_running_loop()
        self._watcher = Watcher(self._on_event)
        self._pulse = Pulse(self.scan, _COOLDOWN)
        self._paths: list[str] = []
        self._vitals: object = None
        self._due = 0.0
        self._checking = False
        self._reported: object = None
        self._notes: list[str] = []
        self._pulse.fire()

    def close(self) -> None:
        self._pulse.close()
        self._watcher.close()

    def rescan(self) -> None:
        self._pulse.fire()

    def _on_event(self) -> None:
        with suppress(RuntimeError):  # The loop has closed. An exception here would end the observer.
            self._loop.call_soon_threadsafe(self._stir)

    def _stir(self) -> None:
        self._stirred(self)
        self._pulse.fire()

    async def poll(self) -> None:
        """Events can be late or missing. Look at what is likely to change every time, and at everything when due."""
        if time.monotonic() >= self._due:
            self._pulse.fire()
        elif not self._checking:
            self._checking = True
            try:
                if await self.lane.run(self._take_vitals) != self._vitals:
                    self._pulse.fire()
            finally:
                self._checking = False

    def _take_vitals(self) -> object:
        stamps = []
        for path in self._paths:
            with suppress(OSError):
                stamps.append(stamp_of(os.stat(path)))
        return stamps, self.source.runs()

    async def scan(self) -> None:
        state, notes, cost = await self.lane.run(self._scan)
        first = not self.ready.is_set()
        # The first scan also summarises every session, so it says nothing of what later ones cost.
        self._due = time.monotonic() + (0 if first else min(cost / _IDLE_SHARE, _LONGEST_WAIT))
        self._pulse.cooldown = _COOLDOWN if first else max(_COOLDOWN, min(10 * cost, 1.0))
        for note in notes:
            if note not in self._notes:
                log.info("%s: %s", self.source.label, note)
        self._notes = notes
        if state != self._reported:
            self._reported = state
            self._scanned(self)
        self.ready.set()

    def _scan(self) -> tuple[tuple[list[Listing], list[str]], list[str], float]:
        start = time.thread_time()
        self._vitals = self._take_vitals()
        listings = self.shelf.refresh()
        entries = [*self.followed, *(listing.entry for listing in listings if listing.entry)]
        folders = list(dict.fromkeys(self.source.watched(entries[:64])))
        self._paths = [*folders[: 2 * MAX_WATCHES], *(entry.path for entry in entries[:MAX_WATCHES])]
        if self._watcher.watch(folders):
            self._on_event()
        notes = [*(f"looked in {place}" for place in self.source.looked), *self.shelf.troubles]
        return (listings, self.shelf.troubles), notes, time.thread_time() - start
