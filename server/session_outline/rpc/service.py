"""What each request does."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import Any, TypeVar

from ..live.follower import Follower
from ..live.scanner import Scanner
from ..model.errors import UnreadableError
from ..model.matcher import Matcher, TurnFilter
from ..render.facts import prompt_line
from ..render.plain import clean
from ..render.text import TextRenderer
from ..sessions.catalogue import Listing, Shelf, newest_first, with_exact_title
from ..sessions.diagnosis import as_text, examine
from ..sessions.search import Searcher
from ..sources import open_sources
from ..sources.interface import Reader
from ..system.workspace import Workspace
from . import protocol as wire
from .feed import Feed
from .routes import locate, route
from .rows import activity, millis, session_info
from .searching import search
from .turns import TurnView

T = TypeVar("T")
SIDEBAR = "sidebar"
log = logging.getLogger(__name__)


class Service:
    """Its public methods are the protocol's requests, in snake case."""

    def __init__(self, notify: Callable[[str, object], None]) -> None:
        self._notify = notify
        self._follower: Follower
        self._options: wire.Options | None = None
        self._feeds: dict[str, Feed] = {}
        self._searcher = Searcher()
        self._attention: wire.Attention | None = None

    def configure(self, folders: list[str], options: wire.Options) -> None:
        workspace = Workspace(folders, options.get("previousPaths", ()))
        log.info("Workspace: %s", ", ".join(root.path for root in workspace.roots) or "no folder")
        old, self._options = self._options, options
        if old is not None and all(old.get(key) == options.get(key) for key in ("sources", "locations", "trusted")):
            return self._follower.set_workspace(workspace)
        sources = open_sources(options.get("sources"), options.get("locations"), options.get("trusted", False))
        pinned = options.get("pinned") if old is None else self._follower.pinned
        views = {view: feed.session for view, feed in self._feeds.items()}
        if old is not None:
            for feed in self._feeds.values():
                feed.close()
            self._follower.close()
        self._follower = follower = Follower(sources, workspace, pinned)
        follower.on_change, follower.on_stir, follower.on_wait = self._changed, self._stir, self._wait
        self._feeds = {SIDEBAR: self._feed(SIDEBAR, None)} | {
            view: self._feed(view, id) for view, id in views.items() if id
        }
        for view in views:
            self._feeds[view].open()
        return None

    def _feed(self, view: str, session: str | None) -> Feed:
        return Feed(view, session, self._follower, partial(self._notify, "change"))

    def _stir(self, scanner: Scanner | None) -> None:
        for feed in self._feeds.values():
            feed.stir(scanner)

    def _changed(self) -> None:
        self._stir(None)
        listings = self._follower.listings
        waiting = sorted(
            (item for item in listings if item.needs_user), key=lambda item: item.run.since if item.run else 0
        )
        attention = wire.Attention(waiting=list(map(session_info, waiting)), shown=self._follower.shown)
        if attention != self._attention:
            self._attention = attention
            self._notify("attention", attention)

    def _wait(self, listing: Listing) -> None:
        self._notify(
            "wait", wire.Wait(session=session_info(listing), actedAt=millis(listing.run and listing.run.acted))
        )

    async def ping(self, _: wire.Nothing) -> None:
        return None

    async def open_view(self, params: wire.OpenView) -> None:
        view = params["view"]
        if view not in self._feeds:
            self._feeds[view] = self._feed(view, params.get("session"))
        self._feeds[view].open()

    async def close_view(self, params: wire.OpenView) -> None:
        if params["view"] == SIDEBAR:
            self._feeds[SIDEBAR].mute()
            self._follower.set_reading(False)
        elif feed := self._feeds.pop(params["view"], None):
            feed.close()

    async def pin(self, params: wire.Pin) -> None:
        self._follower.pin(params["session"])

    async def reading(self, params: wire.Reading) -> None:
        self._follower.set_reading(params["reading"])

    async def sessions(self, params: wire.ListSessions) -> list[wire.SessionInfo]:
        """Running ones first. `exact` also finds titles far inside files, and what the running ones are doing."""
        await self._follower.ready.wait()
        listings, doing = self._follower.listings, dict[str, str]()
        if params.get("exact"):

            def steps(scanner: Scanner) -> Iterator[Listing | None]:
                for listing in [item for item in listings if item.source is scanner.source]:
                    yield with_exact_title(listing)
                    if listing.running and listing.entry:
                        yield from _note_activity(listing, listing.shelf.reader(listing.entry), doing)

            listings = newest_first(await self._across(steps))
        ordered = sorted(listings, key=lambda listing: (not listing.needs_user, not listing.running))
        infos = list(map(session_info, ordered))
        for info in infos if doing else ():
            if info["id"] in doing:
                info["activity"] = doing[info["id"]]
        return infos

    async def preview(self, params: wire.OfSession) -> wire.Preview:
        def describe(listing: Listing, reader: Reader) -> wire.Preview:
            turns = reader.outline.turns
            prompts = [turn for turn in turns if turn.kind == "prompt"] or turns
            first, last = (prompt_line(prompts[end], TextRenderer(), 160) if prompts else "" for end in (0, -1))
            start = millis(turns[0].time) or None if turns else None
            return wire.Preview(first=first, last=last, prompts=len(turns), start=start, size=listing.stamp.size)

        return await self._with_session(params["session"], describe)

    async def locate(self, params: wire.Locate) -> str | None:
        await self._follower.ready.wait()
        session = locate(self._follower.listings, params)
        if session and params.get("follow"):
            self._follower.focus(session)
        return session

    async def route(self, params: wire.OfSession) -> wire.Route:
        return route(await self._find(params["session"]), self._follower.workspace)

    async def diagnose(self, _: wire.Nothing) -> str:
        workspace = self._follower.workspace
        reports = await self._across(lambda scanner: examine(Shelf(scanner.source, workspace)))
        return clean(as_text(workspace.folders, reports))

    async def filter(self, params: wire.Filter) -> wire.Filtered:
        session, matcher = params["session"], Matcher(params["query"])
        followed = (feed.followed for feed in self._feeds.values())
        kept = next((item.filter for item in followed if item and item.listing.id == session), TurnFilter())
        hides, matches = await self._with_session(session, lambda _, reader: kept.apply(reader.outline, matcher))
        digits = ["0"] * (max(hides, default=-1) + 1)
        for turn, hidden in hides.items():
            digits[turn] = "2" if hidden else "1"
        return wire.Filtered(query=params["query"], turns="".join(digits), matches=matches)

    async def marks(self, params: wire.OfTurns) -> list[str]:
        def mark(_: Listing, reader: Reader) -> list[str]:
            return [self._view(reader, {**params, "turn": turn}).mark() for turn in params["turns"]]

        return await self._with_session(params["session"], mark)

    async def file_counts(self, params: wire.OfTurns) -> list[int]:
        # One job for each turn, so that a row that is opened meanwhile does not wait for them all.
        count = lambda view, _: view.file_count()  # noqa: E731
        return [await self.about_turn(count, {"session": params["session"], "turn": turn}) for turn in params["turns"]]

    def about_turn(self, method: Callable[[TurnView, Any], T], params: Any) -> Awaitable[T]:
        return self._with_session(params["session"], lambda _, reader: method(self._view(reader, params), params))

    def _view(self, reader: Reader, params: Any) -> TurnView:
        return TurnView(reader, self._follower.workspace, params)

    async def search(self, params: wire.Search) -> wire.Searched:
        return await search(self._follower, self._searcher, params, partial(self._notify, "hits"))

    async def export(self, params: wire.ExportTo) -> None:
        from ..export.document import Export
        from ..export.save import document, save, stores_of

        def steps(listing: Listing, reader: Reader) -> tuple[Scanner, Iterator[None]]:
            only, flags = params.get("turn"), (params.get("steps", False), params.get("thinking", False))
            if only is not None and not 0 <= only < len(reader.outline.turns):
                raise UnreadableError("that turn is no longer in the transcript")
            parts = document(Export(reader.outline, reader.work, listing.source.label, only, *flags), params["format"])
            stores = stores_of(self._follower.scanners)
            return self._follower.scanners[listing.source], save(
                parts, params["path"], stores, params.get("replace", False)
            )

        scanner, saving = await self._with_session(params["session"], steps)
        async for _ in scanner.lane.drive(saving):
            pass

    async def _find(self, session: str) -> Listing:
        await self._follower.ready.wait()
        if listing := await self._follower.find(session):
            return listing
        raise UnreadableError("that session is no longer there")

    async def _with_session(self, session: str, job: Callable[[Listing, Reader], T]) -> T:
        """Run a job in a session's lane, once the session has been read to its end."""
        listing = await self._find(session)

        def steps() -> Iterator[tuple[T] | None]:
            if listing.entry is None:
                raise UnreadableError("that session has no prompt yet")
            reader = listing.shelf.reader(listing.entry)
            while reader.read():
                yield None
            yield (job(listing, reader),)

        lane = self._follower.scanners[listing.source].lane
        return [result async for done in lane.drive(steps()) for (result,) in done][0]  # noqa: RUF015

    async def _across(self, steps: Callable[[Scanner], Iterator[T | None]]) -> list[T]:
        async def one(scanner: Scanner) -> list[T]:
            return [item async for found in scanner.lane.drive(steps(scanner)) for item in found]

        return [item for found in await asyncio.gather(*map(one, self._follower.scanners.values())) for item in found]


def _note_activity(listing: Listing, reader: Reader, doing: dict[str, str]) -> Iterator[None]:
    try:
        while reader.read():
            yield None
        if turns := reader.outline.turns:
            doing[listing.id] = activity(reader.work(len(turns) - 1), reader.outline.cwd)
    except UnreadableError:
        return
