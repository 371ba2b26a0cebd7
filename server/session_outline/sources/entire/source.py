"""Finding the sessions that Entire keeps in the workspace's repositories."""

import os

from ...model.records import Record
from ...model.session import Summary
from ...system.tail import Lines, Stamp, Tail, open_regular
from ...system.workspace import Workspace, absolute, git_folder
from ..interface import Entry, Reader, Setup, Source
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

    def discover(self, workspace: Workspace, everywhere: bool) -> list[Entry]:
        del everywhere  # There is no list of all repositories.
        chosen = absolute(self.setup.location) if self.setup.location else None
        known, self._repositories, self.looked, self.troubles = self._repositories, {}, [], []
        entries: list[Entry] = []
        for folder in [chosen] if chosen else workspace.folders:
            bare = chosen if chosen and os.path.isfile(os.path.join(chosen, "HEAD")) else None
            if (common := git_folder(folder) or bare) and common not in self._repositories:
                repository = self._repositories[common] = known.get(common) or Repository(folder, common)
                repository.refresh(self.setup.trusted)
                self.looked.append(f"{common} ({len(repository.sessions) or 'no'} sessions in checkpoints)")
                self.troubles += repository.troubles
                entries += self._entries_of(repository, (workspace.folders or [folder])[0] if chosen else folder)
        self.looked = self.looked or ["the workspace (not a git repository)"]
        return entries

    def _entries_of(self, repository: Repository, cwd: str) -> list[Entry]:
        sessions, entries = self._entries.get(repository.git_folder, (None, []))
        if sessions is not repository.sessions:
            old = {(entry.id, entry.stamp): entry for entry in entries}
            new = (
                CheckpointEntry(repository, found, cwd, self.setup.read_lines) for found in repository.sessions.values()
            )
            entries = [old.get((entry.id, entry.stamp), entry) for entry in new]
            self._entries[repository.git_folder] = repository.sessions, entries
        return entries

    def watched(self, entries: list[Entry]) -> list[str]:
        del entries  # Checkpoints come with commits, and polling is soon enough for those.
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
