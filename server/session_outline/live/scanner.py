"""Keeps one source's catalogue fresh, by file events and by polling."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from ..model.jobs import Job, in_one_slice
from ..sessions.blame import Blame
from ..sessions.catalogue import SourceCatalogue
from ..sessions.listing import Contents
from ..sessions.search_texts import SearchTexts
from ..sources.interface import Entry, Source
from ..system.files import stamp_at
from ..system.overflow_watch import OverflowWatcher
from ..system.watch import MAX_WATCHES, open_watcher
from ..system.workspace import Workspace
from .job_thread import JobThread
from .quick_look import QuickLook
from .throttle import Throttle

log = logging.getLogger(__name__)
_COOLDOWN = 0.05
_STATUS_COOLDOWN = 0.02
_HEAD_START = 0.06
"""The most by which a costly scan waits, so that a change of status is shown first."""
_IDLE_SHARE = 0.0008
"""The share of a core that full scans may take while nothing is known to have changed."""
_LONGEST_WAIT = 60.0
_RECENT_ENTRIES = 64
_FIRST_FOLDERS = 3
"""How many of a source's own folders come before those of subagents, when there are too many to watch."""
_SIDE_FOLDERS = 3
_MOST_POLLED = 200
_AFTER_A_SEARCH = 0.5


class Shown(NamedTuple):
    """A session that a view shows, and whose files are therefore watched first."""

    entry: Entry
    side_folders: list[str]


class Scanner:
    """Its methods are for the event loop. Those that are jobs, and the state that they keep, are for its thread."""

    def __init__(
        self,
        source: Source,
        workspace: Workspace,
        on_scanned: Callable[["Scanner"], None],
        on_file_event: Callable[[Source], None],
    ) -> None:
        """`on_scanned` is called when the listings have changed."""
        self.source, self.thread = source, JobThread(source.agent)
        self.catalogue = SourceCatalogue(source, workspace)
        self.all_projects = self.catalogue.for_all_projects()
        self.blame = Blame(self.catalogue)
        self.search_texts = SearchTexts(self._plan_keeping_texts)
        self.contents = Contents()
        """Its statuses may be newer than those of the catalogue, whose scans can be far apart."""
        self.ready = asyncio.Event()
        self._on_scanned, self._on_file_event = on_scanned, on_file_event
        self._workspace = workspace
        self._shown: dict[str, Shown] = {}
        self._full_scan_due = 0.0
        self._head_start = 0.0
        self._loop = asyncio.get_running_loop()

        self._quick_look = QuickLook(self._pass_event_to_loop)
        self._watcher = open_watcher(self._quick_look.pass_on_event, source.stores())
        self._overflow = OverflowWatcher(self._pass_event_to_loop)
        self._all_folders: tuple[object, list[str]] = None, []
        self._polled_paths: list[str] = []
        self._last_fingerprint: object = None

        self._scans = Throttle(self._scan, _COOLDOWN)
        self._polls = Throttle(self._poll, 0.0)
        self._status_checks = Throttle(self._check_statuses, _STATUS_COOLDOWN)
        self._text_keeping = Throttle(self._keep_texts, 0.0)
        self._passed_over_at = 0.0
        self._scans.trigger()

    def close(self) -> None:
        self._text_keeping.close()
        self._scans.close()
        self._polls.close()
        self._quick_look.close()
        self._status_checks.close()
        self.thread.submit(in_one_slice(self._overflow.close))
        self.thread.submit(in_one_slice(self._watcher.close))
        self.thread.close()

    def set_workspace(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._scans.trigger()

    def set_shown(self, view: str, shown: Shown | None) -> None:
        if shown is None:
            self._shown.pop(view, None)
        elif shown != self._shown.get(view):
            self._shown[view] = shown
            self._scans.trigger()

    def poll(self) -> None:
        """Events can be late or missing. Look at what is likely to change every time, and at everything when due."""
        if time.monotonic() >= self._full_scan_due:
            self._scans.trigger()
        else:
            self._polls.trigger()

    async def _poll(self) -> None:
        if await self.thread.run(in_one_slice(lambda: self._fingerprint() != self._last_fingerprint)):
            self._status_checks.trigger()
            self._scans.trigger()

    async def _check_statuses(self) -> None:
        if self.ready.is_set():
            self._report(await self.thread.run(in_one_slice(self.catalogue.with_fresh_statuses), urgent=True))

    def _pass_event_to_loop(self) -> None:
        with suppress(RuntimeError):  # The loop has closed. An exception here would end the observer.
            self._loop.call_soon_threadsafe(self._take_event)

    def _plan_keeping_texts(self) -> None:
        """It is called on the thread, by a search that is under way."""
        self._passed_over_at = time.monotonic()
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._text_keeping.trigger)

    async def _keep_texts(self) -> None:
        while (wait := self._passed_over_at + _AFTER_A_SEARCH - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        await self.thread.run(self.search_texts.catch_up())

    def _take_event(self) -> None:
        self._on_file_event(self.source)
        self._status_checks.trigger()
        self._scans.trigger()

    async def _scan(self) -> None:
        await asyncio.sleep(self._head_start)
        contents, cost = await self.thread.run(self._refresh(self._workspace, list(self._shown.values())))
        # The first scan also summarises every session, so it says nothing of what later ones cost.
        if self.ready.is_set():
            self._full_scan_due = time.monotonic() + min(cost / _IDLE_SHARE, _LONGEST_WAIT)
            self._head_start = min(2 * cost, _HEAD_START)
            self._scans.cooldown = max(_COOLDOWN, min(10 * cost, 1.0))
        self._report(contents)

    def _report(self, contents: Contents) -> None:
        before = self.contents if self.ready.is_set() else None
        if contents is before:
            return
        self.contents = contents
        known_notes = set(_notes(before)) if before else set()
        for note in _notes(contents):
            if note not in known_notes:
                log.info("%s: %s", self.source.label, note)
        self.ready.set()
        if before is None or _shown_parts(before) != _shown_parts(contents):
            self._on_scanned(self)

    def _refresh(self, workspace: Workspace, shown: list[Shown]) -> Job[tuple[Contents, float]]:
        """Also returns the processor time that it took."""
        self.catalogue.workspace = self.all_projects.workspace = workspace
        self._last_fingerprint = self._fingerprint()
        contents = yield from self.catalogue.refresh()
        self._watch(contents, shown)
        self._quick_look.follow(_working_files(contents, shown))
        return self.catalogue.with_fresh_statuses(), self.thread.time_of_job()

    def _watch(self, contents: Contents, shown: list[Shown]) -> None:
        entries = [item.entry for item in shown]
        running = [contents.listings[id] for id in contents.running]
        entries += [listing.entry for listing in (*running, *contents.listings.values()) if listing.entry]
        side_folders = [folder for item in shown for folder in item.side_folders[:_SIDE_FOLDERS]]
        own_folders = self.source.watched(entries[:_RECENT_ENTRIES], contents.folders)
        folders = list(dict.fromkeys([*own_folders[:_FIRST_FOLDERS], *side_folders, *own_folders]))
        self._polled_paths = [*folders[: 2 * MAX_WATCHES], *(entry.path for entry in entries[:MAX_WATCHES])]
        if self._watcher.watch(folders):
            self._pass_event_to_loop()
        if (extent := (contents.folders, len(contents.listings))) != self._all_folders[0]:
            self._all_folders = extent, list(dict.fromkeys(self.source.watched(entries, contents.folders)))
        first = set(folders[:MAX_WATCHES])
        unwatched = self._overflow.watch([folder for folder in self._all_folders[1] if folder not in first])
        self._polled_paths += unwatched[:_MOST_POLLED]

    def _fingerprint(self) -> object:
        """Changes when one of the likeliest files or folders does, or a process."""
        return [stamp_at(path) for path in self._polled_paths], self.source.runs()


def _working_files(contents: Contents, shown: list[Shown]) -> list[str]:
    listings = [contents.listings.get(item.entry.id) for item in shown]
    return [listing.entry.path for listing in listings if listing and listing.entry and listing.status == "working"]


def _shown_parts(contents: Contents) -> object:
    return contents.listings, contents.troubles, contents.retention


def _notes(contents: Contents) -> list[str]:
    return [*(f"looked in {place}" for place in contents.looked), *contents.troubles]
