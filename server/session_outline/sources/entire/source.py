"""Finding the sessions that Entire keeps in the workspace's repositories."""

import os
from typing import TYPE_CHECKING

from ...model.jobs import Job
from ...model.lazy import lazy_module
from ...model.records import Record
from ...model.session import Summary
from ...system.files import Stamp, open_regular
from ...system.lines import Lines
from ...system.tail import Tail
from ...system.workspace import Workspace, absolute
from ...system.worktrees import git_folder
from ..interface import Discovery, Entry, Setup, Source
from ..reader import Reader

if TYPE_CHECKING:
    from . import checkpoints, compact, sessions
else:
    checkpoints = lazy_module(".checkpoints", __package__)
    compact = lazy_module(".compact", __package__)
    sessions = lazy_module(".sessions", __package__)


class EntireSource(Source):
    agent = "entire"
    label = "Entire"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._repositories: dict[str, checkpoints.Repository] = {}
        self._entries: dict[str, tuple[object, list[Entry]]] = {}

    def stores(self) -> list[str]:
        return list(self._repositories)

    def discover(self, workspace: Workspace, all_projects: bool) -> Job[Discovery]:
        del all_projects  # There is no list of all repositories.
        chosen = absolute(self.setup.location) if self.setup.location else None
        bare = chosen if chosen and os.path.isfile(os.path.join(chosen, "HEAD")) else None
        repositories: dict[str, checkpoints.Repository] = {}
        found = Discovery([], [], [])
        for folder in [chosen] if chosen else workspace.folders:
            common = git_folder(folder) or bare
            if not common or common in repositories:
                continue
            repository = repositories[common] = self._repositories.get(common) or checkpoints.Repository(folder, common)
            yield from repository.refresh(self.setup.trusted)
            cwd = workspace.folders[0] if chosen and workspace.folders else folder
            found.entries.extend((yield from self._entries_of(repository, cwd)))
            found.looked.append(f"{common} ({len(repository.sessions) or 'no'} sessions in checkpoints)")
            found.troubles.extend(repository.troubles)
            yield
        self._repositories = repositories
        if not repositories:
            found.looked.append("the workspace (not a git repository)")
        return found

    def _entries_of(self, repository: "checkpoints.Repository", cwd: str) -> Job[list[Entry]]:
        stored = repository.sessions
        made_from, entries = self._entries.get(repository.git_folder, (None, []))
        if made_from is not stored:
            old, entries = {(entry.id, entry.stamp): entry for entry in entries}, []
            for snapshots in stored.values():
                new = sessions.CheckpointEntry(repository, snapshots, cwd, self.setup.read_lines)
                entries.append(old.get((new.id, new.stamp), new))
                yield
            self._entries[repository.git_folder] = stored, entries
        return entries

    def watched(self, entries: list[Entry], folders: tuple[str, ...]) -> list[str]:
        del entries, folders  # Checkpoints come with commits, and polling is soon enough for those.
        return []

    def adopt(self, path: str, records: list[Record]) -> Entry | None:
        if not _is_compact(records):
            return None
        with open_regular(path) as (_, stamp):
            return _CompactFile(path, stamp)

    @classmethod
    def read_lines(cls, lines: Lines, records: list[Record]) -> Reader | None:
        return compact.CompactReader(lines) if _is_compact(records) else None


def _is_compact(records: list[Record]) -> bool:
    return bool(records) and "v" in records[0] and "agent" in records[0] and "content" in records[0]


class _CompactFile(Entry):
    def __init__(self, path: str, stamp: Stamp) -> None:
        self.id, self.path, self.stamp = os.path.splitext(os.path.basename(path))[0], path, stamp

    def summary(self) -> Summary:
        return Summary("", None, self.stamp.modified_ns / 1e9)

    def reader(self) -> Reader:
        return compact.CompactReader(Tail(self.path))
