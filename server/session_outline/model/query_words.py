"""What bytes must have if a query is to match their text."""

import re
import unicodedata
from enum import Enum, auto

from . import byte_search
from .lazy import lazy_pattern
from .matcher import Matcher
from .sieve import Finder, Word

_MOST_WORDS = 3
_LONGEST_PHRASE = 5
_RUN = lazy_pattern(r"[^\W_]+")
_UNSURE = rb""""*`~\[\]&<\x1b\x80-\xff"""
"""A string ends there, or what follows may read otherwise on screen."""
_GAP = rb"(?:\\[nrtf]|[^a-z0-9%b])*" % _UNSURE
_MAYBE = rb"(?:[%b]|\\u|\Z)" % _UNSURE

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
            first = unicodedata.normalize("NFD", run)[:1].encode("ascii", "ignore")
            rest = _GAP + b"(?:%b(?:%b\\w*)?%b)" % (as_it_is, first, _MAYBE)
        self._rest = lazy_pattern(rest, re.IGNORECASE)

    def plain_finder(self, data: bytes) -> Finder:
        find_word = super().plain_finder(data)

        def find_phrase(start: int, end: int) -> int:
            while (found := find_word(start, end)) >= 0:
                start = found + len(self.folded)
                if self._rest.match(data, start, end):
                    break
            return found

        return find_phrase
