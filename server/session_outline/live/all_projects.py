"""The sessions of every project, kept fresh for as long as a view lists them."""

import time
from collections.abc import Callable

from ..model.jobs import Job, in_one_slice
from ..sessions.listing import Contents
from .scanner import Scanner
from .throttle import Throttle

_STATUS_COOLDOWN = 0.03
_SHORTEST_WAIT, _LONGEST_WAIT = 2.0, 30.0
_SHARE = 0.003
"""Of a core, for full scans."""


class AllProjects:
    """One source's. Their folders are not watched, but the registry is, so a change of status shows at once."""

    def __init__(self, scanner: Scanner, on_change: Callable[[], None]) -> None:
        self.contents: Contents | None = None
        self._scanner, self._on_change = scanner, on_change
        self._due = 0.0
        self._running: set[str] = set()
        self._scans = Throttle(self._scan, _STATUS_COOLDOWN)
        self._status_checks = Throttle(self._check_statuses, _STATUS_COOLDOWN)
        self._scans.trigger()

    def close(self) -> None:
        self._scans.close()
        self._status_checks.close()

    def wake(self) -> None:
        self._status_checks.trigger()

    async def _scan(self) -> None:
        self._due = time.monotonic() + _LONGEST_WAIT
        cost = await self._scanner.thread.run(self._refresh())
        # The first scan also summarises every session, so it says nothing of what later ones cost.
        wait = min(cost / _SHARE, _LONGEST_WAIT) if self.contents else 0.0
        self._due = time.monotonic() + max(wait, _SHORTEST_WAIT)
        self._status_checks.trigger()

    def _refresh(self) -> Job[float]:
        yield from self._scanner.all_projects.refresh()
        return self._scanner.thread.time_of_job()

    async def _check_statuses(self) -> None:
        contents, running = await self._scanner.thread.run(in_one_slice(self._look), urgent=True)
        if running - self._running or time.monotonic() >= self._due:
            self._scans.trigger()
        self._running = running
        is_whole = contents.begun is not None and not contents.prefix
        known = self.contents
        if is_whole and (known is None or (known.listings, known.retention) != (contents.listings, contents.retention)):
            self.contents = contents
            self._on_change()

    def _look(self) -> tuple[Contents, set[str]]:
        at_work = {run.session for run in self._scanner.source.runs() or () if run.status == "working"}
        return self._scanner.all_projects.with_fresh_statuses(), at_work
