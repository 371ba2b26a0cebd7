"""`bytes.find` and its kin, many times faster where StringZilla is at hand."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import repeat
from typing import Protocol


class _Find(Protocol):
    def __call__(self, data: bytes, needle: bytes, start: int = ..., end: int = ..., /) -> int: ...


find: _Find
rfind: _Find
count: _Find
_find_uncased: _Find | None
try:
    import stringzilla

    find, rfind, _find_uncased = stringzilla.find, stringzilla.rfind, stringzilla.utf8_uncased_search
    count = stringzilla.count
except ImportError:  # The VSIX has no build of it for this interpreter.
    find, rfind, _find_uncased = bytes.find, bytes.rfind, None
    count = bytes.count


def uncased_finder(data: bytes, needle: bytes) -> Callable[[int, int], int]:
    """Finds a needle in any case, between a start and an end. Unless `knows_unicode`, the needle must be ASCII."""
    if _find_uncased:
        return partial(_find_uncased, data, needle)
    return partial(data.lower().find, needle.lower())


def count_in_each(needle: bytes, texts: list[bytes]) -> Iterator[int]:
    if len(needle) > 1 or not knows_unicode():
        return map(count, texts, repeat(needle))
    # One letter is in so many places that it is quicker to make a 1 of each, and add them up.
    ones = bytes(byte in needle for byte in range(256))
    return map(stringzilla.bytesum, map(stringzilla.translate, texts, repeat(ones)))


def knows_unicode() -> bool:
    """Whether case is folded in full, as from ß to ss, and the functions below can be used."""
    return _find_uncased is not None


def translate(data: bytes, table: bytes) -> bytes:
    translated: bytes = stringzilla.translate(data, table)
    return translated


def find_decomposed(data: bytes, start: int, end: int) -> int:
    """The first character that may keep UTF-8 from being in NFC, or -1."""
    offset: int | None = stringzilla.utf8_find_denormalized(stringzilla.Str(data)[start:end], "NFC")
    return -1 if offset is None else start + offset
