"""`bytes.find` and `bytes.rfind`, many times faster where StringZilla is at hand."""

from typing import Protocol


class _Find(Protocol):
    def __call__(self, data: bytes, needle: bytes, start: int = ..., end: int = ..., /) -> int: ...


find: _Find
rfind: _Find
try:
    import stringzilla

    find, rfind = stringzilla.find, stringzilla.rfind
except ImportError:  # The VSIX has no build of it for this interpreter.
    find, rfind = bytes.find, bytes.rfind
