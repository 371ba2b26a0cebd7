"""The sidecar's state: its follower and its views, and what it tells the client unasked."""

import logging
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from ..live.follower import Follower
from ..model.jobs import Job
from ..sessions.catalogue import Listing
from ..sessions.open_session import OpenSession
from ..sources import open_sources
from ..sources.interface import Source
from ..system.workspace import Workspace
from . import protocol as wire
from .feed import Feed
from .rows import millis, session_info

T = TypeVar("T")
SIDEBAR = "sidebar"
log = logging.getLogger(__name__)


class Service:
    def __init__(self, notify: Callable[[str, object], None]) -> None:
        self.notify = notify
        self.follower: Follower
        self._options: wire.Options | None = None
        self._feeds: dict[str, Feed] = {}
        self._attention: wire.Attention | None = None

    def configure(self, folders: list[str], options: wire.Options) -> None:
        workspace = Workspace(folders, options.get("previousPaths", ()))
        log.info("Workspace: %s", ", ".join(root.path for root in workspace.roots) or "no folder")
        old, self._options = self._options, options
        if old is None:
            self._start(workspace, options, options.get("pinned"))
        elif all(old.get(key) == options.get(key) for key in ("sources", "locations", "trusted")):
            self.follower.set_workspace(workspace)
        else:
            feeds = list(self._feeds.values())
            for feed in feeds:
                feed.close()
            self.follower.close()
            self._start(workspace, options, self.follower.pinned)
            for feed in feeds:
                self._open_view(feed.view, feed.session)

    def _start(self, workspace: Workspace, options: wire.Options, pinned: str | None) -> None:
        sources = open_sources(options.get("sources"), options.get("locations"), options.get("trusted", False))
        self.follower = Follower(sources, workspace, pinned, listener=self)
        self._feeds = {SIDEBAR: self._new_feed(SIDEBAR, None)}

    def _new_feed(self, view: str, session: str | None) -> Feed:
        return Feed(view, session, self.follower, partial(self.notify, "change"))

    def _open_view(self, view: str, session: str | None) -> None:
        if view not in self._feeds:
            self._feeds[view] = self._new_feed(view, session)
        self._feeds[view].open()

    async def with_session(self, id: str, job: Callable[[OpenSession], Job[T]]) -> T:
        """Run a job on a session's thread, once the session has been read to its end."""
        listing = await self.follower.find(id)

        def read_first() -> Job[T]:
            session = listing.open()
            yield from session.read()
            return (yield from job(session))

        return await self.follower.scanners[listing.source].thread.run(read_first())

    # What the follower tells.

    def files_may_have_changed(self, source: Source | None) -> None:
        for feed in self._feeds.values():
            feed.wake(source)

    def sessions_changed(self) -> None:
        self.files_may_have_changed(None)
        self.notify("sessionsChanged", wire.Nothing())
        waiting = [listing for listing in self.follower.listings if listing.needs_user]
        waiting.sort(key=lambda listing: listing.run.since if listing.run else 0)
        attention = wire.Attention(waiting=list(map(session_info, waiting)), shown=self.follower.shown)
        if attention != self._attention:
            self._attention = attention
            self.notify("attention", attention)

    def wait_began(self, listing: Listing) -> None:
        acted = listing.run.acted if listing.run else None
        self.notify("wait", wire.Wait(session=session_info(listing), actedAt=millis(acted)))

    # Requests.

    async def ping(self, _: wire.Nothing) -> None:
        return None

    async def open_view(self, params: wire.OpenView) -> None:
        self._open_view(params["view"], params.get("session"))

    async def close_view(self, params: wire.OpenView) -> None:
        if params["view"] == SIDEBAR:
            self._feeds[SIDEBAR].mute()
            self.follower.set_reading(False)
        elif feed := self._feeds.pop(params["view"], None):
            feed.close()

    async def pin(self, params: wire.Pin) -> None:
        self.follower.pin(params["session"])

    async def reading(self, params: wire.Reading) -> None:
        self.follower.set_reading(params["reading"])
