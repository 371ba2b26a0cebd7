"""What one view shows, as a snapshot and then as numbered updates."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from ..live.follower import Follower
from ..live.scanner import Scanner, Shown
from ..live.throttle import Throttle
from ..model.errors import NoSuchSessionError, UnreadableError
from ..render.plain import clean
from ..sessions.catalogue import Listing
from ..sources.interface import Source
from .activity import load_activity
from .protocol import Activity, Empty, Head, Row, RowsUpdate
from .row_updates import difference
from .rows import cleaned, label, session_info
from .session_rows import Content, SessionRows

_COOLDOWN = 0.008
_PROGRESS_EVERY = 0.15
_ACTIVITY_WAIT = 0.008
"""How long new rows wait for their activity. One that takes longer follows in an update of its own."""


class Feed:
    def __init__(self, view: str, session: str | None, follower: Follower, send: Callable[[RowsUpdate], None]) -> None:
        """With no `session` it shows whichever the follower says. It reads ahead, and is silent until opened."""
        self.view, self.session = view, session
        self._follower, self._send = follower, send
        self._serial: int | None = None
        self._sent_rows: list[Row] = []
        self._sent_head = Head()

        self._rows: SessionRows | None = None
        self._scanner: Scanner | None = None
        self._reading: asyncio.Future[Content] | None = None
        self._activity: Activity | None = None
        self._activity_row: Row | None = None
        """The row for which the activity was last asked."""
        self._loading_activity: asyncio.Future[Activity] | None = None

        self._updates = Throttle(self._update, _COOLDOWN)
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
        content = await self._read(rows, scanner, listing)
        if content is None:
            return
        head = content.head
        if listing.status in ("working", "waiting") and content.rows and self._serial is not None:
            await self._refresh_activity(rows, scanner, content.rows[-1])
            if self._activity and self._activity["turn"] == content.rows[-1]["key"]:
                head["activity"] = self._activity
        if self._rows is rows:
            scanner.set_shown(self.view, Shown(listing.entry, content.side_folders) if listing.entry else None)
            self._publish(content.rows, head)

    async def _read(self, rows: SessionRows, scanner: Scanner, listing: Listing) -> Content | None:
        """None if the view has left the session meanwhile."""
        reading = self._reading = scanner.thread.run(rows.update(listing), urgent=True)
        while not await _is_done_within(reading, _PROGRESS_EVERY):
            progress = Head(progress=rows.session.progress if rows.session else 0.0)
            if "session" in self._sent_head and self._sent_head["session"]["id"] == listing.id:
                self._publish(self._sent_rows, self._sent_head | progress)
            else:
                self._publish([], Head(session=session_info(listing)) | progress)
        return None if reading.cancelled() else reading.result()

    async def _refresh_activity(self, rows: SessionRows, scanner: Scanner, last: Row) -> None:
        self._take_activity()
        if self._loading_activity or last == self._activity_row or rows.session is None:
            return
        self._activity_row = last
        loading = self._loading_activity = scanner.thread.run(load_activity(rows.session, last["key"]), urgent=True)
        # Also after a quick load, which may have come upon a subagent whose folder is not watched yet.
        loading.add_done_callback(lambda _: self._updates.trigger())
        await _is_done_within(loading, _ACTIVITY_WAIT)
        self._take_activity()

    def _take_activity(self) -> None:
        loading = self._loading_activity
        if loading and loading.done():
            self._loading_activity = None
            with suppress(UnreadableError):  # The next read of the rows says what is wrong.
                self._activity = loading.result()

    def _leave(self) -> None:
        for job in (self._reading, self._loading_activity):
            if job:
                job.cancel()
        if self._scanner:
            self._scanner.set_shown(self.view, None)
        self._rows = self._scanner = self._reading = None
        self._activity = self._activity_row = self._loading_activity = None

    def _head_of_absence(self, wanted: str | None) -> Head:
        scanners = self._follower.scanners.values()
        troubles = cleaned(self._follower.troubles)
        if not all(scanner.ready.is_set() for scanner in scanners):
            return Head(progress=0.0)
        if wanted:
            return Head(trouble="; ".join([f"session {label(wanted)} was deleted, moved or emptied", *troubles]))
        looked = [f"{item.source.label}: {place}" for item in scanners for place in item.catalogue.contents.looked[:1]]
        folders = self._follower.workspace.folders
        return Head(empty=Empty(folders=cleaned(folders), looked=cleaned(looked), troubles=troubles))

    def _publish(self, rows: list[Row], head: Head) -> None:
        follower = self._follower
        if self.session is None:
            head = head | Head(pinned=follower.pinned is not None)
            if follower.active and follower.active.listing.id != follower.shown:
                head["other"] = session_info(follower.active.listing)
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


async def _is_done_within(future: "asyncio.Future[Content] | asyncio.Future[Activity]", seconds: float) -> bool:
    done, _ = await asyncio.wait([future], timeout=seconds)
    return bool(done)
