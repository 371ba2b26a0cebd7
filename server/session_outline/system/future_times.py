"""Times that a wrong clock recorded. Nothing in a file happened after the file was written."""

import time
from collections.abc import Callable, Hashable

from .files import Stamp

SLACK = 30.0
"""Seconds by which the clocks of a writer, a file system and this process may differ."""


class FutureTimes:
    """What stands in for each such time stays, so that later writes to its file do not make it new again."""

    def __init__(self) -> None:
        self._stand_ins: dict[Hashable, tuple[float, float]] = {}

    def believed(self, name: Hashable, recorded: float, stamp: Stamp, written: Callable[[], float]) -> float:
        """`name` says which time it is, and `written` gives its stand-in. A stamp with no inode sets no bound."""
        now = time.time()
        changed = max(stamp.modified_ns, stamp.changed_ns) / 1e9 if stamp.inode else now
        if recorded <= min(changed, now) + SLACK:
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
