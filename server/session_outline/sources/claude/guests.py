"""Sessions that were resumed in the workspace, but stay filed under the directory in which they began."""

import os
from collections.abc import Callable

from ...model.jobs import Job
from ...model.session import Run
from ...system.folders import scan
from ...system.workspace import Workspace
from .entry import ClaudeEntry


class Guests:
    def __init__(self, entry_of: Callable[[os.DirEntry[str]], ClaudeEntry | None]) -> None:
        self._entry_of = entry_of
        self._found: dict[str, ClaudeEntry] = {}
        self._sought: set[tuple[str, float]] = set()

    def among(
        self, projects: list[os.DirEntry[str]], runs: list[Run], workspace: Workspace, listed: list[ClaudeEntry]
    ) -> Job[list[ClaudeEntry]]:
        """Those that are not `listed` already. One stays after its agent has ended."""
        here = [run for run in runs if run.status != "ended" and run.cwd and workspace.place(run.cwd)]
        if not here and not self._found:
            return []
        by_id = {entry.id: entry for entry in listed}
        for run in here:
            entry = by_id.get(run.session) or self._found.get(run.session)
            if entry is None and (run.session, run.acted) not in self._sought:
                self._sought.add((run.session, run.acted))
                entry = yield from self._seek(run.session, [project.path for project in projects])
                if entry:
                    self._found[run.session] = entry
            if entry:
                entry.resumed_in = run.cwd
        guests = []
        for id, known in list(self._found.items()):
            if id not in by_id and (entry := (yield from self._seek(id, [os.path.dirname(known.path)]))):
                guests.append(entry)
        return guests

    def _seek(self, session: str, folders: list[str]) -> Job[ClaudeEntry | None]:
        name = f"{session}.jsonl"
        for folder in folders:
            for item in scan(folder, []):
                if item.name == name:
                    return self._entry_of(item)
            yield
        return None
