"""A search across sources, streamed to the client."""

import asyncio
import time
from collections.abc import Iterator
from typing import NamedTuple

from ..live.scanner import Scanner
from ..model.jobs import Job
from ..model.matcher import Matcher
from ..model.places import Voice
from ..render.plain import clean
from ..sessions.query import Query, Trouble
from ..sessions.recall import Recalled
from ..sessions.search import Event, Found, Progress, Search
from ..sessions.spellings import spellings
from .hit_views import HitViews
from .protocol import AgentInfo, Hits, Nothing, Searched, SearchParams
from .service import Service

MAX_HITS = 100
"""Of the conversation, and as many again of tool output. Each source keeps its best, and the client merges them."""
_BATCH_HITS = 20
_BATCH_SECONDS = 0.012
_PROGRESS_STEP = 0.02


class _Batch(NamedTuple):
    found: list[Found | Recalled]
    troubles: list[str]
    progress: Progress | None
    is_last: bool


async def agents(service: Service, _: Nothing) -> list[AgentInfo]:
    return [AgentInfo(agent=source.agent, label=source.label) for source in service.follower.scanners]


async def search(service: Service, params: SearchParams) -> Searched:
    """Sources are searched side by side, each newest first: all of the conversation, and then the tools."""
    scanners = service.follower.scanners
    catalogues = [each for scanner in scanners.values() for each in (scanner.catalogue, scanner.all_projects)]
    chosen = [scanner for source, scanner in scanners.items() if params.get("agent") in (None, source.agent)]
    queries = _queries(service, params)
    stream = _Stream(service, params, len(queries))
    more = False
    for query in queries:
        running = Search(query, catalogues, params.get("since", 0) / 1000, None if query.paths else MAX_HITS)
        await stream.send_all(running, chosen)
        more |= running.more
    return Searched(more=more, troubles=list(dict.fromkeys(stream.troubles)))


def _queries(service: Service, params: SearchParams) -> list[Query]:
    matcher = Matcher(params["query"])
    if "file" in params:
        return [Query(matcher, paths=spellings(params["file"], service.follower.workspace))]
    if params.get("prompts"):
        return [Query(matcher, last=Voice.TYPED)]
    if params.get("tools"):
        return [Query(matcher), Query(matcher, tools=True, only_work=True)]
    return [Query(matcher)]


class _Stream:
    """Sends the hits of a request's searches, one search after the other, with their progress as a whole."""

    def __init__(self, service: Service, params: SearchParams, searches: int) -> None:
        self._service, self._params, self._searches = service, params, searches
        self._views = HitViews(params["query"], service.follower.workspace)
        self._ended = 0
        self._progress: dict[Scanner, Progress] = {}
        self._reported = 0.0
        self.troubles: list[str] = []

    async def send_all(self, running: Search, scanners: list[Scanner]) -> None:
        await asyncio.gather(*(self._send_from(running, scanner) for scanner in scanners))
        self._ended += 1
        self._progress.clear()

    async def _send_from(self, running: Search, scanner: Scanner) -> None:
        catalogue = scanner.all_projects if self._params.get("all") else scanner.catalogue
        events = running.run([catalogue], scanner.search_texts)
        is_last = False
        while not is_last:
            found, troubles, reached, is_last = await scanner.thread.run(_next_batch(events))
            self.troubles += troubles
            if reached:
                self._progress[scanner] = reached
            if found or self._share > self._reported + _PROGRESS_STEP:
                hits = await asyncio.to_thread(self._views.of, found) if found else []
                self._reported = self._share
                self._service.notify("hits", Hits(token=self._params["token"], hits=hits, progress=self._reported))

    @property
    def _share(self) -> float:
        done = sum(item.done for item in self._progress.values())
        total = sum(item.total for item in self._progress.values())
        return (self._ended + done / (total or 1)) / self._searches


def _next_batch(events: Iterator[Event]) -> Job[_Batch]:
    """What a search finds in a few milliseconds, or enough to fill the list's first screen."""
    found: list[Found | Recalled] = []
    troubles: list[str] = []
    progress = None
    deadline = time.perf_counter() + _BATCH_SECONDS
    for event in events:
        if isinstance(event, Found | Recalled):
            found.append(event)
        elif isinstance(event, Trouble):
            troubles.append(clean(event.message))
        elif event:
            progress = event
        if time.perf_counter() > deadline or len(found) == _BATCH_HITS:
            return _Batch(found, troubles, progress, is_last=False)
        yield
    return _Batch(found, troubles, progress, is_last=True)
