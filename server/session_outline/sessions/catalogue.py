"""Which sessions a workspace has, and the status of each."""

import os
import time
from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakValueDictionary

from ..model.errors import UnreadableError, describe
from ..model.session import Run, Status, Summary
from ..sources import open_file
from ..sources.interface import Entry, Reader, Source
from ..system.tail import Stamp
from ..system.workspace import Place, Workspace

GROWING = 10.0
"""Seconds after its last line for which a file counts as still growing."""
SILENT_WORK = 120.0
"""Seconds for which a transcript's own word that a turn is running holds, with no process to confirm it."""
_RETRY = 10.0
_HELD = 2
_URGENCY: list[Status] = ["ended", "unknown", "idle", "working", "waiting"]
_NO_FILE = Stamp(0, 0)


class Listing(NamedTuple):
    """A session at one moment. It is a value, and may pass between threads; its `entry` stays with its source."""

    id: str
    shelf: "Shelf"
    entry: Entry | None
    """None for a new session that has no prompt yet."""
    stamp: Stamp
    summary: Summary
    place: Place | None
    status: Status
    run: Run | None
    prompted: float = 0.0
    """When the user last typed in it. Left at 0 where another session's prompt is known to be later."""

    @property
    def source(self) -> Source:
        return self.shelf.source

    @property
    def live(self) -> Run | None:
        return self.run if self.run and self.run.status != "ended" else None

    @property
    def running(self) -> bool:
        return self.status in ("working", "waiting", "idle")

    @property
    def needs_user(self) -> bool:
        return self.status == "waiting" and self.run is not None and self.run.needs_user and not self.remote

    @property
    def scripted(self) -> bool:
        return self.live.host == "script" if self.live else self.summary.scripted

    @property
    def remote(self) -> bool:
        """It belongs to another checkout, or is a stored copy: listed, but not followed unasked."""
        return bool(self.entry and self.entry.fallback) or bool(self.place and self.place.relation == "sibling")


class Shelf:
    """One source's sessions, for a workspace or for all projects. Used from one thread at a time."""

    def __init__(self, source: Source, workspace: Workspace, everywhere: bool = False) -> None:
        self.source, self.workspace, self.everywhere = source, workspace, everywhere
        self.listings: list[Listing] = []
        self.troubles: list[str] = []
        self.unreadable: dict[Entry, tuple[Stamp, float, str]] = {}
        self.passed_over = 0
        """Files that were found but are not sessions of this workspace."""
        self._entries: list[Entry] = []
        self._grew: dict[str, float] = {}
        self._readers: WeakValueDictionary[Entry, Reader] = WeakValueDictionary()
        self._held: dict[Entry, Reader] = {}

    def refresh(self, prefix: str = "") -> list[Listing]:
        """Look again, perhaps only at ids with a prefix. A broken source lists nothing."""
        try:
            self._entries = [entry for entry in self.discover() if entry.id.startswith(prefix)]
            self.listings = self._list(prefix)
            self.troubles = [*self.source.troubles, *(reason for _, _, reason in self.unreadable.values())]
        except Exception as error:
            self.listings, self.troubles = [], [f"{self.source.label} failed: {describe(error)}"]
        return self.listings

    def discover(self) -> list[Entry]:
        return self.source.discover(self.workspace, self.everywhere)

    def _list(self, prefix: str) -> list[Listing]:
        now, runs = time.time(), self.source.runs()
        run_of = {run.session: run for run in sorted(runs or (), key=lambda run: _URGENCY.index(run.status))}
        before = {listing.entry: listing for listing in self.listings}
        failed, self.unreadable = self.unreadable, {}
        self._grew = {key: when for key, when in self._grew.items() if now - when < SILENT_WORK}
        found: dict[str, Listing] = {}
        for entry in self._entries:
            old = before.get(entry)
            try:
                if entry in failed and failed[entry][0] == entry.stamp and now < failed[entry][1]:
                    raise UnreadableError(failed[entry][2])
                summary, place = self._look(entry)
            except UnreadableError as error:
                known = failed.get(entry)
                fresh = (
                    entry.stamp,
                    now + _RETRY,
                    str(error) if entry.path in str(error) else f"{entry.path}: {error}",
                )
                self.unreadable[entry] = known if known and known[0] == entry.stamp and now < known[1] else fresh
                # It stays listed, so that whoever follows it is told what is wrong.
                summary, place = (old.summary, old.place) if old else (None, None)
            if summary is None:
                continue
            if old and entry.stamp.size > old.stamp.size and summary.last_active != old.summary.last_active:
                self._grew[entry.id] = now
            run = run_of.get(entry.id)
            quiet = now - max(self._grew.get(entry.id, 0.0), summary.last_active)
            status = status_of(run, runs is not None, summary.status, quiet)
            rival = found.get(entry.id)
            if rival is None or (rival.summary.last_active, rival.stamp.size) < (summary.last_active, entry.stamp.size):
                found[entry.id] = Listing(entry.id, self, entry, entry.stamp, summary, place, status, run)
        self.passed_over = len(self._entries) - len(found)
        for run in run_of.values():
            if run.session not in found and run.session.startswith(prefix) and run.status not in ("ended", "unknown"):
                place = self.workspace.place(run.cwd) if run.cwd else None
                if place or self.everywhere:
                    summary = Summary("", run.cwd, run.acted)
                    found[run.session] = Listing(run.session, self, None, _NO_FILE, summary, place, run.status, run)
        return _with_prompt_times(newest_first(found.values()))

    def _look(self, entry: Entry) -> tuple[Summary | None, Place | None]:
        if self.everywhere:
            return entry.summary(), None
        folder = entry.folder(self.workspace)
        return (entry.summary(), self.workspace.place(folder)) if folder else (None, None)

    def reader(self, entry: Entry, keep: bool = True) -> Reader:
        """The reader that is already open on a session, or a new one. `keep` holds it open for a while."""
        reader = self._readers.get(entry)
        if reader is None:
            reader = self._readers[entry] = entry.reader()
        if keep:
            self._held.pop(entry, None)
            self._held[entry] = reader
            running = {listing.entry for listing in self.listings if listing.running}
            for idle in [held for held in self._held if held not in running][:-_HELD]:
                del self._held[idle]
        return reader


def status_of(run: Run | None, has_registry: bool, recorded: Status | None, quiet: float) -> Status:
    """`quiet` is the seconds since the session's file last gained a message."""
    if run and run.status != "ended":
        return run.status
    if recorded:
        return "unknown" if recorded == "working" and quiet > SILENT_WORK else recorded
    return "ended" if has_registry and (run or abs(quiet) > GROWING) else "unknown"


def _with_prompt_times(listings: list[Listing]) -> list[Listing]:
    """A prompt is no later than its session's last activity, so most sessions need no look."""
    best = 0.0
    for index, listing in enumerate(listings):
        if listing.summary.last_active < best:
            break
        if listing.entry:
            try:
                listings[index] = listing._replace(prompted=listing.entry.prompted())
            except UnreadableError:
                listings[index] = listing._replace(prompted=listing.summary.last_active)
            if not listing.scripted and not listing.remote:
                best = max(best, listings[index].prompted)
    return listings


def newest_first(listings: Iterable[Listing]) -> list[Listing]:
    return sorted(listings, key=lambda listing: listing.summary.last_active, reverse=True)


def merge(shelves: Iterable[Shelf]) -> list[Listing]:
    """The sessions of all sources as last refreshed, each once. A copy gives way to its original."""
    found: dict[str, Listing] = {}
    for shelf in shelves:
        for listing in shelf.listings:
            if listing.id not in found or not (listing.entry and listing.entry.fallback):
                found[listing.id] = listing
    return newest_first(found.values())


def with_exact_title(listing: Listing) -> Listing:
    """The listing with its exact title, which may take a scan of the whole file."""
    if listing.entry is None:
        return listing
    try:
        listing.entry.resolve_title()
        return listing._replace(summary=listing.entry.summary() or listing.summary)
    except UnreadableError:
        return listing


class Catalogue:
    """All sources' shelves, for callers that can wait for each in turn."""

    def __init__(self, sources: list[Source], workspace: Workspace, everywhere: bool = False) -> None:
        self.sources, self.workspace = sources, workspace
        self.shelves = [Shelf(source, workspace, everywhere) for source in sources]

    def refresh(self) -> list[Listing]:
        for shelf in self.shelves:
            shelf.refresh()
        return merge(self.shelves)

    def find(self, prefix: str) -> list[Listing]:
        """The session with this id, or else all whose ids start with it. Others are not read."""
        for shelf in self.shelves:
            for listing in shelf.refresh(prefix):
                if listing.id == prefix and not (listing.entry and listing.entry.fallback):
                    return [listing]
        return merge(self.shelves)

    def open(self, path: str) -> Listing:
        """The session in a file, wherever it lies."""
        source, entry = open_file(os.path.abspath(path), self.sources)
        summary = entry.summary() or Summary("", None, 0.0)
        return Listing(
            entry.id, Shelf(source, self.workspace, True), entry, entry.stamp, summary, None, "unknown", None
        )
