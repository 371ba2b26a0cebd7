"""Finding turns across sessions, with no index on disk."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from ..model.errors import describe
from .catalogue import SourceCatalogue
from .hits import Hit
from .listing import Listing, merge
from .query import Query, Trouble
from .ranking import Order, Ranking
from .recall import Recall, Recalled, Typed
from .search_texts import SearchTexts
from .word_hits import WordHits

Results = Iterable[Hit | Typed | Trouble | None]
Mapper = Callable[[Callable[[Listing], Results], list[Listing]], Iterable[Results]]


class Found(NamedTuple):
    listing: Listing
    hit: Hit

    @property
    def order(self) -> Order:
        return Order.of(self.hit.rank, self.hit.time or self.listing.summary.last_active)


class Progress(NamedTuple):
    """In bytes of transcript."""

    done: int
    total: int


Event = Found | Recalled | Trouble | Progress | None


class Search:
    """One query. It may be run on all sources in turn, or on each from its own thread."""

    def __init__(
        self,
        query: Query,
        catalogues: list[SourceCatalogue],
        since: float = 0.0,
        limit: int | None = None,
        admits: Callable[[str, float], bool] = lambda *_: True,
    ) -> None:
        """`catalogues` are all that might hold the original of a copied session.

        With a `limit`, a run gives a hit only if it is among that many best so far. `admits` is asked of the
        directory and the time of each session, and of each input in a history.
        """
        self._query, self._catalogues, self._since, self._limit = query, catalogues, since, limit
        self._admits = admits
        self._seen: set[str] = set()
        self._recall = Recall(query.matcher, self._is_within)
        self.more = False
        """Whether a run has had more hits than the limit."""

    def run(
        self,
        among: list[SourceCatalogue],
        kept: SearchTexts | None = None,
        mapper: Mapper = map,
    ) -> Iterator[Event]:
        """The newest session first, and then what only a history has. None follows each slice.

        `mapper` may spread the sessions over processes.
        """
        ranking = Ranking(self._limit)
        for event in self._events(among, ranking, kept, mapper):
            if event and isinstance(event, Found | Recalled):
                is_admitted = ranking.admit(event.order)
                self.more |= ranking.is_full
                yield event if is_admitted else None
            else:
                yield event

    def _events(
        self,
        among: list[SourceCatalogue],
        ranking: Ranking,
        kept: SearchTexts | None,
        mapper: Mapper,
    ) -> Iterator[Event]:
        contents = []
        for catalogue in among:
            contents.append((yield from catalogue.refresh()))
            yield from map(Trouble, contents[-1].troubles)
        listings = [listing for listing in merge(contents) if self._is_wanted(listing)]
        if kept:
            kept.recount()
        words = WordHits(self._query, ranking, kept)
        # Not every store gives sizes, so each session counts for at least a byte.
        done, total = 0, sum(listing.stamp.size + 1 for listing in listings)
        for listing, results in zip(listings, mapper(partial(self._results_in, words), listings), strict=True):
            if not words.can_be_beaten(listing.summary.last_active):
                break
            for result in results:
                yield self._event(listing, result) if result else None
            done += listing.stamp.size + 1
            yield Progress(done, total)
        if self._query.matcher and not self._query.paths and not self._query.only_work:
            for catalogue in among:
                yield from self._recall.among(catalogue)

    def _results_in(self, words: WordHits, listing: Listing) -> Results:
        try:
            if self._query.paths:
                from .file_hits import file_hits  # Changes are slow to import, and words never need them.

                yield from file_hits(listing, self._query.matcher, self._query.paths)
            elif self._query.matcher:
                yield from words.of(listing)
        except Exception as error:
            yield Trouble(f"session {listing.id}: {describe(error)}")

    def _event(self, listing: Listing, result: Hit | Typed | Trouble | None) -> Event:
        if isinstance(result, Hit):
            return Found(listing, result) if self._is_new(listing, result) else None
        if isinstance(result, Typed):
            self._recall.note(listing, result)
            return None
        return result

    def _is_wanted(self, listing: Listing) -> bool:
        if listing.is_copy:
            twins = (catalogue.contents.listings.get(listing.id) for catalogue in self._catalogues)
            if any(twin and not twin.is_copy for twin in twins):
                return False
        return listing.entry is not None and self._is_within(listing.summary.cwd or "", listing.summary.last_active)

    def _is_within(self, folder: str, time: float) -> bool:
        return time >= self._since and self._admits(folder, time)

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


def best_first(events: Iterable[Event]) -> tuple[list[Found | Recalled], list[str]]:
    """All the hits of a run, and its troubles."""
    hits: list[Found | Recalled] = []
    troubles = []
    for event in filter(None, events):
        if isinstance(event, Found | Recalled):
            hits.append(event)
        elif isinstance(event, Trouble):
            troubles.append(event.message)
    return sorted(hits, key=attrgetter("order")), troubles
