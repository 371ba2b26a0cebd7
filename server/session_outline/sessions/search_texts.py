"""A session's conversation as search looks through it, and keeping that in memory from one search to the next."""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ..model.errors import UnreadableError
from ..model.jobs import Job
from ..model.places import Place, Text, Voice, conversation_of
from ..model.session import Outline
from ..model.sieve import Word
from ..sources.interface import Entry
from ..sources.reader import Exchanges
from ..system.files import Stamp
from .listing import Listing
from .open_session import OpenSession, are_unchanged

MAX_KEPT = 192 << 20
"""Bytes of text kept for one source. Sessions past it are tested on their files each time."""
_OVERHEAD = 200
"""Bytes for each turn and each side file."""
_PAGE = 256 << 10
_SMALL = 32 << 10
_FIRST = attrgetter("first")


class TurnName(NamedTuple):
    key: str
    time: float | None


class _Page(NamedTuple):
    """Some turns' texts end to end, as written. Few enough for one slice."""

    first: int
    """The index of its first turn."""
    written: bytes
    ends: "array[int]"
    """Where each turn ends."""
    replies: "array[int]"
    """Where the agent's part of each begins."""

    def turns_with(self, word: Word, among: set[int], last: Voice) -> list[int]:
        places = [place for place in range(len(self.ends)) if self.first + place in among]
        if len(places) == len(self.ends) and last >= Voice.AGENT:
            return [self.first + place for place in word.parts_in(self.written, self.ends)]
        starts, stops = [0, *self.ends], self.replies if last < Voice.AGENT else self.ends
        parts = [self.written[starts[place] : stops[place]] for place in places]
        found = word.parts_in(b"".join(parts), list(accumulate(map(len, parts)))) if parts else ()
        return [self.first + places[index] for index in found]


Layout = tuple[tuple[Place, Voice], ...]
_SEPARATOR = b"\n\xff\n"
"""No UTF-8 has it."""


class SessionText(NamedTuple):
    name: str
    title: str | None
    turns: list[TurnName]
    layouts: list[Layout]
    """What each turn's texts are."""
    pages: list[_Page]
    side_files: dict[str, object]
    """Where the user may type more while the transcript stays as it is."""

    @property
    def size(self) -> int:
        return sum(len(page.written) for page in self.pages) + _OVERHEAD * (len(self.turns) + len(self.side_files))

    def texts(self, index: int, last: Voice) -> Iterator[Text]:
        """As `conversation_of` gave them, as far as a voice."""
        first, written, ends, _ = self.pages[bisect_right(self.pages, index, key=_FIRST) - 1]
        start = ends[index - first - 1] if index > first else 0
        for place, voice in self.layouts[index]:
            if voice > last:
                return
            stop = written.index(b"\xff", start) - 1
            yield Text(written[start:stop].decode(), place, voice)
            start = stop + len(_SEPARATOR)

    def turns_with(self, word: Word, among: set[int], last: Voice = Voice.AGENT) -> Job[set[int]]:
        """Those of some turns that may have it as far as a voice."""
        found: set[int] = set()
        for page in self.pages:
            found.update(page.turns_with(word, among, last))
            yield
        return found


def text_of(outline: Outline, exchanges: Exchanges) -> Job[SessionText]:
    text = SessionText(outline.name, outline.title, [], [], [], exchanges.side_files)
    written, ends, replies = bytearray(), array("Q"), array("Q")
    for count, turn in enumerate(outline.turns, 1):
        texts = list(conversation_of(turn, exchanges.by_turn.get(turn.key, ())))
        text.turns.append(TurnName(turn.key, turn.time))
        text.layouts.append(_shared(tuple([item[1:] for item in texts])))
        reply = len(written)
        for item in texts:
            written += item.written.encode(errors="replace")
            written += _SEPARATOR
            if item.voice < Voice.AGENT:
                reply = len(written)
        replies.append(reply)
        ends.append(len(written))
        if len(written) > _PAGE or count == len(outline.turns):
            text.pages.append(_Page(count - len(ends), bytes(written), ends, replies))
            written, ends, replies = bytearray(), array("Q"), array("Q")
        yield
    return text


@lru_cache(maxsize=4096)
def _shared(layout: Layout) -> Layout:
    """One object for all that are equal."""
    return layout


def read_text(session: OpenSession) -> Job[SessionText]:
    outline = (yield from session.read()).snapshot()
    return (yield from text_of(outline, (yield from session.exchanges())))


class _Kept(NamedTuple):
    stamp: Stamp
    title: str
    """It can be stored outside the transcript, and so change while the stamp stays."""
    text: SessionText


class SearchTexts:
    """Those of one source, and so used from one thread."""

    def __init__(self, on_passed_over: Callable[[], None], limit: int = MAX_KEPT) -> None:
        """`on_passed_over` is called when there is work for `catch_up`."""
        self._on_passed_over, self._limit = on_passed_over, limit
        self._kept: WeakKeyDictionary[Entry, _Kept] = WeakKeyDictionary()
        self._passed_over: dict[str, Listing] = {}
        self._is_full = False
        self.size = 0

    def recount(self) -> None:
        """Give back the room of sessions that are gone."""
        before, self.size = self.size, sum(kept.text.size for kept in self._kept.values())
        self._is_full &= self.size >= before

    def known(self, listing: Listing) -> Job[SessionText | None]:
        """If it is kept and still true."""
        kept = self._kept.get(listing.entry) if listing.entry else None
        if kept is None or kept.stamp != listing.stamp or kept.title != listing.summary.title:
            return None
        return kept.text if (yield from are_unchanged(kept.text.side_files)) else None

    def read(self, listing: Listing) -> Job[SessionText]:
        # A session that changed since the last search is live: keep it open, to read only what is new.
        entry = listing.entry
        text = yield from read_text(listing.open(keep=entry in self._kept))
        assert entry
        if old := self._kept.pop(entry, None):
            self.size -= old.text.size
        if self.size + text.size <= self._limit:
            self._kept[entry] = _Kept(listing.stamp, listing.summary.title, text)
            self.size += text.size
        else:
            self._is_full = True
        return text

    def wants_at_once(self, listing: Listing) -> bool:
        """Reading a small session takes little longer than ruling it out. Not every store gives sizes."""
        return 0 < listing.stamp.size < _SMALL and not self._is_full

    def pass_over(self, listing: Listing) -> None:
        """A search had no need to read it, and the next would be quicker if it were kept."""
        if not self._is_full:
            self._passed_over[listing.id] = listing
            self._on_passed_over()

    def catch_up(self) -> Job[None]:
        """Read what searches passed over, for as long as there is room."""
        while self._passed_over and not self._is_full:
            id, listing = next(iter(self._passed_over.items()))
            with suppress(UnreadableError):  # The next search says so.
                if not (yield from self.known(listing)):
                    yield from self.read(listing)
            self._passed_over.pop(id, None)
            yield
        self._passed_over.clear()
