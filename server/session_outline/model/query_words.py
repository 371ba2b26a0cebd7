"""What bytes must have if a query is to match their text."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from enum import Enum, auto

from . import byte_search
from .lazy import lazy_pattern
from .matcher import Matcher
from .sieve import LOWER_CASE, Finder, Word, table_of

_MOST_WORDS = 3
_LONGEST_PHRASE = 5
_RUN = lazy_pattern(r"[^\W_]+")
_UNSURE = b'"*`~[]&<\x1b' + bytes(range(128, 256))
"""A string ends there, or what follows may read otherwise on screen."""
_PUNCTUATION = rb"\xe2\x80[\x90-\xa7]"
"""Dashes, curly quotes and the ellipsis, which are common in prose and are as plain a gap as a comma."""
_GAP = rb"(?:\\[nrtf]|[^a-z0-9%b]|%b)*" % (re.escape(_UNSURE), _PUNCTUATION)
_MAYBE = rb"(?:(?!%b)[%b]|\\u|\Z)" % (_PUNCTUATION, re.escape(_UNSURE))
_CLASSES = table_of(*LOWER_CASE, (b"?", _UNSURE + b"\\"), rest=b" ")

Words = tuple[Word, ...]


class Strictness(Enum):
    """How well a text has to match."""

    ANY = auto()
    PHRASE = auto()
    """The whole query, in its order."""
    WHOLE_PHRASE = auto()
    """That, and not as the start of a longer word."""


def words_of(matcher: Matcher, strictness: Strictness = Strictness.ANY) -> Words:
    """From the longest runs of letters and digits. With none, nothing can be ruled out."""
    if not byte_search.knows_unicode():
        return ()
    terms = matcher.terms if strictness is Strictness.ANY else [" ".join(matcher.words)]
    words: dict[str, Word] = {}
    for runs in map(_RUN.findall, terms):
        for index, run in enumerate(runs):
            if run in words:
                continue
            following = runs[index + 1 : index + _LONGEST_PHRASE]
            is_whole = strictness is Strictness.WHOLE_PHRASE
            words[run] = Phrase(run, following) if following and run.isascii() else Word(run, is_whole)
    return tuple(words[run] for run in sorted(words, key=lambda run: -len(run.encode()))[:_MOST_WORDS])


class Phrase(Word):
    """A word that others follow, with no letter or digit between them."""

    def __init__(self, folded: str, following: list[str]) -> None:
        super().__init__(folded, whole=True)
        rest = b""
        for run in reversed(following):
            # A word that is written otherwise has a sign of that at its start, or after some of its letters.
            as_it_is = run.encode() + rest + b"|" if run.isascii() else b""
            rest = _GAP + b"(?:%b(?:%b\\w*)?%b)" % (as_it_is, _first_letter(run), _MAYBE)
        self._rest = lazy_pattern(rest, re.IGNORECASE)
        self._openings = [folded.encode() + after for after in (b" " + _first_letter(following[0]), b"  ", b" ?", b"?")]
        """In `_CLASSES`. They leave out the word where another plainly follows it, which is most places."""

    def plain_finder(self, data: bytes) -> Finder:
        classes = byte_search.translate(data, _CLASSES) + b"?"
        places = sorted(place for opening in self._openings for place in _places_of(opening, classes))

        def find_phrase(start: int, end: int) -> int:
            for index in range(bisect_left(places, start), bisect_left(places, end)):
                if self._rest.match(data, places[index] + len(self.folded), end):
                    return places[index]
            return -1

        return find_phrase


def _first_letter(run: str) -> bytes:
    """Without its accent, and empty if it is not in ASCII."""
    return unicodedata.normalize("NFD", run)[:1].encode("ascii", "ignore")


def _places_of(needle: bytes, data: bytes) -> Iterator[int]:
    place = -1
    while (place := byte_search.find(data, needle, place + 1)) >= 0:
        yield place
