"""Finding what was typed but is in no transcript: the prompts of deleted sessions, and inputs that leave no record."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..model.errors import UnreadableError
from ..model.matcher import Matcher
from ..sources.interface import Input, Source
from .catalogue import Listing, SourceCatalogue
from .hits import Hit, Trouble

_SAME_MOMENT = 10.0
"""Seconds within which a turn of another session, such as a fork, can be a copy of an input."""


class Recalled(NamedTuple):
    source: Source
    input: Input
    is_deleted: bool
    """Its session has no transcript."""

    @property
    def mark(self) -> str:
        return "prompt history, no transcript" if self.is_deleted else "prompt history"


class Recall:
    """An input that matches and is in a transcript has made a hit there. So it is told of all hits first."""

    def __init__(self, matcher: Matcher, since: float) -> None:
        self._matcher, self._since = matcher, since
        self._hits: defaultdict[str, list[Hit]] = defaultdict(list)

    def note(self, listing: Listing, hit: Hit) -> None:
        """Only a hit that may be an input is kept. The others can hold much of a store."""
        if not hit.in_title and not hit.in_work and hit.change is None:
            for id in (listing.id, *listing.former_ids):
                self._hits[id].append(hit)

    def among(self, catalogue: SourceCatalogue) -> Iterator[Recalled | Trouble | None]:
        """Newest first, with None after each slice."""
        contents, workspace = catalogue.contents, catalogue.workspace

        def is_wanted(folder: str) -> bool:
            return catalogue.all_projects or (bool(folder) and workspace.place(folder) is not None)

        def is_stored(session: str) -> bool:
            listing = contents.get(session)
            return listing is not None and listing.entry is not None

        try:
            inputs = yield from catalogue.source.inputs(self._matcher, is_wanted, is_stored)
        except UnreadableError as error:
            yield Trouble(str(error))
            return
        if not inputs:
            return
        by_time = sorted((hit for hits in list(self._hits.values()) for hit in hits), key=_time)
        seen = set()
        for item in reversed(inputs):
            is_new = (item.session, item.text) not in seen and (item.time or 0.0) >= self._since
            seen.add((item.session, item.text))
            if is_new and not self._has_hit(item, by_time):
                yield Recalled(catalogue.source, item, is_deleted=not is_stored(item.session))
            else:
                yield None

    def _has_hit(self, item: Input, by_time: list[Hit]) -> bool:
        time = item.time or 0.0
        first, last = (bisect_left(by_time, time + step, key=_time) for step in (-_SAME_MOMENT, _SAME_MOMENT))
        parts = [_plain(part).removeprefix("!").strip() for part in item.parts]
        for hit in [*by_time[first:last], *self._hits.get(item.session, ())]:
            text = _plain(hit.text)
            if all(part in text for part in parts):
                return True
        return False


def _time(hit: Hit) -> float:
    return hit.time or 0.0


def _plain(text: str) -> str:
    return " ".join(text.split())
