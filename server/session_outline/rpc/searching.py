"""A search across sources, streamed to the client."""

import asyncio
import time
from collections.abc import Iterator
from typing import NamedTuple

from ..live.scanner import Scanner
from ..model.jobs import Job
from ..model.matcher import Matcher
from ..render.plain import clean
from ..render.text import TextRenderer
from ..sessions.hits import Query, Trouble, spellings
from ..sessions.search import Found, Progress, Search
from .file_views import notes_on
from .protocol import HitInfo, Hits, Searched, SearchParams
from .rows import label, millis
from .service import Service

MAX_HITS = 100
"""For each source. A longer query finds older turns."""
_BATCH_SECONDS = 0.012
_PROGRESS_STEP = 0.02


class _Batch(NamedTuple):
    found: list[Found]
    troubles: list[str]
    progress: Progress | None
    is_last: bool


async def search(service: Service, params: SearchParams) -> Searched:
    """Sources are searched side by side, each newest first. The client merges them."""
    scanners = list(service.follower.scanners.values())
    paths = spellings(params["file"], service.follower.workspace) if "file" in params else None
    catalogues = [catalogue for scanner in scanners for catalogue in (scanner.catalogue, scanner.all_projects)]
    running = Search(Query(Matcher(params["query"]), params.get("tools", False), paths), catalogues)
    result = Searched(more=False, troubles=[])
    progress: dict[Scanner, Progress] = {}

    async def search_source(scanner: Scanner) -> None:
        events = running.run([scanner.all_projects if params.get("all") else scanner.catalogue], scanner.search_texts)
        room = None if paths else MAX_HITS
        reported = 0.0
        while True:
            found, troubles, reached, is_last = await scanner.thread.run(_next_batch(events, room))
            result["troubles"] += troubles
            if reached:
                progress[scanner] = reached
            if room is not None:
                if len(found) > room:
                    found, result["more"], is_last = found[:room], True, True
                room -= len(found)
            share = sum(item.done for item in progress.values()) / (sum(item.total for item in progress.values()) or 1)
            if found or share > reported + _PROGRESS_STEP:
                reported = share
                hits = await asyncio.to_thread(_hit_infos, found, params["query"]) if found else []
                service.notify("hits", Hits(token=params["token"], hits=hits, progress=share))
            if is_last:
                return

    await asyncio.gather(*map(search_source, scanners))
    return result


def _next_batch(events: Iterator[Found | Trouble | Progress | None], room: int | None) -> Job[_Batch]:
    """What a search finds in a few milliseconds. It stops at one hit more than there is room for."""
    found: list[Found] = []
    troubles: list[str] = []
    progress = None
    deadline = time.perf_counter() + _BATCH_SECONDS
    for event in events:
        if isinstance(event, Found):
            found.append(event)
        elif isinstance(event, Trouble):
            troubles.append(clean(event.message))
        elif event:
            progress = event
        if time.perf_counter() > deadline or (room is not None and len(found) > room):
            return _Batch(found, troubles, progress, is_last=False)
        yield
    return _Batch(found, troubles, progress, is_last=True)


def _hit_infos(found: list[Found], query: str) -> list[HitInfo]:
    renderer = TextRenderer(query=query)
    infos = []
    for listing, hit in found:
        snippet = renderer.snippet(hit.text)
        info = HitInfo(
            session=listing.id,
            agent=listing.source.label,
            title=label(hit.title),
            lastActive=millis(listing.summary.last_active),
            turn=hit.key,
            number=hit.turn_index + 1,
            time=millis(hit.time) or None,
            snippet=snippet,
            marks=[list(span) for span in renderer.matcher.spans(snippet)],
        )
        if hit.change and hit.file is not None:
            info |= {"file": hit.file, "added": hit.change.added, "removed": hit.change.removed}
            info["notes"] = notes_on(hit.change)
        infos.append(info)
    return infos
