"""Finding turns across sessions, with no index on disk."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from .catalogue import Listing, SourceCatalogue, merge
from .hits import Hit, Query, Trouble, hits_in
from .recall import Recall, Recalled
from .search_texts import SearchTexts

Results = Iterable[Hit | Trouble | None]
Mapper = Callable[[Callable[[Listing], Results], list[Listing]], Iterable[Results]]


class Found(NamedTuple):
    listing: Listing
    hit: Hit


class Progress(NamedTuple):
    """In bytes of transcript."""

    done: int
    total: int


Event = Found | Recalled | Trouble | Progress | None


class Search:
    """One query. It may be run on all sources in turn, or on each from its own thread."""

    def __init__(self, query: Query, catalogues: list[SourceCatalogue], since: float = 0.0) -> None:
        """`catalogues` are all that might hold the original of a copied session."""
        self._query, self._catalogues, self._since = query, catalogues, since
        self._seen: set[str] = set()
        self._recall = Recall(query.matcher, since)

    def run(
        self, among: list[SourceCatalogue], kept: SearchTexts | None = None, mapper: Mapper = map
    ) -> Iterator[Event]:
        """Newest first, and then what only a history has. None follows each slice.

        `mapper` may spread the sessions over processes.
        """
        contents = []
        for catalogue in among:
            contents.append((yield from catalogue.refresh()))
            yield from map(Trouble, contents[-1].troubles)
        listings = [listing for listing in merge(contents) if self._is_wanted(listing)]
        if kept:
            kept.recount()
        # Not every store gives sizes, so each session counts for at least a byte.
        done, total = 0, sum(listing.stamp.size + 1 for listing in listings)
        for listing, results in zip(listings, mapper(partial(hits_in, self._query, kept), listings), strict=True):
            for result in results:
                if not isinstance(result, Hit):
                    yield result
                    continue
                self._recall.note(listing, result)
                yield Found(listing, result) if self._is_new(listing, result) else None
            done += listing.stamp.size + 1
            yield Progress(done, total)
        if self._query.matcher and not self._query.paths:
            for catalogue in among:
                yield from self._recall.among(catalogue)

    def _is_wanted(self, listing: Listing) -> bool:
        if listing.is_copy:
            twins = (catalogue.contents.listings.get(listing.id) for catalogue in self._catalogues)
            if any(twin and not twin.is_copy for twin in twins):
                return False
        return listing.summary.last_active >= self._since

    def _is_new(self, listing: Listing, hit: Hit) -> bool:
        """A fork's copies have the keys of their originals, and only the first to be found counts."""
        name = hit.key
        if hit.in_title:
            name = f"title of {listing.id}"
        elif listing.is_copy:
            # In a checkpoint, a turn without an id has its place for a key, which other sessions have too.
            name = f"{hit.key} in {listing.id}"
        if name in self._seen or (hit.time and hit.time < self._since):
            return False
        self._seen.add(name)
        return True
