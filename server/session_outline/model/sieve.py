"""Testing bytes for a word without parsing them. The answer is "no" or "maybe".

The bytes are lines of JSON or of plain text. A word on screen is nearly always there as it is, in some case. Otherwise
something stands in it: an escape of JSON's, a terminal's code, a mark of markdown or an accent of its own. Each of
those leaves a sign that is quick to find, and only the text around a sign is cleaned and tested again.
"""

import json
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from string import ascii_letters, digits

from . import byte_search
from .byte_search import find, uncased_finder
from .lazy import lazy_pattern
from .matcher import Span
from .screen_text import without_escapes

FOLDED_TO_ASCII = "ßİŉſǰẖẗẘẙẚẞ\N{KELVIN SIGN}ﬀﬁﬂﬃﬄﬅﬆ"
"""All other characters whose folded form has an ASCII letter."""

_DEEPEST_JSON = 4
"""Strings hold JSON, whose strings hold JSON again."""
_LINK_END = lazy_pattern(rb"\]\([^()\s]*\)")
_ENTITY = lazy_pattern(r"&#?\w{2,8};")
_NOT_AN_ESCAPE = lazy_pattern(rb"\\(?![bfnrt/]|u[0-9a-fA-F]{4})")
_MARKS = b"*`~[]"
_ESC = b"\x1b"
_SPLIT, _SPELLED = (b"a*a", b"a**a", b"a***"), (b"&a", b"&b")
"""The signs of marks inside a word, and of an entity, in the classes of `_classes_for`."""

Finder = Callable[[int, int], int]


class Word:
    def __init__(self, folded: str, whole: bool = False) -> None:
        """If it must be `whole`, the start of a longer word may be ruled out too."""
        self.folded, self._needle = folded, folded.encode()
        self._decomposed = unicodedata.normalize("NFD", folded)
        self._is_ascii = folded.isascii()
        self._is_whole = whole and self._is_ascii
        others = [other.encode() for other in FOLDED_TO_ASCII if not set(other.casefold()).isdisjoint(folded)]
        self._line_signs = [b"\\u", *others] if self._is_whole else [b"\\u"]
        self._word_signs = _SPLIT if self._is_ascii else (*_SPLIT, *_SPELLED)
        self._classes = _classes_for(self._decomposed, b"".join(others) if self._is_ascii else bytes(range(128, 256)))

    def lines_in(self, data: bytes, end: int) -> Iterator[Span]:
        """The lines before `end` that may have it. They come in no order, and one may come twice."""
        yield from lines_found(data, end, self.plain_finder(data))
        yield from self._lines_that_spell_it_otherwise(data, end)

    def parts_in(self, data: bytes, ends: Sequence[int]) -> set[int]:
        """The indexes of the parts that may have it. Each is whole lines, and `ends` says where it ends."""
        found = {bisect_right(ends, start) for start, _ in self._lines_that_spell_it_otherwise(data, len(data))}
        find_plain, start = self.plain_finder(data), 0
        while start < len(data) and (at := find_plain(start, len(data))) >= 0:
            index = bisect_right(ends, at)
            found.add(index)
            start = ends[index]
        return found

    def _lines_that_spell_it_otherwise(self, data: bytes, end: int) -> Iterator[Span]:
        signs: list[Finder] = [partial(data.find, _ESC), *(partial(find, data, sign) for sign in self._line_signs)]
        if not self._is_ascii:
            signs.append(partial(byte_search.find_decomposed, data))
        for find_sign in signs:
            for start, stop in lines_found(data, end, find_sign):
                if self._is_behind_escapes(data[start:stop]):
                    yield start, stop
        yield from self._lines_where_marks_split_it(data, end)

    def plain_finder(self, data: bytes) -> Finder:
        """Finds it where nothing stands in it."""
        if not self._is_whole:
            return uncased_finder(data, self._needle)
        spaced = byte_search.translate(data, _SPACED) + b" "
        return lambda start, end: find(spaced, self._needle + b" ", start, end + 1)

    def _lines_where_marks_split_it(self, data: bytes, end: int) -> Iterator[Span]:
        classes = byte_search.translate(data, self._classes)
        spans = [span for sign in self._word_signs for span in _words_around(classes, sign, end)]
        pieces = [data[start:stop] for start, stop in spans]
        if pieces and self._is_behind_marks(b"\n".join(pieces)):
            line_end = 0
            for (_, stop), piece in sorted(zip(spans, pieces, strict=True), key=lambda pair: pair[0][1]):
                if stop > line_end and self._is_behind_marks(piece):
                    line_start, line_end = _line_at(data, stop - 1, end)
                    yield line_start, line_end

    def _is_behind_escapes(self, line: bytes) -> bool:
        for _ in range(_DEEPEST_JSON):
            if self._is_behind_marks(line):
                return True
            if _ESC in line and self._is_behind_marks(without_escapes(line.decode(errors="replace")).encode()):
                return True
            if find(line, b"\\u") < 0:
                return False
            line = _unescaped(line)
        return True

    def _is_behind_marks(self, text: bytes) -> bool:
        """What looks like a link's address may be on screen, so the text is tested with it and without."""
        forms = [text, _LINK_END.sub(b"", text)] if find(text, b"](") >= 0 else [text]
        return any(self._is_spelled_in(form.translate(None, _MARKS + b"_")) for form in forms)

    def _is_spelled_in(self, text: bytes) -> bool:
        if uncased_finder(text, self._needle)(0, len(text)) >= 0:
            return True
        if self._is_ascii or (b"&" not in text and byte_search.find_decomposed(text, 0, len(text)) < 0):
            return False
        from html import unescape  # Its table of names is slow to import.

        written = text.decode(errors="replace")
        spelled = _ENTITY.sub(lambda entity: unescape(entity[0]), written)
        return any(map(self._is_in_any_form, {written, spelled}))

    def _is_in_any_form(self, text: str) -> bool:
        """With a mark gone that is on screen, an accent can join a letter that it did not belong to."""
        folded = unicodedata.normalize("NFC", text).casefold()
        return self.folded in folded or self._decomposed in unicodedata.normalize("NFD", folded)


def lines_found(data: bytes, end: int, finder: Finder) -> Iterator[Span]:
    """The lines in which something is found, in order."""
    stop = 0
    while stop < end and (found := finder(stop, end)) >= 0:
        start, stop = _line_at(data, found, end)
        yield start, stop


def _line_at(data: bytes, at: int, end: int) -> Span:
    return data.rfind(b"\n", 0, at) + 1, data.find(b"\n", at, end) + 1 or end


def _words_around(classes: bytes, sign: bytes, end: int) -> Iterator[Span]:
    """From space to space."""
    stop = 0
    while (found := find(classes, sign, stop, end)) >= 0:
        start, stop = classes.rfind(b" ", stop, found) + 1 or stop, classes.find(b" ", found, end) + 1 or end
        yield start, stop


def _classes_for(word: str, beyond_ascii: bytes) -> bytes:
    """A table that makes "a" of each byte that may be in the word's letters, "b" of other letters, and "*" of marks.

    An underscore is a mark only beside another, and a parenthesis only after a link's label. Both count as "a".
    """
    letters = word.encode()
    return table_of(
        (b"b", f"#{ascii_letters}".encode()),
        (b"a", b"_(" + letters + letters.upper() + beyond_ascii),
        (b"*", _MARKS),
        (b"&", b"&"),
        (b" ", b" \n"),
        rest=b".",
    )


def _unescaped(line: bytes) -> bytes:
    """The line read as one string of JSON, which works on a damaged line too. Its quotes become spaces."""
    body = _NOT_AN_ESCAPE.sub(b" ", line.replace(b"\\\\", b"\\u005c").replace(b'"', b" "))
    text: str = json.loads(f'"{body.decode(errors="replace")}"', strict=False)
    return text.encode(errors="replace")


def table_of(*classes: tuple[bytes, bytes], rest: bytes) -> bytes:
    """For `translate`: each class is the byte that stands for it, and its members. A later one wins."""
    table = bytearray(rest * 256)
    for name, members in classes:
        for member in members:
            table[member] = name[0]
    return bytes(table)


LOWER_CASE = tuple((byte.lower().encode(), byte.encode()) for byte in ascii_letters + digits)
_SPACED = table_of(*LOWER_CASE, rest=b" ")
