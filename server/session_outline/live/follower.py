"""The workspace's sessions as they change, and which of them the sidebar shows."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial

from ..sessions.catalogue import Listing, Shelf, merge
from ..sessions.current import FOCUSED, TOUCH_QUIET, Choice, Chooser
from ..sources.interface import Source
from ..system.workspace import Workspace
from .scanner import Scanner

log = logging.getLogger(__name__)
POLL = 1.0
_PATIENCE = 0.3
"""How long the first choice waits for slow sources."""
_WORKTREE_POLLS = 5
_FOREIGN_AGE = 5.0
_LOGGED_CANDIDATES = 8


class Follower:
    def __init__(self, sources: list[Source], workspace: Workspace, pinned: str | None) -> None:
        self.workspace, self.pinned = workspace, pinned
        self.listings: list[Listing] = []
        self.active: Choice | None = None
        """The session that the user last acted in."""
        self.followed: Choice | None = None
        """What is shown without a pin. It lags behind `active` while the user reads."""
        self.ready = asyncio.Event()
        self.on_change: Callable[[], None] = lambda: None
        self.on_stir: Callable[[Scanner | None], None] = lambda _: None
        """Called on a file event in a source, and with None at each poll."""
        self.on_wait: Callable[[Listing], None] = lambda _: None
        self.scanners = {source: Scanner(source, workspace, self._scanned, self._stirred) for source in sources}
        self._chooser = Chooser()
        self._reading = False
        self._waits: dict[Scanner, set[tuple[str, float]]] = {}
        self._foreign: dict[str, tuple[float, Listing | None]] = {}
        self._candidates: list[tuple[str, float]] = []
        self._task = asyncio.create_task(self._run())

    def close(self) -> None:
        self._task.cancel()
        for scanner in self.scanners.values():
            scanner.close()

    @property
    def shown(self) -> str | None:
        return self.pinned or (self.followed.listing.id if self.followed else None)

    def pin(self, session: str | None) -> None:
        """With None, follow the latest, also if the user is reading."""
        self.pinned, self.followed = session, self.active
        log.info("Showing %s: %s", self.shown, "pinned by the user" if session else "the user chose to follow")
        self.on_change()

    def set_reading(self, reading: bool) -> None:
        if reading != self._reading:
            self._reading = reading
            self._choose()

    def focus(self, session: str) -> None:
        self._chooser.focus(session, self.listings, time.time())
        self._choose(insist=True)

    def set_workspace(self, workspace: Workspace) -> None:
        self.workspace = workspace
        for scanner in self.scanners.values():
            scanner.shelf.workspace = scanner.wide.workspace = workspace
            scanner.rescan()

    async def find(self, session: str) -> Listing | None:
        """A session by id, in the workspace or else in any project. The id is only compared, never made a path."""
        if listing := next((item for item in self.listings if item.id == session), None):
            return listing
        now = time.monotonic()
        self._foreign = {key: known for key, known in self._foreign.items() if now < known[0]}
        if session not in self._foreign:
            found = None
            for scanner in self.scanners.values():
                if scanner.ready.is_set() and not found:
                    shelf = Shelf(scanner.source, self.workspace, everywhere=True)
                    listings = await scanner.lane.run(partial(shelf.refresh, session))
                    found = next((item._replace(shelf=scanner.wide) for item in listings if item.id == session), None)
            self._foreign[session] = (now + _FOREIGN_AGE, found)
        return self._foreign[session][1]

    async def _run(self) -> None:
        with suppress(TimeoutError):
            scans = [scanner.ready.wait() for scanner in self.scanners.values()]
            await asyncio.wait_for(asyncio.gather(*scans), _PATIENCE)
        self.ready.set()
        self._choose()
        polls: set[asyncio.Task[None]] = set()
        while True:
            for _ in range(_WORKTREE_POLLS):
                await asyncio.sleep(POLL)
                self.on_stir(None)
                for scanner in self.scanners.values():
                    polls.add(task := asyncio.create_task(scanner.poll()))
                    task.add_done_callback(polls.discard)
            before = self.workspace
            if (now := await asyncio.to_thread(before.refreshed)) is not before and self.workspace is before:
                self.set_workspace(now)

    def _stirred(self, scanner: Scanner) -> None:
        self.on_stir(scanner)

    def _scanned(self, scanner: Scanner) -> None:
        self.listings = merge(item.shelf for item in self.scanners.values())
        waiting = {(item.id, item.live.since): item for item in scanner.shelf.listings if item.live and item.needs_user}
        known = self._waits.get(scanner, set(waiting))  # Waits that were there before we were are old.
        self._waits[scanner] = set(waiting)
        self._choose()
        for key in waiting.keys() - known:
            self.on_wait(waiting[key])

    def _choose(self, insist: bool = False) -> None:
        if not self.ready.is_set():
            return
        self.active = self._chooser.choose(self.listings, time.time())
        self._log_candidates()
        if self._chooser.deciding:
            asyncio.get_running_loop().call_later(TOUCH_QUIET, self._choose)
        old, new = self.followed, self.active
        if old and new and old.listing.id == new.listing.id:
            self.followed = new
        elif old is None or self._may_leave(old, new, insist):
            self.followed = new
            if new and not self.pinned:
                log.info("Switched to %s: %s", new.listing.id, new.reason)
        self.on_change()

    def _may_leave(self, old: Choice, new: Choice | None, insist: bool) -> bool:
        if insist and new and new.reason == FOCUSED:
            return True
        if all(listing.id != old.listing.id for listing in self.listings):
            cwd = old.listing.summary.cwd
            if old.listing.entry is None or (cwd and self.workspace.place(cwd) is None):
                return True  # It never had a file, or its folder has left the workspace.
            # Its file is gone, or is on the move. The view says so until the user acts elsewhere.
            return new is not None and new.when > old.when
        return not self._reading or self.pinned is not None

    def _log_candidates(self) -> None:
        ranked = self._chooser.rank(self.listings)[:_LOGGED_CANDIDATES]
        candidates = [(choice.listing.id, choice.when) for choice in ranked]
        if candidates != self._candidates:
            self._candidates = candidates
            lines = [
                f"\n  {item.id} {item.source.agent} {item.status}: last active {_time(item.summary.last_active)}"
                + (f", last acted in {_time(when)}" if when else "")
                for item, when, _ in ranked
            ]
            log.info("Rescan: %d sessions. The first candidates:%s", len(self.listings), "".join(lines))


def _time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).astimezone().isoformat(timespec="seconds")
