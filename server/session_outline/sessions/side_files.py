"""Noticing that a turn's work has gone on outside its own lines, as in a subagent's transcript."""

import os

from ..system.files import Stamp, stamp_at

_MOST_TURNS = 32


class SideFiles:
    """The side files of the turns whose work has been loaded. Past a limit, those quiet for longest are let go."""

    def __init__(self) -> None:
        self.revisions: dict[str, int] = {}
        """By turn, how often its side files were found changed."""
        self._stamps: dict[str, dict[str, object]] = {}
        self._last_written: dict[str, int] = {}

    def watch(self, key: str, stamps: dict[str, object]) -> None:
        """`stamps` are by path, from just before the turn's work was read."""
        if not stamps:
            self._forget(key)
            return
        known = self._stamps.get(key, stamps)
        if any(stamps.get(path, stamp) != stamp for path, stamp in known.items()):
            # The job that came upon the change need not be the one that shows the turn.
            self._count_change(key)
        self._keep(key, stamps)
        if len(self._stamps) > _MOST_TURNS:
            self._forget(min(self._last_written, key=self._last_written.__getitem__))

    def check(self) -> None:
        """Bring `revisions` up to date."""
        for key, known in list(self._stamps.items()):
            stamps: dict[str, object] = {path: stamp_at(path) for path in known}
            if stamps != known:
                self._count_change(key)
                self._keep(key, stamps)

    def folders(self) -> list[str]:
        """Where a file event is a reason to check, the most likely first."""
        keys = sorted(self._stamps, key=self._last_written.__getitem__, reverse=True)
        return list(dict.fromkeys(os.path.dirname(path) for key in keys for path in self._stamps[key]))

    def _count_change(self, key: str) -> None:
        self.revisions[key] = self.revisions.get(key, 0) + 1

    def _keep(self, key: str, stamps: dict[str, object]) -> None:
        self._stamps[key] = stamps
        times = [stamp.modified_ns for stamp in stamps.values() if isinstance(stamp, Stamp)]
        self._last_written[key] = max(times, default=0)

    def _forget(self, key: str) -> None:
        self._stamps.pop(key, None)
        self._last_written.pop(key, None)
