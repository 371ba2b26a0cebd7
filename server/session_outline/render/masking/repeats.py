"""Finding the secrets of one text in others, where nothing around them says what they are."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from urllib.parse import quote, quote_plus, unquote

from .addresses import email_addresses
from .cues import Scan, Span, compiled
from .markup import shown_forms
from .randomness import SAMPLE, is_random
from .values import Value, is_secret

_SHORTEST = 7
_UNMISTAKABLE = 12
"""A shorter value may be part of a hash or of a name by chance."""
_PIECE = 128
"""A longer value is found piece by piece. That bounds the work at one position, and finds a value that is cut short."""
_WINDOW = 100_000
_WORD_START = r"(?<![A-Za-z\d])|(?<=\\[nrt])|(?<=%[\dA-Fa-f]{2})|(?<=\s-[A-Za-z])"


class Repeats:
    """The distinctive ones among some masked values. A search takes no longer for there being many."""

    def __init__(self, values: Iterable[str]) -> None:
        lines = {line.strip() for value in values for line in value.split("\n")}
        forms = {form for line in lines if not _is_address(line) for form in _forms(line)}
        self._pieces = {piece for form in forms if len(form) >= _SHORTEST for piece in _pieces(form)}
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for piece in self._pieces:
            self._lengths[piece[:_SHORTEST]].add(len(piece))
        self._starts = re.compile(_any_of(sorted(self._lengths)))

    def __bool__(self) -> bool:
        return bool(self._pieces)

    def spans(self, text: str) -> list[Span]:
        """In the text as it is written, and as Markdown would show it. They may overlap."""
        if not self:
            return []
        spans = list(self._as_written(text))
        for shown in shown_forms(text):
            spans += map(shown.source_span, self._as_written(shown.text))
        return spans

    def _as_written(self, text: str) -> Iterator[Span]:
        for window in range(0, len(text), _WINDOW):  # No other thread runs during a search.
            at = window
            while start := self._starts.search(text, at, window + _WINDOW + _SHORTEST - 1):
                at = start.start()
                for length in self._lengths[start[0]]:
                    end = at + length
                    is_there = end <= len(text) and text[at:end] in self._pieces
                    if is_there and (length >= _UNMISTAKABLE or _stands_alone(text, at, end)):
                        yield at, end
                at += 1


def is_distinctive(value: str) -> bool:
    """Whether it is unlike the words, names and numbers that a text may hold for other reasons."""
    if len(value) < _SHORTEST:
        return False
    if not any(map(str.isalpha, value)):
        return value.isdigit() and len(value) >= _UNMISTAKABLE
    if is_random(value) or compiled(r"\w{7,}[!#$%^&*]+$").match(value):
        return True
    return is_secret(Value(value[:SAMPLE], 0, "", ""), "password", "prose")


def _is_address(value: str) -> bool:
    """Its form gives it away wherever it stands."""
    return "@" in value and (0, len(value)) in email_addresses(Scan(value))


def _forms(value: str) -> Iterator[str]:
    """The value may have been found escaped, and may be repeated with other escapes."""
    unescaped = {value, unquote(value), compiled(r"\\(\W)").sub(r"\1", value)}
    unescaped.update(shown.text for shown in shown_forms(value))
    for plain in filter(is_distinctive, unescaped):
        yield plain
        yield html.escape(plain)
        yield json.dumps(plain)[1:-1]
        yield plain.replace("'", "''")
        yield plain.replace("'", "'\\''")
        raw = plain.encode(errors="replace")
        for encoded in (quote(raw), quote(raw, safe=""), quote(raw, safe="!*'()"), quote_plus(raw)):
            yield encoded
            yield compiled("%..").sub(lambda escape: escape[0].lower(), encoded)


def _pieces(form: str) -> list[str]:
    return [form[at : at + _PIECE] for at in range(0, len(form) - _PIECE, _PIECE)] + [form[-_PIECE:]]


def _any_of(words: list[str]) -> str:
    """A pattern for sorted words of one length. It branches by letter, where a plain list would try every word."""
    if len(words) <= 1:
        return re.escape("".join(words))
    branches = [
        re.escape(letter) + _any_of([word[1:] for word in group])
        for letter, group in groupby(words, key=lambda word: word[0])
    ]
    return f"(?:{'|'.join(branches)})"


def _stands_alone(text: str, start: int, end: int) -> bool:
    return bool(compiled(_WORD_START).match(text, start)) and not compiled(r"[A-Za-z\d]").match(text, end)
