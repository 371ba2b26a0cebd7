"""The text that search looks through, kept in memory from one search to the next."""

from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ..model.byte_search import find
from ..model.jobs import Job
from ..model.matcher import SEPARATOR, Matcher, fold
from ..sources.interface import Entry
from ..system.files import Stamp
from .catalogue import Listing
from .open_session import are_unchanged

MAX_KEPT = 64 << 20
"""Bytes of text kept for one source. Sessions past it are read again each time."""
_OVERHEAD = 200
"""Bytes for each turn and each side file."""


class TurnName(NamedTuple):
    key: str
    time: float | None


class SessionText(NamedTuple):
    """A session's turns end to end, as written and as folded. Turn `n` lies between ends `n` and `n + 1`."""

    name: str
    title: str | None
    turns: list[TurnName]
    written: bytes
    written_ends: list[int]
    folded: bytes
    folded_ends: list[int]
    side_files: dict[str, object]
    """Where the user may type more while the transcript stays as it is."""

    @property
    def size(self) -> int:
        return len(self.written) + len(self.folded) + _OVERHEAD * (len(self.turns) + len(self.side_files))

    def texts(self, index: int) -> list[str]:
        return self.written[self.written_ends[index] : self.written_ends[index + 1]].decode().split(SEPARATOR)

    def matching(self, matcher: Matcher) -> Job[list[int]]:
        """The turns that have every term."""
        first, *others = [term.encode() for term in matcher.terms]
        folded, ends = self.folded, self.folded_ends
        indexes = []
        at = 0
        while (at := find(folded, first, at)) >= 0:
            index = bisect_right(ends, at) - 1
            at = ends[index + 1]
            if all(find(folded, term, ends[index], at) >= 0 for term in others):
                indexes.append(index)
            yield
        return indexes


class _Kept(NamedTuple):
    stamp: Stamp
    title: str
    """It can be stored outside the transcript, and so change while the stamp stays."""
    text: SessionText


class SearchTexts:
    """Those of one source, and so used from one thread."""

    def __init__(self, limit: int = MAX_KEPT) -> None:
        self._limit = limit
        self._kept: WeakKeyDictionary[Entry, _Kept] = WeakKeyDictionary()
        self.size = 0

    def recount(self) -> None:
        """Give back the room of sessions that are gone."""
        self.size = sum(kept.text.size for kept in self._kept.values())

    def of(self, listing: Listing, entry: Entry) -> Job[SessionText]:
        known = self._kept.get(entry)
        is_same = known and known.stamp == listing.stamp and known.title == listing.summary.title
        if known and is_same and (yield from are_unchanged(known.text.side_files)):
            return known.text
        # A session that changed since the last search is live: keep it open, to read only what is new.
        text = yield from read_text(listing, keep=known is not None)
        if old := self._kept.pop(entry, None):
            self.size -= old.text.size
        if self.size + text.size <= self._limit:
            self._kept[entry] = _Kept(listing.stamp, listing.summary.title, text)
            self.size += text.size
        return text


def read_text(listing: Listing, keep: bool = False) -> Job[SessionText]:
    session = listing.open(keep)
    outline = (yield from session.read()).snapshot()
    exchanges = yield from session.exchanges()
    turns, written, folded = [], [], []
    for turn in outline.turns:
        text = SEPARATOR.join(exchanges.texts_with(turn)) + SEPARATOR
        turns.append(TurnName(turn.key, turn.time))
        written.append(text.encode())
        folded.append(fold(text).encode())
        yield
    return SessionText(
        name=outline.name,
        title=outline.title,
        turns=turns,
        written=b"".join(written),
        written_ends=_ends(written),
        folded=b"".join(folded),
        folded_ends=_ends(folded),
        side_files=exchanges.side_files,
    )


def _ends(texts: list[bytes]) -> list[int]:
    return list(accumulate(map(len, texts), initial=0))
