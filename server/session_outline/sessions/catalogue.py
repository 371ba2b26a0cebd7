"""Which sessions a workspace has, and the status of each."""

import os
import time
from dataclasses import replace
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ..model.errors import UnreadableError, describe
from ..model.jobs import Job, finish
from ..model.session import Run, Summary
from ..sources import open_file
from ..sources.interface import Discovery, Entry, Source
from ..system.files import Stamp
from ..system.future_times import FutureTimes, is_ahead
from ..system.workspace import Place, Workspace
from .continuations import chains
from .listing import Contents, Listing, merge, newest_first
from .open_session import OpenSession
from .pool import SessionPool
from .status import SILENT_WORK, runs_by_session, status_of

_RETRY = 10.0
"""Seconds before an unchanged file that could not be read is tried again."""
_NO_FILE = Stamp(0, 0)
_LIKELY_RUNNING = 8


class _Failure(NamedTuple):
    stamp: Stamp
    retry_at: float
    reason: str


class SourceCatalogue:
    """One source's sessions, for a workspace or for all projects. Its jobs run on that source's thread."""

    def __init__(self, source: Source, workspace: Workspace, all_projects: bool = False) -> None:
        self.source, self.workspace, self.all_projects = source, workspace, all_projects
        self.contents = Contents()
        self._entries: list[Entry] = []
        """Held, so that the source hands out the same objects again."""
        self._failures: WeakKeyDictionary[Entry, _Failure] = WeakKeyDictionary()
        self._grew_at: dict[str, float] = {}
        self._future_times = FutureTimes()
        self._pool = SessionPool()

    def for_all_projects(self) -> "SourceCatalogue":
        """A catalogue of the same source, which shares the sessions that are open."""
        wider = SourceCatalogue(self.source, self.workspace, all_projects=True)
        wider._pool = self._pool
        return wider

    def refresh(self, prefix: str = "") -> Job[Contents]:
        """Look again, perhaps only at ids with a prefix. A broken source lists nothing."""
        begun = time.monotonic()
        try:
            contents = yield from self._look(prefix, begun)
        except Exception as error:
            contents = Contents(troubles=[f"{self.source.label} failed: {describe(error)}"], begun=begun)
        if begun >= (self.contents.begun or 0.0):  # Or else a later look has finished first.
            self.contents = contents
        return contents

    def recent(self, prefix: str, max_age: float) -> Job[Contents]:
        """Contents that cover the ids with a prefix, and are at most `max_age` seconds old."""
        known = self.contents
        if known.begun is None:
            return (yield from self.refresh(prefix))
        if not prefix.startswith(known.prefix):
            # Looking anew for each id would make a loop over all of them quadratic.
            return (yield from self.refresh())
        if time.monotonic() - known.begun >= max_age:
            return (yield from self.refresh(known.prefix))
        return known

    def with_fresh_statuses(self) -> Contents:
        """The contents with today's statuses, from a look at the registry and at the few sessions that may run."""
        known = self.contents
        runs, now = runs_by_session(self.source.runs()), time.time()
        likely = {*islice(known.listings, _LIKELY_RUNNING), *(runs or ()), *known.running}
        changed = {}
        for old in filter(None, map(known.listings.get, likely)):
            if old.entry:
                old.entry.notice_growth()
                new = self._listing(old.entry, runs, now)
                if new and (new.status, new.run) != (old.status, old.run):
                    changed[old.id] = new._replace(prompted=old.prompted)
        return replace(known, listings=known.listings | changed) if changed else known

    def discover(self) -> Job[Discovery]:
        """The entries that may be its sessions. No transcript is read."""
        return self.source.discover(self.workspace, self.all_projects)

    def _look(self, prefix: str, begun: float) -> Job[Contents]:
        discovery = yield from self.discover()
        entries = self._entries = [entry for entry in discovery.entries if entry.id.startswith(prefix)]
        runs, now = runs_by_session(self.source.runs()), time.time()
        self._grew_at = {id: when for id, when in self._grew_at.items() if now - when < SILENT_WORK}
        found: dict[str, Listing] = {}
        for entry in entries:
            listing, rival = self._listing(entry, runs, now), found.get(entry.id)
            if listing and (rival is None or _freshness(rival) < _freshness(listing)):
                found[entry.id] = listing
            yield
        new = [item for item in self._runs_without_files(runs or {}, found) if item.id.startswith(prefix)]
        if prefix and (new or any(entry.continued_in or entry.may_continue_another for entry in entries)):
            return (yield from self._look("", begun))  # The rest of its conversation has other ids.
        passed_over = len(entries) - len(found)
        found |= {listing.id: listing for listing in new}
        newest_ids = self._join_continued(found, entries, runs, now)
        listings = yield from _with_prompt_times(newest_first(found.values()), self._future_times)
        failed = [entry for entry in entries if entry in self._failures] if self._failures else []
        missing = self.source.missing_store()
        troubles = [missing, *discovery.troubles] if missing else discovery.troubles
        return Contents(
            listings={listing.id: listing for listing in listings},
            unreadable={entry.id: self._failures[entry].reason for entry in failed},
            troubles=[*troubles, *(self._failures[entry].reason for entry in failed)],
            looked=discovery.looked,
            folders=discovery.folders,
            passed_over=passed_over,
            missing_store=missing,
            retention=discovery.retention,
            has_registry=runs is not None,
            prefix=prefix,
            begun=begun,
            newest_ids=newest_ids,
        )

    def _join_continued(
        self, found: dict[str, Listing], entries: list[Entry], runs: dict[str, Run] | None, now: float
    ) -> dict[str, str]:
        """Make one listing in `found` of each conversation that has several. Returns `Contents.newest_ids`."""
        if not any(entry.continued_in for entry in entries):
            return {}
        listed = {id: listing.entry for id, listing in found.items() if listing.entry}
        by_id = {entry.id: entry for entry in entries if entry not in self._failures} | listed
        newest_ids = {}
        for id, earlier in chains(listed.values(), by_id.keys() | found.keys()).items():
            parts = [*earlier, by_id[id]] if id in by_id else earlier
            if listing := self._listing(self.source.join(id, parts), runs, now):
                found[id] = listing
                for entry in earlier:
                    del found[entry.id]
                    newest_ids[entry.id] = id
        return newest_ids

    def _listing(self, entry: Entry, runs: dict[str, Run] | None, now: float) -> Listing | None:
        old = self.contents.listings.get(entry.id)
        if old and old.entry is not entry:
            old = None
        try:
            summary, place = self._summarise(entry, now)
        except UnreadableError:
            # It stays listed, so that whoever follows it is told what is wrong.
            summary, place = (old.summary, old.place) if old else (None, None)
        if summary is None:
            return None
        if is_ahead(summary.last_active, entry.stamp, now):
            name = entry.path, entry.id
            active = self._future_times.believed(name, summary.last_active, entry.stamp, entry.last_written)
            summary = summary._replace(last_active=active)
        if old and entry.stamp.size > old.stamp.size and summary.last_active != old.summary.last_active:
            self._grew_at[entry.id] = now
        run = runs.get(entry.id) if runs else None
        quiet = now - max(self._grew_at.get(entry.id, 0.0), summary.last_active)
        status = status_of(run, runs is not None, summary.status, quiet)
        return Listing(entry.id, self, entry, entry.stamp, summary, place, status, run)

    def _summarise(self, entry: Entry, now: float) -> tuple[Summary | None, Place | None]:
        """The summary is None for what is no session of the workspace. A failure is remembered, and raised."""
        if failure := self._failures.get(entry):
            if failure.stamp == entry.stamp and now < failure.retry_at:
                raise UnreadableError(failure.reason)
            del self._failures[entry]
        try:
            if self.all_projects:
                return entry.summary(), None
            folder = entry.folder(self.workspace)
            return (entry.summary(), self.workspace.place(folder)) if folder else (None, None)
        except UnreadableError as error:
            reason = str(error) if entry.path in str(error) else f"{entry.path}: {error}"
            self._failures[entry] = _Failure(entry.stamp, now + _RETRY, reason)
            raise

    def _runs_without_files(self, runs: dict[str, Run], found: dict[str, Listing]) -> list[Listing]:
        listings = []
        for run in runs.values():
            if run.session in found or run.status in ("ended", "unknown"):
                continue
            place = self.workspace.place(run.cwd) if run.cwd else None
            if place or self.all_projects:
                summary = Summary("", run.cwd, run.acted or run.since)
                listings.append(Listing(run.session, self, None, _NO_FILE, summary, place, run.status, run))
        return listings

    def open(self, entry: Entry, keep: bool) -> OpenSession:
        session = self._pool.get(entry)
        if keep:
            self._pool.hold(entry, session, self._is_running)
        return session

    def _is_running(self, entry: Entry) -> bool:
        listing = self.contents.listings.get(entry.id)
        return listing is not None and listing.entry is entry and listing.running


def _freshness(listing: Listing) -> tuple[float, int]:
    """Of two files with one id, the fresher is the session."""
    return listing.summary.last_active, listing.stamp.size


def _with_prompt_times(listings: list[Listing], future_times: FutureTimes) -> Job[list[Listing]]:
    """A prompt is no later than its session's last activity, so most sessions need no look."""
    latest = 0.0
    for index, listing in enumerate(listings):
        if listing.summary.last_active < latest:
            break
        if listing.entry is None:
            continue
        try:
            prompted = yield from listing.entry.prompted()
        except UnreadableError:
            prompted = listing.summary.last_active
        believed = future_times.believed(listing.id, prompted, listing.stamp, listing.entry.last_written)
        prompted = min(believed, listing.summary.last_active)
        listings[index] = listing._replace(prompted=prompted)
        if not listing.scripted and not listing.remote:
            latest = max(latest, prompted)
    return listings


class Catalogue:
    """The sessions of all sources, for callers that can wait for each source in turn."""

    def __init__(self, sources: list[Source], workspace: Workspace, all_projects: bool = False) -> None:
        self.sources, self.workspace = sources, workspace
        self.by_source = [SourceCatalogue(source, workspace, all_projects) for source in sources]

    def refresh(self) -> list[Listing]:
        return merge([finish(catalogue.refresh()) for catalogue in self.by_source])

    @property
    def troubles(self) -> list[str]:
        """What could not be read at the last look."""
        return [trouble for catalogue in self.by_source for trouble in catalogue.contents.troubles]

    def listing_of_file(self, path: str) -> Listing:
        """The session in a file, wherever it lies."""
        source, entry = open_file(os.path.abspath(path), self.sources)
        catalogue = SourceCatalogue(source, self.workspace, all_projects=True)
        summary = entry.summary() or Summary("", None, 0.0)
        return Listing(entry.id, catalogue, entry, entry.stamp, summary, None, "unknown", None)
