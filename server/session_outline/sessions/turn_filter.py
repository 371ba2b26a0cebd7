"""Matching within one session, as the user types."""

from typing import NamedTuple

from ..model.byte_search import count_in_each
from ..model.jobs import Job
from ..model.matcher import SEPARATOR, Matcher, fold
from ..model.session import ChangeCursor, Outline
from ..sources.reader import Exchanges

_TURNS_IN_A_SLICE = 1000


class Matches(NamedTuple):
    first_key: str | None
    """The turn that the counts begin with."""
    counts: list[int]
    """Each turn's number of matches, which is 0 unless it has all terms."""


class _Texts(NamedTuple):
    """Each turn's text as folded, at one moment."""

    whole: list[bytes]
    counts: dict[str, list[int]]
    """For each term of the last query, how often it is in each turn."""


class TurnFilter:
    """It folds only what is new, and counts only the terms that are."""

    def __init__(self) -> None:
        self._cursor = ChangeCursor()
        self._texts = _Texts([], {})
        self._exchanges = Exchanges({}, {})
        self._first_key: str | None = None
        self._folding: Job[None] | None = None

    def apply(self, outline: Outline, exchanges: Exchanges, matcher: Matcher) -> Job[Matches]:
        # A query that comes while another is folding helps with that, and then has little left to fold.
        while (folding := self._folding) is not None:
            yield from self._go_on_with(folding)
        self._folding = self._fold(outline, exchanges)
        yield from self._go_on_with(self._folding)
        first_key, texts = self._first_key, self._texts
        counts = {}
        for term in matcher.terms:
            counts[term] = texts.counts.get(term) or (yield from _count(term.encode(), texts.whole))
        texts.counts.clear()
        texts.counts.update(counts)

        if not counts:
            return Matches(first_key, [])
        total, *others = counts.values()
        for other in others:
            total = [so_far + more if so_far and more else 0 for so_far, more in zip(total, other, strict=True)]
            yield
        return Matches(first_key, total)

    def _go_on_with(self, folding: Job[None]) -> Job[None]:
        """If this job is dropped, `folding` is left for the next."""
        for _ in folding:
            yield
        if self._folding is folding:
            self._folding = None

    def _fold(self, outline: Outline, exchanges: Exchanges) -> Job[None]:
        first_key = outline.turns[0].key if outline.turns else None
        texts, cursor = self._texts, ChangeCursor(outline)
        first = self._cursor.first_changed(outline) if exchanges.by_turn == self._exchanges.by_turn else 0
        folded = []
        for turn in outline.turns[first:]:
            folded.append(fold(SEPARATOR.join(exchanges.texts_on_screen_with(turn))).encode("utf-8", "replace"))
            yield
        if folded != texts.whole[first:]:
            texts = _Texts(texts.whole[:first] + folded, {})
        self._texts, self._cursor, self._exchanges, self._first_key = texts, cursor, exchanges, first_key


def _count(term: bytes, texts: list[bytes]) -> Job[list[int]]:
    counts: list[int] = []
    for start in range(0, len(texts), _TURNS_IN_A_SLICE):
        counts += count_in_each(term, texts[start : start + _TURNS_IN_A_SLICE])
        yield
    return counts
