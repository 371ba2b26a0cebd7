"""What the client is told unasked: who waits, who has finished, and what it should remember for the next sidecar."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any

from ..live.follower import Follower
from ..live.throttle import Throttle
from ..render.plain import clean
from ..sessions.expiry import expires_soon
from ..sessions.listing import Listing
from . import protocol as wire
from .doing import Doings
from .routes import Terminals
from .rows import millis

_LONG_TURN = 30.0
_LOOKS_FOR_REQUEST = 30
_PAUSE = 0.03
"""The call that an agent asks about can reach its transcript a moment after the wait reaches the registry."""


class Attention:
    def __init__(
        self, follower: Follower, doings: Doings, terminals: Terminals, notify: Callable[[str, object], None]
    ) -> None:
        self._follower, self._doings, self._terminals, self._notify = follower, doings, terminals, notify
        self._sent: dict[str, object] = {}
        self._is_here: dict[str, bool] = {}
        self._has_warned = False
        self._tasks: set[asyncio.Task[None]] = set()
        self.updates = Throttle(self._update, 0.0)

    def close(self) -> None:
        self.updates.close()
        for task in self._tasks:
            task.cancel()

    def terminals_changed(self) -> None:
        self._is_here = {}
        self.updates.trigger()

    def wait_began(self, listing: Listing) -> None:
        self._start(self._tell_of_wait(listing))

    def turn_ended(self, listing: Listing, seconds: float) -> None:
        if not listing.scripted:
            self._start(self._tell_of_end(listing, seconds, time.time()))

    def _start(self, routine: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(routine))
        task.add_done_callback(self._tasks.discard)

    async def _concerns_window(self, listing: Listing) -> bool:
        """An agent of another checkout is that window's business, unless it runs in a terminal of this one."""
        return not listing.remote or await self._terminals.is_in_window(listing)

    async def _tell_of_wait(self, listing: Listing) -> None:
        if not await self._concerns_window(listing):
            return
        for _ in range(_LOOKS_FOR_REQUEST):
            if self._doings.text(listing):
                break
            await asyncio.sleep(_PAUSE)
        if any(item.id == listing.id and item.asks for item in self._follower.listings):
            acted = listing.run.acted if listing.run else None
            self._notify("wait", wire.Wait(session=self._doings.info(listing), actedAt=millis(acted)))

    async def _tell_of_end(self, listing: Listing, seconds: float, now: float) -> None:
        if await self._concerns_window(listing):
            acted = listing.run.acted if listing.run else listing.prompted
            info = self._doings.info(listing)
            ending = wire.Finished(session=info, actedAt=millis(acted), at=millis(now), long=seconds > _LONG_TURN)
            self._notify("finished", ending)

    async def _update(self) -> None:
        follower = self._follower
        asking = [listing for listing in follower.listings if listing.asks]
        self._is_here = {
            item.id: self._is_here[item.id] if item.id in self._is_here else await self._concerns_window(item)
            for item in asking
        }
        waiting = [listing for listing in asking if self._is_here.get(listing.id)]
        waiting.sort(key=lambda listing: listing.run.since if listing.run else 0)
        self._doings.follow("attention", waiting)
        attention = wire.Attention(waiting=list(map(self._doings.info, waiting)), shown=follower.shown)
        if runs := [listing.live for listing in follower.listings if listing.live]:
            last = max(runs, key=lambda run: run.acted)
            attention["acted"] = wire.Act(session=last.session, at=millis(last.acted))
        self._send("attention", attention)
        if all(scanner.ready.is_set() for scanner in follower.scanners.values()):
            self._send("remember", wire.Memory(working=follower.working, worktrees=follower.worktree_sessions()))
            self._warn_of_expiry()

    def _warn_of_expiry(self) -> None:
        now = time.time()
        for scanner in self._follower.scanners.values():
            retention = scanner.contents.retention
            if retention and not self._has_warned:
                count = sum(expires_soon(listing, now) for listing in scanner.contents.listings.values())
                if count:
                    self._has_warned = True
                    self._notify("expiring", wire.Expiring(count=count, advice=clean(retention.advice)))

    def _send(self, name: str, params: object) -> None:
        if params != self._sent.get(name):
            self._sent[name] = params
            self._notify(name, params)
