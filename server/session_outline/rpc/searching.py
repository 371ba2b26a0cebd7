"""A search across sources, streamed to the client."""

import asyncio
import time
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ..live.scanner import Scanner
from ..model.errors import UnreadableError
from ..model.jobs import Job, in_one_slice
from ..model.matcher import Matcher
from ..render.plain import clean
from ..render.text import TextRenderer
from ..sessions.query import Query, Trouble
from ..sessions.recall import Recalled
from ..sessions.search import Event, Found, Progress, Search
from ..sessions.spellings import spellings
from .file_views import notes_on
from .protocol import HitInfo, Hits, InputParams, PlaceInfo, Searched, SearchParams
from .rows import label, millis
from .service import Service

MAX_HITS = 100
"""For each source. A longer query finds older turns."""
_BATCH_SECONDS = 0.012
_PROGRESS_STEP = 0.02


class _Batch(NamedTuple):
    found: list[Found | Recalled]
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


def _next_batch(events: Iterator[Event], room: int | None) -> Job[_Batch]:
    """What a search finds in a few milliseconds. It stops at one hit more than there is room for."""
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
        if time.perf_counter() > deadline or (room is not None and len(found) > room):
            return _Batch(found, troubles, progress, is_last=False)
        yield
    return _Batch(found, troubles, progress, is_last=True)


def _hit_infos(found: list[Found | Recalled], query: str) -> list[HitInfo]:
    renderer = TextRenderer(query=query)
    infos = []
    for item in found:
        if isinstance(item, Recalled):
            infos.append(_input_info(item, renderer))
            continue
        listing, hit = item
        snippet = renderer.snippet(hit.text, place=hit.place)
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
        if query and not hit.in_title and not hit.change:
            info["place"] = PlaceInfo(part=hit.place.part, number=hit.place.number, path=list(hit.place.path))
        if hit.change and hit.file is not None:
            info |= {"file": hit.file, "added": hit.change.added, "removed": hit.change.removed}
            info["notes"] = notes_on(hit.change)
        infos.append(info)
    return infos


def _input_info(recalled: Recalled, renderer: TextRenderer) -> HitInfo:
    item = recalled.input
    snippet = renderer.snippet(item.text)
    return HitInfo(
        session=label(item.session),
        agent=recalled.source.label,
        title=recalled.mark,
        lastActive=millis(item.time),
        turn="",
        number=0,
        time=millis(item.time) or None,
        snippet=snippet,
        marks=[list(span) for span in renderer.matcher.spans(snippet)],
        input=InputParams(source=recalled.source.agent, at=item.at, time=millis(item.time)),
    )


async def input_text(service: Service, params: InputParams) -> str:
    """The whole of an input that a search found in a history."""
    for source, scanner in service.follower.scanners.items():
        if source.agent == params["source"]:
            item = await scanner.thread.run(in_one_slice(partial(source.input_at, params["at"])), urgent=True)
            if item and millis(item.time) == params["time"]:
                return await asyncio.to_thread(TextRenderer().text, item.text)
    raise UnreadableError("that input is no longer in the history")
