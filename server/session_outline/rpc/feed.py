"""What one view shows, as a snapshot and then as numbered updates."""

import asyncio
import threading
from collections.abc import Callable
from functools import partial

from ..live.follower import Follower
from ..live.scanner import Scanner, Shown
from ..live.throttle import Throttle
from ..model.changes import FileChange
from ..model.errors import NoSuchSessionError, UnreadableError
from ..render.plain import clean
from ..sessions.ending import NEWEST
from ..sessions.listing import Listing
from ..sessions.open_session import OpenSession
from ..sessions.review import review_of
from ..sources.interface import Source
from .activity import load_activity
from .doing import Doings
from .file_views import change_count
from .late_value import LateValue
from .protocol import Activity, ChangeCount, Empty, Head, Row, RowsUpdate, SpendingInfo
from .row_updates import difference, index_of
from .rows import cleaned, label, session_info
from .session_rows import PAGE, Content, SessionRows, head_of_part
from .usage_views import SpendingView

_COOLDOWN = 0.008
_SHORT_COOLDOWN = 0.002
"""After an update that changed no row, such as the one that a scan causes soon after each append."""
_PROGRESS_EVERY = 0.15
_BETWEEN_PAGES = 0.002
_ACTIVITY_WAIT = 0.008
"""How long new rows wait for their activity. One that takes longer follows in an update of its own."""

_COUNT_AFTER = 0.2
"""A pause before changes are counted, so that the rows come first and a burst of edits costs one count."""
LARGEST_COUNTED = 100 << 20


class Feed:
    def __init__(
        self, view: str, session: str | None, follower: Follower, doings: Doings, send: Callable[[RowsUpdate], None]
    ) -> None:
        """With no `session` it shows whichever the follower says. It reads ahead, and is silent until opened."""
        self.view, self.session = view, session
        self._follower, self._doings, self._send = follower, doings, send
        self._serial: int | None = None
        self._sent_rows: list[Row] = []
        self._sent_head = Head()

        self._rows: SessionRows | None = None
        self._scanner: Scanner | None = None
        self._reading: asyncio.Future[Content] | None = None
        """None until the first update of the rows has begun."""
        self._progress_timer: asyncio.TimerHandle | None = None

        self._updates = Throttle(self._update, _COOLDOWN)
        self._activity: LateValue[Activity] = LateValue(self._updates.trigger)
        self._changes: LateValue[ChangeCount] = LateValue(self._updates.trigger)
        self._spending: LateValue[SpendingInfo] = LateValue(self._updates.trigger)
        self._spending_view: SpendingView | None = None
        self._updates.trigger()

    def open(self) -> None:
        self._serial = 0
        self._updates.trigger()

    def mute(self) -> None:
        self._serial = None

    def close(self) -> None:
        self._updates.close()
        self._leave()

    def wake(self, source: Source | None = None) -> None:
        """Look again, unless the reason is a file event in another source."""
        if self._rows and self._rows.id != self._wanted:
            self._leave()
        if source is None or (self._scanner and self._scanner.source is source):
            self._updates.trigger()

    @property
    def _wanted(self) -> str | None:
        return self.session or self._follower.shown

    async def _update(self) -> None:
        await self._follower.ready.wait()
        self._updates.cooldown = _SHORT_COOLDOWN
        wanted = self._wanted
        try:
            listing = await self._follower.find(wanted) if wanted else None
        except NoSuchSessionError:
            listing = None
        except UnreadableError as error:
            self._leave()
            return self._publish([], Head(trouble=clean(str(error))))
        if wanted != self._wanted:
            return None  # Another update is due.
        if listing is None:
            self._leave()
            return self._publish([], self._head_of_absence(wanted))
        if self.session:
            self.session = listing.id  # It may have been continued under another id.
        if listing.entry is None and listing.summary.title:
            self._leave()
            return self._publish([], Head(session=session_info(listing), trouble=_vanished(listing.summary.title)))
        try:
            return await self._show(listing)
        except UnreadableError as error:
            return self._publish([], Head(session=session_info(listing), trouble=clean(str(error))))

    async def _show(self, listing: Listing) -> None:
        scanner = self._follower.scanners[listing.source]
        if self._rows is None or self._rows.id != listing.id or self._scanner is not scanner:
            self._leave()
            self._rows, self._scanner = SessionRows(listing.id), scanner
        rows = self._rows
        content = await self._read_newest(rows, scanner, listing) or await self._read(rows, scanner, listing)
        if content is None:
            return
        head = content.head
        if listing.asks and (request := self._doings.text(listing)):
            head["session"]["waitingFor"] = request
        if rows.session and content.rows and self._serial is not None:
            if "expectedRows" not in head:
                head |= await self._count(rows.session, scanner, listing, content.rows)
                head |= await self._spending_of(rows.session, scanner, content.rows)
            head |= await self._activity_of(rows.session, scanner, listing, content.rows[-1])
        while self._rows is rows and (part := self._next_part(content.rows)):
            self._publish(part, head_of_part(head, part, len(content.rows)))
            await asyncio.sleep(_BETWEEN_PAGES)
        if self._rows is rows:
            scanner.set_shown(self.view, Shown(listing.entry, content.side_folders) if listing.entry else None)
            self._publish(content.rows, head)

    def _next_part(self, rows: list[Row]) -> list[Row] | None:
        """The last rows, if all of them would be too much for one message. Each part reaches a page further back."""
        if self._serial is None or len(rows) <= PAGE:
            return None
        known = index_of(rows, self._sent_rows[0]["key"]) if self._serial and self._sent_rows else None
        if known is None:
            return rows[-NEWEST:]
        return rows[known - PAGE :] if known > PAGE else None

    async def _read_newest(self, rows: SessionRows, scanner: Scanner, listing: Listing) -> Content | None:
        """While a large session is read for the first time, its last rows."""
        if listing.entry is None or (self._reading and self._reading.done()):
            return None
        content = await scanner.thread.run(rows.newest(listing), urgent=True)
        if content is None or self._rows is not rows:
            return None
        if self._reading is None:
            self._reading = scanner.thread.run(rows.update(listing))
            self._reading.add_done_callback(self._first_read_ended)
        if self._progress_timer:
            self._progress_timer.cancel()
        self._progress_timer = asyncio.get_running_loop().call_later(_PROGRESS_EVERY, self._updates.trigger)
        return content

    def _first_read_ended(self, reading: "asyncio.Future[Content]") -> None:
        if not reading.cancelled():
            reading.exception()  # The next read meets it again.
            self._updates.trigger()

    async def _read(self, rows: SessionRows, scanner: Scanner, listing: Listing) -> Content | None:
        """None if the view has left the session meanwhile."""
        if self._reading and not self._reading.done():
            await self._wait_for(self._reading, rows, listing)
        if self._rows is not rows:
            return None
        reading = self._reading = scanner.thread.run(rows.update(listing), urgent=True)
        await self._wait_for(reading, rows, listing)
        return None if reading.cancelled() else reading.result()

    async def _wait_for(self, reading: "asyncio.Future[Content]", rows: SessionRows, listing: Listing) -> None:
        while not await _is_done_within(reading, _PROGRESS_EVERY):
            progress = Head(progress=rows.session.progress if rows.session else 0.0)
            if "session" in self._sent_head and self._sent_head["session"]["id"] == listing.id:
                self._publish(self._sent_rows, self._sent_head | progress)
            else:
                self._publish([], Head(session=session_info(listing)) | progress)

    async def _count(self, session: OpenSession, scanner: Scanner, listing: Listing, rows: list[Row]) -> Head:
        if listing.stamp.size > LARGEST_COUNTED:
            return Head(uncounted=True)
        count = await self._changes.get(rows, partial(_count_changes, session, scanner))
        return Head(changes=count) if count and count["files"] else Head()

    async def _activity_of(self, session: OpenSession, scanner: Scanner, listing: Listing, last: Row) -> Head:
        if listing.status not in ("working", "waiting"):
            return Head()
        key = last["key"]
        activity = await self._activity.get(last, partial(_load_activity, session, scanner, key), _ACTIVITY_WAIT)
        return Head(activity=activity) if activity and activity["turn"] == key else Head()

    async def _spending_of(self, session: OpenSession, scanner: Scanner, rows: list[Row]) -> Head:
        if self._spending_view is None or self._spending_view.session is not session:
            self._spending_view = SpendingView(session)
        spending = await self._spending.get(rows, partial(_load_spending, self._spending_view, scanner))
        return Head(spending=spending) if spending else Head()

    def _leave(self) -> None:
        if self._reading:
            self._reading.cancel()
        if self._scanner:
            self._scanner.set_shown(self.view, None)
        self._rows = self._scanner = self._reading = None
        self._activity.forget()
        self._changes.forget()
        self._spending.forget()
        self._spending_view = None

    def _head_of_absence(self, wanted: str | None) -> Head:
        scanners = self._follower.scanners.values()
        troubles = cleaned(self._follower.troubles)
        if not all(scanner.ready.is_set() for scanner in scanners):
            return Head(progress=0.0)
        if wanted and self._follower.missing_stores:
            return Head(trouble="; ".join(troubles))
        if wanted:
            return Head(trouble="; ".join([_vanished(self._follower.titles.get(wanted) or wanted), *troubles]))
        looked = [f"{item.source.label}: {place}" for item in scanners for place in item.catalogue.contents.looked[:1]]
        folders = self._follower.workspace.folders
        return Head(empty=Empty(folders=cleaned(folders), looked=cleaned(looked), troubles=troubles))

    def _publish(self, rows: list[Row], head: Head) -> None:
        follower = self._follower
        if self.session is None:
            head = head | Head(pinned=follower.pinned is not None)
            if follower.active and follower.active.listing.id != follower.shown:
                head["other"] = session_info(follower.active.listing)
        if follower.missing_stores:
            head = head | Head(missingStores=cleaned(follower.missing_stores))
        old_rows, old_head = self._sent_rows, self._sent_head
        self._sent_rows, self._sent_head = rows, head
        if self._serial is None or (self._serial > 0 and head == old_head and rows == old_rows):
            return
        before, kept, changed, after = difference(old_rows if self._serial else [], rows)
        self._send(
            RowsUpdate(
                view=self.view, serial=self._serial, head=head, before=before, kept=kept, changed=changed, after=after
            )
        )
        self._serial += 1
        if changed or after:
            self._updates.cooldown = _COOLDOWN


def _vanished(name: str) -> str:
    return f"the transcript of “{label(name)}” was deleted, moved or emptied"


async def _load_activity(session: OpenSession, scanner: Scanner, key: str) -> Activity:
    return await scanner.thread.run(session.about_turn(key, partial(load_activity, key=key)), urgent=True)


async def _load_spending(view: SpendingView, scanner: Scanner) -> SpendingInfo:
    await asyncio.sleep(_COUNT_AFTER)
    return await scanner.thread.run(view.load())


async def _count_changes(session: OpenSession, scanner: Scanner) -> ChangeCount:
    await asyncio.sleep(_COUNT_AFTER)
    review = await scanner.thread.run(review_of(session))
    has_left = threading.Event()
    try:
        await asyncio.to_thread(_compare, review.edited, has_left)
    finally:
        has_left.set()
    return await asyncio.to_thread(lambda: change_count(review.files))


def _compare(changes: list[FileChange], has_left: threading.Event) -> None:
    """Each keeps its result. The work ends when the view leaves, so that it does not slow the next session."""
    for change in changes:
        for _ in change.prepare():
            if has_left.is_set():
                return
        if not change.is_undone:
            change_count([change])


async def _is_done_within(future: "asyncio.Future[Content]", seconds: float) -> bool:
    done, _ = await asyncio.wait([future], timeout=seconds)
    return bool(done)
