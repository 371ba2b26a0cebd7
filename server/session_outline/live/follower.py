"""The workspace's sessions as they change, and which of them the sidebar shows."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple, Protocol

from ..sessions.current import FOCUSED, TOUCH_QUIET, Choice, Chooser
from ..sessions.listing import Listing, merge
from ..sessions.lookup import Lookup
from ..sources.interface import Source
from ..system.workspace import Workspace
from .removed_worktrees import removed_worktrees, witnesses
from .scanner import Scanner
from .throttle import repeat
from .transitions import Transitions

log = logging.getLogger(__name__)
POLL = 1.0
WORKTREE_POLL = 5.0
_PATIENCE = 0.3
"""How long the first choice waits for slow sources."""
_OTHER_PROJECTS_AGE = 5.0
"""Seconds for which a look at other projects holds. Their folders are not watched."""
_LOGGED_CANDIDATES = 8
_TRANSCRIPT_DELAY = 5.0
"""Seconds after a prompt by which its transcript is sure to have been written."""


class Listener(Protocol):
    def sessions_changed(self) -> None:
        """The listings have changed, or which of them is shown."""

    def files_may_have_changed(self, source: Source | None) -> None:
        """Called on a file event in a source, and with None at each poll."""

    def wait_began(self, listing: Listing) -> None: ...

    def turn_ended(self, listing: Listing, seconds: float) -> None: ...


class Handover(NamedTuple):
    """What an earlier follower knew."""

    pinned: str | None = None
    shown: tuple[str, float] | None = None
    """The session that it followed, and until when."""
    working: Sequence[str] = ()
    worktree_sessions: Sequence[str] = ()


class Follower:
    def __init__(self, sources: list[Source], workspace: Workspace, handover: Handover, listener: Listener) -> None:
        self.workspace, self.pinned = workspace, handover.pinned
        self.listings: list[Listing] = []
        self.active: Choice | None = None
        """The session that the user last acted in."""
        self.shown_choice: Choice | None = None
        """What is shown without a pin. It lags behind `active` while the user reads."""
        self.ready = asyncio.Event()
        self.scanners = {
            source: Scanner(source, workspace, self._take_scan, listener.files_may_have_changed) for source in sources
        }
        self._listener = listener
        self._chooser = Chooser()
        self._reading = False
        self._transitions = {scanner: Transitions(handover.working) for scanner in self.scanners.values()}
        self._resumed = handover.shown
        self._witnesses = list(handover.worktree_sessions)
        self.titles: dict[str, str] = {}
        """Of the sessions whose transcripts have vanished."""
        self._candidates: list[tuple[str, float]] = []
        routines = self._start(), repeat(self._poll, POLL), repeat(self._look_for_worktrees, WORKTREE_POLL)
        self._tasks = [asyncio.create_task(routine) for routine in routines]

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        for scanner in self.scanners.values():
            scanner.close()

    @property
    def shown(self) -> str | None:
        return self.pinned or self._followed

    @property
    def _followed(self) -> str | None:
        if self._resumed:
            return self._resumed[0]
        return self.shown_choice.listing.id if self.shown_choice else None

    @property
    def working(self) -> list[str]:
        return [id for transitions in self._transitions.values() for id in transitions.working]

    @property
    def missing_stores(self) -> list[str]:
        return [missing for scanner in self.scanners.values() if (missing := scanner.contents.missing_store)]

    def worktree_sessions(self) -> list[str]:
        return sorted({*self._witnesses, *witnesses(self.listings)})

    def handover(self) -> Handover:
        shown = (self._followed, time.time()) if self._followed else None
        return Handover(self.pinned, shown, self.working, self.worktree_sessions())

    @property
    def troubles(self) -> list[str]:
        """What the workspace's sources could not read."""
        return [trouble for scanner in self.scanners.values() for trouble in scanner.catalogue.contents.troubles]

    def pin(self, session: str | None) -> None:
        """With None, follow the latest, also if the user is reading."""
        self.pinned, self.shown_choice = session, self.active
        log.info("Showing %s: %s", self.shown, "pinned by the user" if session else "the user chose to follow")
        self._listener.sessions_changed()

    def show(self, session: str) -> None:
        """Show a session and go on following, unless only a pin can hold it."""
        if self.pinned is None and any(listing.id == session for listing in self.listings):
            self.focus(session)
        elif session != self.shown:
            self.pin(session)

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
            scanner.set_workspace(workspace)

    async def find(self, session: str) -> Listing:
        """A session of the workspace, or else of any project. Raises as `Lookup.result` does."""
        await self.ready.wait()
        for listing in self.listings:
            if listing.id == session or session in listing.former_ids:
                return self._with_pin_moved(listing)
        lookup = Lookup(session, max_age=_OTHER_PROJECTS_AGE)
        for scanner in self.scanners.values():
            if scanner.ready.is_set() and await scanner.thread.run(lookup.look_in(scanner.all_projects), urgent=True):
                break
        return self._with_pin_moved(lookup.result())

    def _with_pin_moved(self, listing: Listing) -> Listing:
        """A pin follows a session that is continued under another id."""
        if self.pinned in listing.former_ids:
            self.pinned = listing.id
            self._listener.sessions_changed()
        return listing

    async def _start(self) -> None:
        with suppress(TimeoutError):
            scans = [scanner.ready.wait() for scanner in self.scanners.values()]
            await asyncio.wait_for(asyncio.gather(*scans), _PATIENCE)
        self.ready.set()
        self._choose()
        for scanner in self.scanners.values():
            await scanner.ready.wait()
        await self._recall_worktrees()

    async def _recall_worktrees(self) -> None:
        listed = {listing.id for listing in self.listings}
        if missing := set(self._witnesses) - listed:
            jobs = [item.thread.run(removed_worktrees(item.all_projects, missing)) for item in self.scanners.values()]
            roots = [root for of_source in await asyncio.gather(*jobs) for root in of_source.values()]
            self.set_workspace(self.workspace.refreshed(roots))
            self._witnesses = [id for job in jobs for id in job.result()]
        else:
            self._witnesses = []

    async def _poll(self) -> None:
        self._listener.files_may_have_changed(None)
        for scanner in self.scanners.values():
            scanner.poll()

    async def _look_for_worktrees(self) -> None:
        before = self.workspace
        now = await asyncio.to_thread(before.refreshed)
        if now is not before and self.workspace is before:
            self.set_workspace(now)

    def _take_scan(self, scanner: Scanner) -> None:
        self._take_listings(merge(item.contents for item in self.scanners.values()))
        own, transitions = scanner.contents.listings, self._transitions[scanner]
        waits, ended = transitions.new_waits(own.values()), transitions.ended_turns(own, time.time())
        self._choose()
        for listing in waits:
            self._listener.wait_began(listing)
        for listing, seconds in ended:
            self._listener.turn_ended(listing, seconds)

    def _take_listings(self, listings: list[Listing]) -> None:
        """A running session without a file is a new one, unless it is known to have had a file. Then it has a title."""
        stored = {listing.id for listing in listings if listing.entry}
        self.titles = {id: title for id, title in self.titles.items() if id not in stored}
        self.titles |= {item.id: item.summary.title for item in self.listings if item.entry and item.id not in stored}
        for index, listing in enumerate(listings):
            if listing.entry is None and listing.run:
                is_overdue = time.time() - listing.run.acted > _TRANSCRIPT_DELAY
                title = self.titles.get(listing.id) or (listing.run.title if is_overdue else "")
                listings[index] = listing._replace(summary=listing.summary._replace(title=title))
        self.listings = listings

    def _choose(self, insist: bool = False) -> None:
        if not self.ready.is_set():
            return
        self.active = self._chooser.choose(self.listings, time.time())
        self._resume()
        self._log_candidates()
        if self._chooser.deciding:
            asyncio.get_running_loop().call_later(TOUCH_QUIET, self._choose)
        self._follow_continuations()
        old, new = self.shown_choice, self.active
        if old and new and old.listing.id == new.listing.id:
            self.shown_choice = new
        elif old is None or self._may_leave(old, new, insist):
            self.shown_choice = new
            if new and not self.pinned:
                log.info("Switched to %s: %s", new.listing.id, new.reason)
        self._listener.sessions_changed()

    def _follow_continuations(self) -> None:
        for listing in self.listings:
            if self.pinned in listing.former_ids:
                self.pinned = listing.id
            if self.shown_choice and self.shown_choice.listing.id in listing.former_ids:
                self.shown_choice = self.shown_choice._replace(listing=listing)

    def _resume(self) -> None:
        """Go back to the session that the earlier follower had, unless the user has acted since."""
        if self._resumed is None:
            return
        session, until = self._resumed
        is_listed = any(listing.id == session for listing in self.listings)
        if is_listed and self.active and self.active.when <= until:
            self._chooser.focus(session, self.listings, until)
            self.active = self._chooser.choose(self.listings, time.time())
        if is_listed or all(scanner.ready.is_set() for scanner in self.scanners.values()):
            self._resumed = None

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
