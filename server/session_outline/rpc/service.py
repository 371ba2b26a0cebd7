"""The sidecar's state: its follower and its views, and what it tells the client unasked."""

import logging
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from ..live.follower import Follower, Handover
from ..model.jobs import Job
from ..sessions.listing import Listing
from ..sessions.open_session import OpenSession
from ..sources import open_sources
from ..sources.interface import Source
from ..system.workspace import Workspace, absolute
from . import protocol as wire
from .attention import Attention
from .board import Board
from .doing import Doings
from .feed import Feed
from .routes import Terminals

T = TypeVar("T")
SIDEBAR = "sidebar"
log = logging.getLogger(__name__)


class Service:
    def __init__(self, notify: Callable[[str, object], None]) -> None:
        self.notify = notify
        self.follower: Follower
        self._options: wire.Options | None = None
        self._feeds: dict[str, Feed] = {}
        self.terminals = Terminals()
        self.doings: Doings
        self._attention: Attention
        self._board: Board

    def configure(self, folders: dict[str, str], options: wire.Options) -> None:
        """`folders` has the name of each path."""
        old, self._options = self._options, options
        worktrees = self.follower.workspace.worktrees if old is not None else []
        workspace = Workspace(folders, options.get("previousPaths", ()), options.get("folderPreviousPaths"), worktrees)
        log.info("Workspace: %s", ", ".join(root.path for root in workspace.roots) or "no folder")
        self.terminals.workspace, self.terminals.trusted = workspace, options.get("trusted", False)
        if old is None:
            self._start(workspace, options, _handover_in(options))
        elif all(old.get(key) == options.get(key) for key in ("sources", "locations", "trusted")):
            self.follower.set_workspace(workspace)
        else:
            self._start_again(workspace, options)
        self._board.names = {absolute(path): name for path, name in folders.items()}
        self._board.updates.trigger()

    def _start(self, workspace: Workspace, options: wire.Options, handover: Handover) -> None:
        sources = open_sources(options.get("sources"), options.get("locations"), options.get("trusted", False))
        follower = self.follower = Follower(sources, workspace, handover, listener=self)
        self.doings = Doings(lambda source: follower.scanners[source].thread, self._doing_changed)
        self._feeds = {SIDEBAR: self._new_feed(SIDEBAR, None)}
        self._attention = Attention(follower, self.doings, self.terminals, self.notify)
        self._board = Board(follower, self.doings, partial(self.notify, "board"))

    def _start_again(self, workspace: Workspace, options: wire.Options) -> None:
        feeds, board = list(self._feeds.values()), self._board.params
        for feed in feeds:
            feed.close()
        for part in (self._board, self._attention, self.doings, self.follower):
            part.close()
        self._start(workspace, options, self.follower.handover())
        for feed in feeds:
            self._open_view(feed.view, feed.session)
        self._board.open(board)

    def _doing_changed(self) -> None:
        for feed in self._feeds.values():
            feed.wake()
        self._update_lists()

    def _update_lists(self) -> None:
        self._attention.updates.trigger()
        self._board.updates.trigger()

    def _new_feed(self, view: str, session: str | None) -> Feed:
        return Feed(view, session, self.follower, self.doings, partial(self.notify, "change"))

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

    async def with_turn(self, id: str, key: str, job: Callable[[OpenSession], Job[T]]) -> T:
        """The same, for a job that needs only one turn. The newest do not wait for the rest of a large session."""
        listing = await self.follower.find(id)

        def about_turn() -> Job[T]:
            return (yield from listing.open().about_turn(key, job))

        return await self.follower.scanners[listing.source].thread.run(about_turn())

    # What the follower tells.

    def files_may_have_changed(self, source: Source | None) -> None:
        for feed in self._feeds.values():
            feed.wake(source)
        self.doings.wake(source)
        self._board.wake(source)

    def sessions_changed(self) -> None:
        self.files_may_have_changed(None)
        self.notify("sessionsChanged", wire.Nothing())
        self._update_lists()

    def wait_began(self, listing: Listing) -> None:
        self._attention.wait_began(listing)

    def turn_ended(self, listing: Listing, seconds: float) -> None:
        self._attention.turn_ended(listing, seconds)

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

    async def show(self, params: wire.SessionParams) -> str | None:
        """Returns the pin, as it is afterwards."""
        await self.follower.ready.wait()
        self.follower.show(params["session"])
        return self.follower.pinned

    async def open_board(self, params: wire.BoardParams) -> None:
        self._board.open(params)

    async def close_board(self, _: wire.Nothing) -> None:
        self._board.open(None)

    async def set_terminals(self, params: wire.TerminalList) -> None:
        self.terminals.processes = params["processes"]
        self._attention.terminals_changed()

    async def reading(self, params: wire.Reading) -> None:
        self.follower.set_reading(params["reading"])


def _handover_in(options: wire.Options) -> Handover:
    shown, memory = options.get("shown"), options.get("memory", {})
    return Handover(
        pinned=options.get("pinned"),
        shown=(shown["session"], shown["at"] / 1000) if shown else None,
        working=memory.get("working", []),
        worktree_sessions=memory.get("worktrees", []),
    )
