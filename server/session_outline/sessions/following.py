"""Following one session, for the sidebar and for `show --follow` alike."""

from typing import NamedTuple

from ..model.errors import ReplacedError
from ..model.jobs import Job
from ..model.session import ChangeCursor, Outline
from ..sources.interface import Entry
from .listing import Listing
from .open_session import OpenSession


class Update(NamedTuple):
    outline: Outline
    """A snapshot."""
    changed: list[int]
    """The indexes of the turns that are new or may have changed, in order. All others are as they were."""


class FollowedSession:
    """It stays with a session when that gets its first prompt, moves, or goes on in another file."""

    def __init__(self) -> None:
        self.session: OpenSession | None = None
        """None while the session has no file."""
        self._entry: Entry | None = None
        self._cursor = ChangeCursor()
        self._revisions: dict[str, int] = {}

    def update(self, listing: Listing) -> Job[Update]:
        """Read on. `listing` says where the session is now."""
        if listing.entry is not self._entry:
            self._entry = listing.entry
            self.session = listing.open() if listing.entry else None
            self._cursor, self._revisions = ChangeCursor(), {}
        if self.session is None:
            return Update(Outline(), [])
        outline = yield from self.session.read()
        self.session.side_files.check()
        first = self._cursor.first_changed(outline)
        earlier = sorted(index for index in self._changed_elsewhere(self.session) if index < first)
        self._cursor, self._revisions = ChangeCursor(outline), dict(self.session.side_files.revisions)
        return Update(outline.snapshot(), [*earlier, *range(first, len(outline.turns))])

    def revision(self, key: str) -> tuple[int, int]:
        """Changes when a turn's work may have, although the turn itself is the same. As of the last update."""
        return self.session.restarts if self.session else 0, self._revisions.get(key, 0)

    def _changed_elsewhere(self, session: OpenSession) -> list[int]:
        indexes = []
        for key, revision in session.side_files.revisions.items():
            if revision != self._revisions.get(key):
                try:
                    indexes.append(session.index_of(key))
                except ReplacedError:
                    continue
        return indexes
