"""Times that a wrong clock recorded. Nothing in a file happened after the file was written."""

import time
from collections.abc import Callable, Hashable

from .files import Stamp

SLACK = 30.0
"""Seconds by which the clocks of a writer, a file system and this process may differ."""


def is_ahead(recorded: float, stamp: Stamp, now: float) -> bool:
    """A stamp with no inode is not a file's, and then only the present is a bound."""
    earliest = recorded - SLACK
    return earliest > now or (
        earliest * 1e9 > stamp.modified_ns and earliest * 1e9 > stamp.changed_ns and stamp.inode != 0
    )


class FutureTimes:
    """What stands in for each such time stays, so that later writes to its file do not make it new again."""

    def __init__(self) -> None:
        self._stand_ins: dict[Hashable, tuple[float, float]] = {}

    def believed(self, name: Hashable, recorded: float, stamp: Stamp, written: Callable[[], float]) -> float:
        """`name` says which time it is, and `written` gives its stand-in."""
        now = time.time()
        if not is_ahead(recorded, stamp, now):
            return recorded
        known = self._stand_ins.get(name)
        if known is None or known[0] != recorded:
            known = self._stand_ins[name] = recorded, min(written(), now)
        return known[1]


def written_at(stamp: Stamp | None) -> float:
    """A file's modification time can itself be set ahead, but the time of its last change cannot."""
    now = time.time()
    if stamp is None:
        return now
    modified = stamp.modified_ns / 1e9
    return modified if modified <= now + SLACK else stamp.changed_ns / 1e9
