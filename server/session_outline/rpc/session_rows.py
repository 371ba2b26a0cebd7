"""The rows and the header of a session on show, kept up to date on its source's thread."""

import logging
import re
from itertools import dropwhile
from typing import NamedTuple

from ..model.jobs import Job
from ..model.session import Outline, Turn
from ..render.text import TextRenderer
from ..sessions.ending import NEWEST
from ..sessions.following import FollowedSession
from ..sessions.listing import Listing
from ..sessions.open_session import OpenSession
from .protocol import Head, Origin, Row
from .rows import label, row, session_info

log = logging.getLogger(__name__)
_PULL_REQUEST = re.compile(r"https?://[\w.-]+(?::\d+)?/[\w./%~+-]{1,300}", re.ASCII)
_EARLY = "early"
"""In the revision of one of the newest rows, so that the page asks again once the whole session can answer."""
PAGE = 500
"""So many rows are made, or sent, in a moment."""


class Content(NamedTuple):
    rows: list[Row]
    head: Head
    side_folders: list[str]
    """Where its subagents write."""


class SessionRows:
    """One update runs at a time. After one that was dropped half-way, this object is not used again."""

    def __init__(self, id: str) -> None:
        self.id = id
        self._followed = FollowedSession()
        self._rows: list[Row] = []
        self._skipped = ""
        self._first_of_newest: str | None = None
        self._opened: OpenSession | None = None
        """Only until the first update begins."""

    @property
    def session(self) -> OpenSession | None:
        return self._followed.session or self._opened

    def newest(self, listing: Listing) -> Job[Content | None]:
        """The last rows, to show until the first update is done. It may run meanwhile. None if there is no need."""
        session = self.session or listing.open()
        if self.session is None:
            self._opened = session
        found = yield from session.newest(listing.summary.cwd)
        if found is None or (found.is_whole and found.expected <= PAGE):
            return None
        outline = found.outline
        turns = list(dropwhile(lambda turn: turn.rewound, self._shown_of(outline.turns[found.first :])))
        if not turns:
            return None
        self._first_of_newest = turns[0].key
        renderer = TextRenderer()
        rows = [row(turn, _EARLY, renderer) for turn in turns]
        head = Head(
            session=session_info(listing),
            branches=list(map(label, outline.branches)),
            compactions=_compactions(outline),
        )
        return Content(rows, head_of_part(head, rows, found.expected) | Head(progress=session.progress), [])

    def _shown_of(self, turns: list[Turn]) -> list[Turn]:
        """A row that has been shown stays, as more are appended."""
        for index in reversed(range(len(turns))):
            if turns[index].key == self._first_of_newest:
                return turns[index:]
        return turns[-NEWEST:]

    def update(self, listing: Listing) -> Job[Content]:
        self._opened = None
        outline, changed = yield from self._followed.update(listing)
        rows, renderer = self._rows[: len(outline.turns)], TextRenderer()
        for index in changed:
            turn = outline.turns[index]
            made = row(turn, self._followed.revision(turn.key), renderer)
            if index < len(rows):
                rows[index] = made
            else:
                rows.append(made)
            yield
        self._rows = rows
        if self.session and self.session.skipped != self._skipped:
            self._skipped = self.session.skipped
            log.warning("Lines skipped in %s: %s", listing.id, self._skipped or "none any more")
        return Content(rows, _head(listing, outline), self.session.side_files.folders() if self.session else [])


def head_of_part(head: Head, rows: list[Row], expected: int) -> Head:
    """The header to go with only the last rows."""
    keys = {None, *(row["key"] for row in rows)} if head.get("compactions") else set()
    compactions = [key for key in head.get("compactions", ()) if key in keys]
    return Head(progress=1.0) | head | Head(compactions=compactions, expectedRows=expected)


def _compactions(outline: Outline) -> list[str | None]:
    turns = outline.turns
    return [turns[item.before].key if item.before < len(turns) else None for item in outline.compactions]


def _head(listing: Listing, outline: Outline) -> Head:
    head = Head(
        session=session_info(listing, outline.name),
        branches=list(map(label, outline.branches)),
        compactions=_compactions(outline),
        skipped=sum(outline.problems.values()),
    )
    if outline.pull_request and _PULL_REQUEST.fullmatch(outline.pull_request):
        head["pullRequest"] = outline.pull_request
    if outline.forked_from:
        origin = listing.catalogue.contents.get(outline.forked_from)
        title = origin.summary.title if origin else outline.forked_from
        head["forkedFrom"] = Origin(id=outline.forked_from, title=label(title))
    return head
