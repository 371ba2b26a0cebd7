"""What a query matches, for the filter and for search alike."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple

from .errors import RefusalError
from .screen_text import answer_on_screen, prompt_on_screen, without_escapes
from .session import Turn

MAX_QUERY = 1000
SEPARATOR = "\0"
"""Stands between a turn's texts, so that no phrase runs from one into the next."""
_TERM = re.compile(r'["“”]([^"“”]*)["“”]?|([^\s"“”]+)')
_SPACES = re.compile("  +")
_LETTER = r"[^\W_]"
_BETWEEN_WORDS = r'[ "“”][ "“”>|*+-]{0,200}'
"""A pasted error has quotation marks, and a sentence may run on into the next item of a list or cell of a table."""
_NEAR = 80
_MOST_COMPARED = 50

Span = tuple[int, int]


def fold(text: str) -> str:
    """Without case, and with one space for any run of them."""
    lowered = _lowered(unicodedata.normalize("NFC", text))
    return _SPACES.sub(" ", lowered) if "  " in lowered else lowered


def _lowered(text: str) -> str:
    spaced = text.casefold().replace("\n", " ").replace("\r", " ").replace("\t", " ").replace("\xa0", " ")
    return spaced.replace("’", "'")


def texts_of(turn: Turn) -> list[str]:
    """What the user typed and what the agent wrote or thought. Nothing injected is among them."""
    written = [item.text for item in turn.segments if item.kind == "text" or item.kind == "thinking"]
    return [turn.prompt, *turn.asides, *written]


def texts_on_screen(turn: Turn) -> list[str]:
    """As `texts_of`, but as they read once they are rendered."""
    written = [item.text for item in turn.segments if item.kind == "text" or item.kind == "thinking"]
    return [*map(prompt_on_screen, (turn.prompt, *turn.asides)), *map(answer_on_screen, written)]


class Fit(NamedTuple):
    """How well one text matches. The greater is the better."""

    is_phrase: bool
    """It has the whole query, in the order in which that was typed."""
    is_whole_phrase: bool
    found: int
    """The characters of the terms that it has. A long word says more than a short one."""
    found_whole: int


class Matcher:
    """Every word must be there, as part of a word or whole, in any case. Quotes make a phrase."""

    def __init__(self, query: str) -> None:
        if len(query) > MAX_QUERY:
            raise RefusalError(f"the query is longer than {MAX_QUERY:,} characters")
        query = without_escapes(query).replace(SEPARATOR, " ").encode("utf-8", "replace").decode()
        self._query = fold(query).strip()
        terms = {fold(phrase or word) for phrase, word in _TERM.findall(query) if (phrase or word).strip()}
        # The longest is likely the rarest, and is the quickest to look for.
        self.terms = sorted(terms, key=lambda term: (-len(term), term))

    def __bool__(self) -> bool:
        return bool(self.terms)

    def as_rendered(self) -> "Matcher":
        """For a query that was copied with the marks of its markdown."""
        return Matcher(answer_on_screen(self._query[:MAX_QUERY]))

    def holds_all(self, folded: str) -> bool:
        return all(term in folded for term in self.terms)

    def weight(self, text: str) -> int:
        """How many of the terms a text has."""
        return len(self.terms_in(fold(text))) if self.terms else 0

    def terms_in(self, folded: str) -> list[str]:
        return [term for term in self.terms if term in folded]

    def whole_among(self, terms: list[str], folded: str) -> list[str]:
        """Those that stand in the text with no letter or digit joined to them."""
        return [term for term in terms if self._whole_terms[term].search(folded)]

    def fit(self, folded: str, found: list[str], whole: list[str]) -> Fit:
        """`found` and `whole` are the text's terms, from `terms_in` and `whole_among`."""
        is_phrase = len(found) == len(self.terms) and bool(self._phrase.search(folded))
        is_whole_phrase = is_phrase and bool(self._whole_phrase.search(folded))
        return Fit(is_phrase, is_whole_phrase, sum(map(len, found)), sum(map(len, whole)))

    def fit_of(self, text: str) -> Fit:
        folded = fold(text)
        found = self.terms_in(folded)
        return self.fit(folded, found, self.whole_among(found, folded))

    def best_span(self, text: str) -> Span | None:
        """Of a text in NFC, the match to show: the phrase, or else its longest term where most others are near."""
        lowered = _lowered(text)
        match = self._best_match(lowered) if self.terms else None
        return _in_text([match.span()], text, lowered)[0] if match else None

    def spans(self, text: str) -> list[Span]:
        """The ranges to mark, in order and apart, in a text that is in NFC."""
        lowered = _lowered(text)
        found = sorted(span for pattern in self._terms.values() for span in _spans_of(pattern, lowered))
        return merged(_in_text(found, text, lowered))

    def best_spans(self, text: str) -> list[Span]:
        """As `spans`, but only the phrase where that is there, and only whole words where those are."""
        lowered = _lowered(text)
        if not self.terms:
            return []
        found = _spans_of(self._whole_phrase, lowered) or _spans_of(self._phrase, lowered)
        if not found:
            for term in self.terms:
                found += _spans_of(self._whole_terms[term], lowered) or _spans_of(self._terms[term], lowered)
        return merged(_in_text(sorted(found), text, lowered))

    def _best_match(self, lowered: str) -> re.Match[str] | None:
        if phrase := self._whole_phrase.search(lowered) or self._phrase.search(lowered):
            return phrase

        def company(match: re.Match[str]) -> Fit:
            return self.fit_of(lowered[max(match.start() - _NEAR, 0) : match.end() + _NEAR])

        for term in self.terms:
            for pattern in (self._whole_terms[term], self._terms[term]):
                if matches := list(islice(pattern.finditer(lowered), _MOST_COMPARED)):
                    return max(matches, key=company)
        return None

    @cached_property
    def _terms(self) -> dict[str, re.Pattern[str]]:
        return {term: _pattern(term.split(" "), " +") for term in self.terms}

    @cached_property
    def _whole_terms(self) -> dict[str, re.Pattern[str]]:
        return {term: _pattern(term.split(" "), " +", is_whole=True) for term in self.terms}

    @cached_property
    def _phrase(self) -> re.Pattern[str]:
        return _pattern(self.words, _BETWEEN_WORDS)

    @cached_property
    def _whole_phrase(self) -> re.Pattern[str]:
        return _pattern(self.words, _BETWEEN_WORDS, is_whole=True)

    @property
    def words(self) -> list[str]:
        return re.findall(r'[^\s"“”]+', self._query)


def _pattern(words: list[str], gap: str, is_whole: bool = False) -> re.Pattern[str]:
    first, *others = map(re.escape, words)
    # The look behind comes second, since a pattern that begins with plain text is found many times faster.
    start = rf"(?<!{_LETTER}.{{{len(words[0])}}})" if is_whole and words[0][:1].isalnum() else ""
    end = f"(?!{_LETTER})" if is_whole and words[-1][-1:].isalnum() else ""
    return re.compile(gap.join([first + start, *others]) + end)


def _spans_of(pattern: re.Pattern[str], lowered: str) -> list[Span]:
    return [match.span() for match in pattern.finditer(lowered)]


def _in_text(spans: list[Span], text: str, lowered: str) -> list[Span]:
    if not spans or len(lowered) == len(text):
        return spans
    ends = _folded_ends(text[: max(end for _, end in spans)])
    return [(bisect_right(ends, start), bisect_left(ends, end) + 1) for start, end in spans]


def _folded_ends(text: str) -> list[int]:
    """Where each character ends once folded. That makes some longer, as it makes ß into ss."""
    return list(accumulate(len(character.casefold()) for character in text))


def merged(spans: list[Span]) -> list[Span]:
    """Sorted ranges, with those that overlap made one."""
    apart: list[Span] = []
    for start, end in spans:
        if apart and start < apart[-1][1]:
            apart[-1] = (apart[-1][0], max(end, apart[-1][1]))
        else:
            apart.append((start, end))
    return apart
