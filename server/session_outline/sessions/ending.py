"""Reading just enough of the end of a large session to fill a screen."""

from contextlib import suppress

from ..model.errors import UnreadableError
from ..model.jobs import Job
from ..sources.reader import Reader
from ..system.ending import NeedsWholeError

NEWEST = 40
"""Turns that fill a tall view."""
LARGE = 8 << 20
"""A smaller session is read whole in a few frames."""
_FIRST_SIZE = 256 << 10
_GROWTH = 4
_PATIENCE = 16 << 20
"""After reading so much, a few turns will do."""


def read_ending(whole: Reader, cwd: str | None) -> Job[Reader | None]:
    """None if the session is small, or if its end tells nothing for certain."""
    total, size = whole.size(), _FIRST_SIZE
    found = None
    while total > LARGE and size < total / 2:
        with suppress(NeedsWholeError, UnreadableError):
            ending = whole.ending(size, cwd)
            outline = yield from ending.read_to_end()
            certain = len(outline.turns) - ending.first_certain()
            found = ending if certain else None
            if certain >= NEWEST or (certain and size >= _PATIENCE):
                break
        size *= _GROWTH
    return found
