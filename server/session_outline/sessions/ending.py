"""Reading just enough of the end of a large session to fill a screen."""

from contextlib import suppress

from ..model.errors import UnreadableError
from ..model.jobs import Job
from ..sources.reader import Reader
from ..system.ending import NeedsWholeError

NEWEST = 40
"""Turns that fill a tall view."""
LARGE = 32 << 20
"""A smaller session is read whole in a few frames, unless it has very many turns."""
_MANY_TURNS = 2000
_SMALL = 2 << 20
_FIRST_SIZE = 256 << 10
_GROWTH = 4
_PATIENCE = 16 << 20
"""After reading so much, a few turns will do."""


def read_ending(whole: Reader, cwd: str | None) -> Job[Reader | None]:
    """None if the session is small, or if its end tells nothing for certain."""
    total, size = whole.size(), _FIRST_SIZE
    found = None
    while total > _SMALL and size < total / 2:
        with suppress(NeedsWholeError, UnreadableError):
            ending = whole.ending(size, cwd)
            outline = yield from ending.read_to_end()
            if total <= LARGE and len(outline.turns) * total / size < _MANY_TURNS:
                return None
            certain = len(outline.turns) - ending.first_certain()
            found = ending if certain else None
            if certain >= NEWEST or (certain and size >= _PATIENCE):
                break
        size *= _GROWTH
    return found
