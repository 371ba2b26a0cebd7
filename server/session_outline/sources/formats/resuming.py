"""Which ids may be passed to an agent's command."""

from ...model.lazy import lazy_pattern

_UUID = lazy_pattern(r"[0-9A-Fa-f]{8}[0-9A-Fa-f-]{28}")


def is_resumable(session: str) -> bool:
    """An id comes from a file's name, and must not be read as an option."""
    return _UUID.fullmatch(session) is not None
