"""A search across sources, streamed to the client."""

import asyncio
from collections.abc import Callable, Iterator

from ..live.follower import Follower
from ..live.scanner import Scanner
from ..model.errors import describe
from ..render.text import TextRenderer
from ..sessions.catalogue import Listing
from ..sessions.search import Hit, Query, Searcher, spellings
from .protocol import HitInfo, Hits, Search, Searched
from .rows import label, lines, millis

MAX_HITS = 100
"""For each source. A longer query finds older turns."""


async def search(follower: Follower, searcher: Searcher, params: Search, send: Callable[[Hits], None]) -> Searched:
    """Sources are searched side by side, each newest first. The client merges them."""
    renderer = TextRenderer(query=params["query"])
    paths = spellings(params["file"], follower.workspace) if "file" in params else None
    query = Query(renderer.matcher, params.get("tools", False), paths)
    result = Searched(more=False, troubles=[])
    shares: dict[Scanner, tuple[int, int]] = {}

    def steps(scanner: Scanner) -> Iterator[HitInfo | None]:
        listings = (scanner.wide if params.get("all") else scanner.shelf).refresh()
        others = [item for other in follower.scanners.values() if other is not scanner for item in other.shelf.listings]
        originals = {item.id for item in others} if any(item.entry and item.entry.fallback for item in listings) else ()
        seen: set[str] = set()
        done, size = 0, sum(listing.stamp.size + 1 for listing in listings)
        for listing in listings:
            try:
                for hit in searcher.hits(listing, query) if listing.id not in originals else ():
                    if hit and hit.key not in seen:
                        if len(seen) == MAX_HITS and not paths:
                            result["more"] = True
                            return
                        seen.add(hit.key)
                        yield _info(listing, hit, renderer)
                    yield None
            except Exception as error:
                result["troubles"] += lines([f"session {listing.id}: {describe(error)}"])
            shares[scanner] = (done := done + listing.stamp.size + 1, size)
            yield None

    async def one(scanner: Scanner) -> None:
        reported = 0.0
        async for hits in scanner.lane.drive(steps(scanner)):
            done, size = map(sum, zip((0, 1), *list(shares.values()), strict=True))
            if hits or done / size > reported + 0.02:
                send(Hits(token=params["token"], hits=hits, progress=(reported := done / size)))

    searcher.tidy()
    await asyncio.gather(*map(one, follower.scanners.values()))
    return result


def _info(listing: Listing, hit: Hit, renderer: TextRenderer) -> HitInfo:
    snippet = renderer.snippet(hit.text)
    info = HitInfo(
        session=listing.id,
        agent=listing.source.label,
        title=label(hit.title),
        lastActive=millis(listing.summary.last_active),
        turn=hit.turn,
        time=millis(hit.time) or None,
        snippet=snippet,
        marks=[list(span) for span in renderer.matcher.spans(snippet)],
    )
    if hit.change and hit.file is not None:
        info |= {"file": hit.file, "added": hit.change.added, "removed": hit.change.removed}
    return info
