"""Matching within one session, as the user types."""

from typing import NamedTuple

from ..model.jobs import Job
from ..model.matcher import SEPARATOR, Matcher, fold
from ..model.session import ChangeCursor, Outline
from ..sources.reader import Exchanges


class Matches(NamedTuple):
    first_key: str | None
    """The turn from which the indexes count."""
    turns: list[int]
    counts: list[int]
    """For each of `turns`, its number of matches."""


class _Texts(NamedTuple):
    """Each turn's text as folded, at one moment."""

    whole: list[str]
    counts: dict[str, dict[int, int]]
    """For each term of the last query, how often it is in each turn that has it."""


class TurnFilter:
    """It folds only what is new, and as a word grows it looks only where it last was."""

    def __init__(self) -> None:
        self._cursor = ChangeCursor()
        self._texts = _Texts([], {})
        self._exchanges = Exchanges({}, {})

    def apply(self, outline: Outline, exchanges: Exchanges, matcher: Matcher) -> Job[Matches]:
        first_key = outline.turns[0].key if outline.turns else None
        texts = yield from self._fold(outline, exchanges)
        counts = {}
        for term in matcher.terms:
            counts[term] = texts.counts.get(term) or _count(term, texts)
            yield
        texts.counts.clear()
        texts.counts.update(counts)

        if not counts:
            return Matches(first_key, [], [])
        rarest, *others = sorted(counts.values(), key=len)
        for in_turn in others:
            rarest = {index: count + in_turn[index] for index, count in rarest.items() if index in in_turn}
            yield
        return Matches(first_key, list(rarest), list(rarest.values()))

    def _fold(self, outline: Outline, exchanges: Exchanges) -> Job[_Texts]:
        texts, cursor = self._texts, ChangeCursor(outline)
        first = self._cursor.first_changed(outline) if exchanges.by_turn == self._exchanges.by_turn else 0
        folded = []
        for turn in outline.turns[first:]:
            folded.append(fold(SEPARATOR.join(exchanges.texts_on_screen_with(turn))))
            yield
        if folded != texts.whole[first:]:
            texts = _Texts(texts.whole[:first] + folded, {})
        self._texts, self._cursor, self._exchanges = texts, cursor, exchanges
        return texts


def _count(term: str, texts: _Texts) -> dict[int, int]:
    whole = texts.whole
    narrowed = [counts for part, counts in texts.counts.items() if part in term]
    among = min(narrowed, key=len) if narrowed else range(len(whole))
    return {index: count for index in among if (count := whole[index].count(term))}
