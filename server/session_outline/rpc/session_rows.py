"""The rows and the header of a session on show, kept up to date on its source's thread."""

import logging
import re
from typing import NamedTuple

from ..model.jobs import Job
from ..model.session import Outline
from ..render.text import TextRenderer
from ..sessions.catalogue import Listing
from ..sessions.following import FollowedSession
from ..sessions.open_session import OpenSession
from .protocol import Head, Origin, Row
from .rows import label, row, session_info

log = logging.getLogger(__name__)
_PULL_REQUEST = re.compile(r"https?://[\w.-]+(?::\d+)?/[\w./%~+-]{1,300}", re.ASCII)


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

    @property
    def session(self) -> OpenSession | None:
        return self._followed.session

    def update(self, listing: Listing) -> Job[Content]:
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


def _head(listing: Listing, outline: Outline) -> Head:
    turns = outline.turns
    head = Head(
        session=session_info(listing, outline.name),
        branches=list(map(label, outline.branches)),
        compactions=[turns[item.before].key if item.before < len(turns) else None for item in outline.compactions],
        skipped=sum(outline.problems.values()),
    )
    if outline.pull_request and _PULL_REQUEST.fullmatch(outline.pull_request):
        head["pullRequest"] = outline.pull_request
    if outline.forked_from:
        origin = listing.catalogue.contents.get(outline.forked_from)
        title = origin.summary.title if origin else outline.forked_from
        head["forkedFrom"] = Origin(id=outline.forked_from, title=label(title))
    return head
