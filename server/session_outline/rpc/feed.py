"""One view's session, as a snapshot and then numbered changes."""

import logging
import re
import time
from collections.abc import Callable, Iterator

from ..live.follower import Follower
from ..live.scanner import Scanner
from ..live.workers import Pulse
from ..model.errors import UnreadableError
from ..model.matcher import TurnFilter
from ..model.session import ChangeCursor, Outline
from ..render.text import TextRenderer
from ..sessions.catalogue import Listing
from ..sources.interface import Reader
from .protocol import Change, Empty, Head, Origin, Row
from .rows import label, lines, row, session_info

log = logging.getLogger(__name__)
_COOLDOWN = 0.008
_PROGRESS_AFTER = 0.15
_PULL_REQUEST = re.compile(r"https?://[\w.-]+(?::\d+)?/[\w./%~+-]{1,300}", re.ASCII)


class Followed:
    """What a feed holds of the session that it is on. It is touched only in the session's lane."""

    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self.reader: Reader | None = None
        self.filter = TurnFilter()
        self.rows: list[Row] = []
        self._cursor = ChangeCursor()
        self._problems: dict[str, int] = {}

    def read(self) -> Iterator[tuple[list[Row], Head] | None]:
        """Yields None after each slice, and at last all rows and what the header needs."""
        outline = Outline()
        if self.listing.entry:
            self.reader = self.reader or self.listing.shelf.reader(self.listing.entry)
            while self.reader.read():
                yield None
            outline = self.reader.outline
        first, renderer = self._cursor.first_changed(outline), TextRenderer()
        rows = self.rows[:first]
        for index, turn in enumerate(outline.turns[first:], 1):
            rows.append(row(turn, renderer))
            if index % 200 == 0:
                yield None
        self.rows = rows
        if (problems := outline.problems) != self._problems:
            self._problems = problems
            found = ", ".join(f"{count} {reason}" for reason, count in problems.items())
            log.warning("Lines skipped in %s: %s", self.listing.id, found or "none any more")
        yield rows, self._head(outline)

    def _head(self, outline: Outline) -> Head:
        head = Head(
            session=session_info(self.listing, outline.name),
            branches=list(map(label, outline.branches)),
            compactions=[compaction.before for compaction in outline.compactions],
            skipped=sum(self._problems.values()),
        )
        if outline.pull_request and _PULL_REQUEST.fullmatch(outline.pull_request):
            head["pullRequest"] = outline.pull_request
        if outline.forked_from:
            titles = (item.summary.title for item in self.listing.shelf.listings if item.id == outline.forked_from)
            head["forkedFrom"] = Origin(id=outline.forked_from, title=label(next(titles, outline.forked_from)))
        return head


class Feed:
    def __init__(self, view: str, session: str | None, follower: Follower, send: Callable[[Change], None]) -> None:
        """With no `session` it shows whichever the follower says. It reads ahead, and is silent until opened."""
        self.view, self.session, self.follower, self._send = view, session, follower, send
        self.followed: Followed | None = None
        self._number: int | None = None
        self._sent: tuple[list[Row], Head] = ([], Head())
        self._pulse = Pulse(self._update, _COOLDOWN)
        self._pulse.fire()

    def open(self) -> None:
        self._number = 0
        self._pulse.fire()

    def mute(self) -> None:
        self._number = None

    def close(self) -> None:
        self._pulse.close()
        self._leave()

    def stir(self, scanner: Scanner | None = None) -> None:
        if scanner is None or (self.followed and self.followed.listing.source is scanner.source):
            self._pulse.fire()

    @property
    def _wanted(self) -> str | None:
        return self.session or self.follower.shown

    async def _update(self) -> None:
        await self.follower.ready.wait()
        wanted = self._wanted
        listing = await self.follower.find(wanted) if wanted else None
        if listing is None:
            self._leave()
            return self._publish([], self._absent(wanted))
        followed, scanner = self._enter(listing), self.follower.scanners[listing.source]
        patience = time.monotonic() + _PROGRESS_AFTER
        try:
            async for done in scanner.lane.drive(followed.read()):
                if done:
                    self._publish(*done[0])
                elif self._wanted != wanted:
                    self._leave()
                    return self._pulse.fire()
                elif time.monotonic() > patience and followed.reader:
                    patience = time.monotonic() + _PROGRESS_AFTER
                    shown = self._sent[1].get("session")
                    rows, head = (
                        self._sent if shown and shown["id"] == wanted else ([], Head(session=session_info(listing)))
                    )
                    self._publish(rows, head | Head(progress=followed.reader.progress))
        except UnreadableError as error:
            self._publish([], Head(session=session_info(listing), trouble=lines([str(error)])[0]))
        return None

    def _enter(self, listing: Listing) -> Followed:
        known = self.followed.listing if self.followed else None
        if self.followed is None or known is None or known.id != listing.id or known.entry is not listing.entry:
            self._leave()
            self.followed = Followed(listing)
            if listing.entry:
                scanner = self.follower.scanners[listing.source]
                scanner.followed = [listing.entry, *scanner.followed]
                scanner.rescan()
        self.followed.listing = listing
        return self.followed

    def _leave(self) -> None:
        if self.followed and (entry := self.followed.listing.entry):
            scanner = self.follower.scanners[self.followed.listing.source]
            followed = list(scanner.followed)
            followed.remove(entry)
            scanner.followed = followed
        self.followed = None

    def _absent(self, wanted: str | None) -> Head:
        scanners = self.follower.scanners.values()
        troubles = lines([trouble for scanner in scanners for trouble in scanner.shelf.troubles])
        if not all(scanner.ready.is_set() for scanner in scanners):
            return Head(progress=0.0)
        if wanted:
            return Head(trouble="; ".join([f"session {label(wanted)} was deleted, moved or emptied", *troubles]))
        looked = [f"{scanner.source.label}: {place}" for scanner in scanners for place in scanner.source.looked[:1]]
        return Head(
            empty=Empty(folders=lines(self.follower.workspace.folders), looked=lines(looked), troubles=troubles)
        )

    def _publish(self, rows: list[Row], head: Head) -> None:
        follower = self.follower
        if self.session is None:
            head = head | Head(pinned=follower.pinned is not None)
            if follower.active and follower.active.listing.id != follower.shown:
                head["other"] = session_info(follower.active.listing)
        (old_rows, old_head), self._sent = self._sent, (rows, head)
        if self._number is None:
            return
        start = _shared(old_rows, rows) if self._number else 0
        if self._number == 0 or head != old_head or start < max(len(rows), len(old_rows)):
            self._send(Change(view=self.view, number=self._number, head=head, start=start, rows=rows[start:]))
            self._number += 1


def _shared(old: list[Row], new: list[Row]) -> int:
    """How many rows two lists begin with alike. Nearly always it is all but the last, which one comparison shows."""
    size = min(len(old), len(new))
    start = size - 1 if size and old[: size - 1] == new[: size - 1] else 0
    return next((index for index in range(start, size) if old[index] != new[index]), size)
