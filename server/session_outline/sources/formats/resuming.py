"""Which ids may be passed to an agent's command."""

import re

_UUID = re.compile(r"[0-9A-Fa-f]{8}[0-9A-Fa-f-]{28}")


def is_resumable(session: str) -> bool:
    """An id comes from a file's name, and must not be read as an option."""
    return _UUID.fullmatch(session) is not None
