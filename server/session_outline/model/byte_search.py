"""`bytes.find` and `bytes.rfind`, many times faster where StringZilla is at hand."""

from collections.abc import Callable
from functools import partial
from typing import Protocol


class _Find(Protocol):
    def __call__(self, data: bytes, needle: bytes, start: int = ..., end: int = ..., /) -> int: ...


find: _Find
rfind: _Find
_find_uncased: _Find | None
try:
    import stringzilla

    find, rfind, _find_uncased = stringzilla.find, stringzilla.rfind, stringzilla.utf8_uncased_search
except ImportError:  # The VSIX has no build of it for this interpreter.
    find, rfind, _find_uncased = bytes.find, bytes.rfind, None


def uncased_finder(data: bytes, needle: bytes) -> Callable[[int, int], int]:
    """Finds an ASCII needle in any case, between a start and an end."""
    if _find_uncased:
        return partial(_find_uncased, data, needle)
    return partial(data.lower().find, needle.lower())
