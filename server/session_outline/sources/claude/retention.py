"""For how long Claude Code keeps a transcript after its last write."""

import os

from ...model.errors import UnreadableError
from ...model.records import count, decode
from ...system.files import Stamp, read_small, stamp_at
from ..interface import Retention

_USUAL_DAYS = 30


class RetentionSetting:
    def __init__(self, store: str) -> None:
        self.path = os.path.join(store, "settings.json")
        self._stamp: Stamp | None = None
        self._days = _USUAL_DAYS

    def read(self) -> Retention:
        if (stamp := stamp_at(self.path)) != self._stamp:
            self._stamp, self._days = stamp, self._read_days() or _USUAL_DAYS
        period = "1 day" if self._days == 1 else f"{self._days} days"
        advice = (
            f"Claude Code deletes a session {period} after its last write. "
            f'To keep them longer, set "cleanupPeriodDays": {max(3650, 10 * self._days)} in {self.path}.'
        )
        return Retention(self._days, advice)

    def _read_days(self) -> int:
        """The file is often a link into the user's dotfiles. Nothing but this number is taken from it."""
        try:
            settings = decode(read_small(self.path, 1 << 20)) or {}
        except UnreadableError:
            return 0
        return count(settings.get("cleanupPeriodDays"))
