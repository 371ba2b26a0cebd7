"""Finding the sessions that Entire keeps in the workspace's repositories."""

import os

from ...model.jobs import Job
from ...model.records import Record
from ...model.session import Summary
from ...system.files import Stamp, open_regular
from ...system.lines import Lines
from ...system.tail import Tail
from ...system.workspace import Workspace, absolute, git_folder
from ..interface import Discovery, Entry, Reader, Setup, Source
from .checkpoints import Repository
from .compact import CompactReader, is_compact
from .sessions import CheckpointEntry


class EntireSource(Source):
    agent = "entire"
    label = "Entire"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._repositories: dict[str, Repository] = {}
        self._entries: dict[str, tuple[object, list[Entry]]] = {}

    def stores(self) -> list[str]:
        return list(self._repositories)

    def discover(self, workspace: Workspace, all_projects: bool) -> Job[Discovery]:
        del all_projects  # There is no list of all repositories.
        chosen = absolute(self.setup.location) if self.setup.location else None
        bare = chosen if chosen and os.path.isfile(os.path.join(chosen, "HEAD")) else None
        repositories: dict[str, Repository] = {}
        found = Discovery([], [], [])
        for folder in [chosen] if chosen else workspace.folders:
            common = git_folder(folder) or bare
            if not common or common in repositories:
                continue
            repository = repositories[common] = self._repositories.get(common) or Repository(folder, common)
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

    def _entries_of(self, repository: Repository, cwd: str) -> Job[list[Entry]]:
        sessions = repository.sessions
        made_from, entries = self._entries.get(repository.git_folder, (None, []))
        if made_from is not sessions:
            old, entries = {(entry.id, entry.stamp): entry for entry in entries}, []
            for snapshots in sessions.values():
                new = CheckpointEntry(repository, snapshots, cwd, self.setup.read_lines)
                entries.append(old.get((new.id, new.stamp), new))
                yield
            self._entries[repository.git_folder] = sessions, entries
        return entries

    def watched(self, entries: list[Entry], folders: tuple[str, ...]) -> list[str]:
        del entries, folders  # Checkpoints come with commits, and polling is soon enough for those.
        return []

    def adopt(self, path: str, records: list[Record]) -> Entry | None:
        if not is_compact(records):
            return None
        with open_regular(path) as (_, stamp):
            return _CompactFile(path, stamp)

    @classmethod
    def read_lines(cls, lines: Lines, records: list[Record]) -> Reader | None:
        return CompactReader(lines) if is_compact(records) else None


class _CompactFile(Entry):
    def __init__(self, path: str, stamp: Stamp) -> None:
        self.id, self.path, self.stamp = os.path.splitext(os.path.basename(path))[0], path, stamp

    def summary(self) -> Summary:
        return Summary("", None, self.stamp.modified_ns / 1e9)

    def reader(self) -> Reader:
        return CompactReader(Tail(self.path))
