"""The Sessions view: it is pushed whenever it changes, and costs nothing while it is hidden."""

import asyncio
import time
from collections.abc import Callable
from typing import NamedTuple

from ..live.all_projects import AllProjects
from ..live.follower import Follower
from ..live.throttle import Throttle
from ..model.errors import UnreadableError
from ..model.jobs import Job
from ..sessions.expiry import expires_soon, expiry_mark
from ..sessions.listing import Listing, merge, with_exact_title
from ..sessions.review import Review, review_of
from ..sources.interface import Source
from . import protocol as wire
from .board_rows import LABELS, grouped, line_counts, project_of, state_words
from .doing import Doings
from .feed import LARGEST_COUNTED
from .file_views import change_count
from .rows import cleaned, label

PAGE = 50
_COOLDOWN = 0.02
_COUNT_AFTER = 0.3
"""A pause before changes are counted, so that the outline comes first and a burst of edits costs one count."""
_COUNT_COOLDOWN = 1.0
_REWORD_EVERY = 20.0
"""Seconds after which words such as "4m ago" are looked at again."""


class _Closer(NamedTuple):
    """What takes a read of the whole session."""

    version: object
    title: str
    changes: wire.ChangeCount | None


class Board:
    def __init__(self, follower: Follower, doings: Doings, send: Callable[[wire.Board], None]) -> None:
        self.params: wire.BoardParams | None = None
        """None while the view is hidden."""
        self.names: dict[str, str] = {}
        """By folder of the workspace, what the editor calls it."""
        self._follower, self._doings, self._send = follower, doings, send
        self._wide: dict[Source, AllProjects] = {}
        self._in_sight: list[Listing] = []
        self._closer: dict[str, _Closer] = {}
        self._sent: wire.Board | None = None
        self._worded_at = 0.0
        self.updates = Throttle(self._update, _COOLDOWN)
        self._counts = Throttle(self._count, _COUNT_COOLDOWN)

    def open(self, params: wire.BoardParams | None) -> None:
        self.params, self._sent = params, None
        if params is None or not params["all"]:
            for wide in self._wide.values():
                wide.close()
            self._wide = {}
        elif not self._wide:
            scanners = self._follower.scanners
            self._wide = {source: AllProjects(scanner, self.updates.trigger) for source, scanner in scanners.items()}
        if params is None:
            self._in_sight = []
            self._doings.follow("board", [])
        self.updates.trigger()

    def close(self) -> None:
        self.open(None)
        self.updates.close()
        self._counts.close()

    def wake(self, source: Source | None) -> None:
        for of_source, wide in self._wide.items():
            if source in (None, of_source):
                wide.wake()
        if self.params and time.monotonic() > self._worded_at + _REWORD_EVERY:
            self.updates.trigger()

    async def _update(self) -> None:
        follower = self._follower
        await follower.ready.wait()
        if (params := self.params) is None:
            return
        self._worded_at, now = time.monotonic(), time.time()
        wide = [item.contents for item in self._wide.values() if item.contents]
        listings = (
            merge([*wide, *(item.contents for item in follower.scanners.values())]) if wide else follower.listings
        )
        groups = grouped(listings, now, params["utcOffset"] * 60)
        pages = {id: members[: PAGE * params["pages"].get(id, 1)] for id, members in groups.items()}
        self._in_sight = [listing for id, page in pages.items() if id not in params["closed"] for listing in page]
        self._doings.follow("board", self._in_sight)
        if any(map(self._is_uncounted, self._in_sight)):
            self._counts.trigger()
        is_scanning = not all(scanner.ready.is_set() for scanner in follower.scanners.values())
        board = wire.Board(
            groups=[self._group(id, members, pages[id], params, now) for id, members in groups.items() if members],
            troubles=cleaned(follower.missing_stores),
            loading=is_scanning or len(wide) < len(self._wide),
        )
        if board != self._sent:
            self._sent = board
            self._send(board)

    def _group(
        self, id: wire.GroupId, members: list[Listing], page: list[Listing], params: wire.BoardParams, now: float
    ) -> wire.BoardGroup:
        expiring = sum(expires_soon(listing, now) for listing in members)
        return wire.BoardGroup(
            id=id,
            label=LABELS[id],
            description=f"{len(members)} · {expiring} expiring" if expiring else str(len(members)),
            rows=[self._row(listing, params, now) for listing in page],
            more=len(members) - len(page),
        )

    def _row(self, listing: Listing, params: wire.BoardParams, now: float) -> wire.BoardRow:
        closer = self._closer.get(listing.id)
        is_current = closer is not None and closer.version == _version(listing)
        info = self._doings.info(listing, closer.title if closer and is_current else "")
        project = project_of(listing, self._follower.workspace, self.names, params["all"])
        expiry = expiry_mark(listing, now)
        state = state_words(listing, info, now, params["utcOffset"] * 60)
        words = [project and label(project), expiry, *state, line_counts(closer.changes if closer else None)]
        return wire.BoardRow(
            session=info,
            description=" · ".join(filter(None, words)),
            asks=listing.asks,
            expiring=expiry is not None,
            resumable=not listing.running and listing.entry is not None and bool(listing.source.resume(listing.id)),
        )

    def _is_uncounted(self, listing: Listing) -> bool:
        if listing.entry is None or listing.stamp.size > LARGEST_COUNTED:
            return False
        return listing.id not in self._closer or self._closer[listing.id].version != _version(listing)

    async def _count(self) -> None:
        await asyncio.sleep(_COUNT_AFTER)
        for listing in filter(self._is_uncounted, self._in_sight):
            if all(item.id != listing.id for item in self._in_sight):
                continue  # It has gone out of sight meanwhile.
            old = self._closer.get(listing.id, _Closer(None, "", None))
            self._closer[listing.id] = old._replace(version=_version(listing), title="")  # A failure is not repeated.
            try:
                title, review = await self._follower.scanners[listing.source].thread.run(_look_closer(listing))
            except UnreadableError:
                continue
            changes = await asyncio.to_thread(_count_lines, review)
            self._closer[listing.id] = _Closer(_version(listing), title, changes)
            if (title, changes) != (listing.summary.title, old.changes):
                self.updates.trigger()


def _version(listing: Listing) -> object:
    """A subagent's edits leave the transcript as it is, and are counted when the status changes."""
    return listing.stamp, listing.status, listing.summary.title


def _look_closer(listing: Listing) -> Job[tuple[str, Review]]:
    titled = yield from with_exact_title(listing)
    return titled.summary.title, (yield from review_of(listing.open(keep=listing.running)))


def _count_lines(review: Review) -> wire.ChangeCount:
    return change_count(review.files)
