"""What a query matches, for the filter and for search alike."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from itertools import accumulate

from .errors import RefusalError
from .session import ChangeCursor, Outline, Turn

MAX_QUERY = 1000
SEPARATOR = "\0"
"""Stands between a turn's texts, so that no phrase runs from one into the next."""
_ALWAYS_SHOWN = 32
"""Characters of a prompt that even the narrowest row shows."""
_TERM = re.compile(r'["“”]([^"“”]*)["“”]?|([^\s"“”]+)')


def fold(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold().replace("\n", " ")


def texts_of(turn: Turn) -> list[str]:
    """What the user typed and what the agent wrote or thought. Nothing injected is among them."""
    return [turn.prompt, *(item.text for item in turn.segments if item.kind == "text" or item.kind == "thinking")]


class Matcher:
    """Every word must be there, as part of a word or whole, in any case. Quotes make a phrase."""

    def __init__(self, query: str) -> None:
        if len(query) > MAX_QUERY:
            raise RefusalError(f"the query is longer than {MAX_QUERY:,} characters")
        query = query.replace(SEPARATOR, " ").encode("utf-8", "replace").decode()
        terms = {fold(phrase or word) for phrase, word in _TERM.findall(query) if (phrase or word).strip()}
        # The longest is likely the rarest, and is the quickest to look for.
        self.terms = sorted(terms, key=lambda term: (-len(term), term))

    def __bool__(self) -> bool:
        return bool(self.terms)

    def holds_all(self, folded: str) -> bool:
        return all(term in folded for term in self.terms)

    def weight(self, text: str) -> int:
        """How many of the terms a text has."""
        folded = fold(text) if self.terms else ""
        return sum(term in folded for term in self.terms)

    def spans(self, text: str, longest: bool = False) -> list[tuple[int, int]]:
        """The ranges to mark, in order and apart, in a text that is in NFC."""
        folded = text.casefold().replace("\n", " ")
        terms = self.terms[:1] if longest else self.terms
        found = sorted(match.span() for term in terms for match in re.finditer(re.escape(term), folded))
        if found and len(folded) != len(text):
            # Folding made some characters longer, as it makes ß into ss.
            ends = list(accumulate(len(character.casefold()) for character in text))
            found = [(bisect_right(ends, start), bisect_left(ends, end) + 1) for start, end in found]
        return merged(found)


class TurnFilter:
    """Matches within one session. It folds only what is new, and as a word grows it looks only where it last was."""

    def __init__(self) -> None:
        self._cursor = ChangeCursor()
        self._folded: list[str] = []
        self._shown: list[str] = []
        self._counts: dict[str, dict[int, int]] = {}
        """For each term of the last query, how often it is in each turn that has it."""

    def update(self, outline: Outline) -> None:
        first = self._cursor.first_changed(outline)
        folded = [fold(SEPARATOR.join(texts_of(turn))) for turn in outline.turns[first:]]
        if folded != self._folded[first:]:
            self._folded[first:] = folded
            self._shown[first:] = [text[:_ALWAYS_SHOWN].partition(SEPARATOR)[0] for text in folded]
            self._counts = {}

    def apply(self, outline: Outline, matcher: Matcher) -> tuple[dict[int, bool], int]:
        """For each matching turn, whether a closed row may hide a match; and the number of matches."""
        self.update(outline)
        self._counts = {term: self._counts.get(term) or self._count(term) for term in matcher.terms}
        found = set(range(len(self._folded))).intersection(*self._counts.values())
        shown, hides, total = self._shown, dict.fromkeys(found, False), 0
        for term, counts in self._counts.items():
            total += sum(map(counts.__getitem__, found))
            hides.update({index: True for index in found if counts[index] > shown[index].count(term)})
        return hides, total

    def _count(self, term: str) -> dict[int, int]:
        folded = self._folded
        narrowed = [counts for part, counts in self._counts.items() if part in term]
        among = min(narrowed, key=len) if narrowed else range(len(folded))
        return {index: count for index in among if (count := folded[index].count(term))}


def merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Sorted ranges, with those that overlap made one."""
    apart: list[tuple[int, int]] = []
    for start, end in spans:
        if apart and start < apart[-1][1]:
            apart[-1] = (apart[-1][0], max(end, apart[-1][1]))
        else:
            apart.append((start, end))
    return apart
