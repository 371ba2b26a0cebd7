"""What a query matches, for the filter and for search alike."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from itertools import accumulate

from .errors import RefusalError
from .screen_text import answer_on_screen, prompt_on_screen
from .session import Turn

MAX_QUERY = 1000
SEPARATOR = "\0"
"""Stands between a turn's texts, so that no phrase runs from one into the next."""
_TERM = re.compile(r'["“”]([^"“”]*)["“”]?|([^\s"“”]+)')


def fold(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold().replace("\n", " ")


def texts_of(turn: Turn) -> list[str]:
    """What the user typed and what the agent wrote or thought. Nothing injected is among them."""
    written = [item.text for item in turn.segments if item.kind == "text" or item.kind == "thinking"]
    return [turn.prompt, *turn.asides, *written]


def texts_on_screen(turn: Turn) -> list[str]:
    """As `texts_of`, but as they read once they are rendered."""
    written = [item.text for item in turn.segments if item.kind == "text" or item.kind == "thinking"]
    return [*map(prompt_on_screen, (turn.prompt, *turn.asides)), *map(answer_on_screen, written)]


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

    def place_in(self, text: str) -> int:
        """Where the longest term first begins in a text that is in NFC, or else any term. 0 if none is there."""
        folded = text.casefold().replace("\n", " ")
        places = [folded.find(term) for term in self.terms]
        place = places[0] if places and places[0] >= 0 else min((at for at in places if at >= 0), default=0)
        return place if len(folded) == len(text) else bisect_right(_folded_ends(text[:place]), place)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The ranges to mark, in order and apart, in a text that is in NFC."""
        folded = text.casefold().replace("\n", " ")
        found = sorted(match.span() for term in self.terms for match in re.finditer(re.escape(term), folded))
        if found and len(folded) != len(text):
            ends = _folded_ends(text)
            found = [(bisect_right(ends, start), bisect_left(ends, end) + 1) for start, end in found]
        return merged(found)


def _folded_ends(text: str) -> list[int]:
    """Where each character ends once folded. That makes some longer, as it makes ß into ss."""
    return list(accumulate(len(character.casefold()) for character in text))


def merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Sorted ranges, with those that overlap made one."""
    apart: list[tuple[int, int]] = []
    for start, end in spans:
        if apart and start < apart[-1][1]:
            apart[-1] = (apart[-1][0], max(end, apart[-1][1]))
        else:
            apart.append((start, end))
    return apart
