"""Finding Claude Code's sessions."""

import os
from weakref import WeakValueDictionary

from ...model.records import Record
from ...model.session import Run
from ...system.folders import scan, stamp_inside
from ...system.tail import Lines, open_regular
from ...system.workspace import Workspace
from ..interface import Entry, Panel, Reader, Setup, Source
from .entry import ClaudeEntry
from .folders import why_candidate
from .reader import ClaudeReader
from .registry import SESSION_ID, Registry


class ClaudeSource(Source):
    agent = "claude"
    label = "Claude Code"
    panel = Panel("anthropic.claude-code", "claudeVSCodePanel", "/open?session={id}")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._root = setup.root("CLAUDE_CONFIG_DIR", "~/.claude")
        self._projects = os.path.join(self._root, "projects")
        self._registry = Registry(os.path.join(self._root, "sessions"))
        self._entries: WeakValueDictionary[str, ClaudeEntry] = WeakValueDictionary()
        self._folders: list[str] = []
        self._workspace: Workspace | None = None
        self._reasons: dict[str, str | None] = {}

    def stores(self) -> list[str]:
        return [self._root]

    def discover(self, workspace: Workspace, everywhere: bool) -> list[Entry]:
        if workspace is not self._workspace:
            self._workspace, self._reasons = workspace, {}
        self.troubles = []
        projects = scan(self._projects, self.troubles)
        self.looked = [f"{self._projects} ({f'folders: {len(projects)}' if projects else 'missing or empty'})"]
        self._folders = []
        entries: list[Entry] = []
        for project in projects:
            if project.name not in self._reasons:
                self._reasons[project.name] = why_candidate(project.name, workspace)
            if not (reason := "all projects" if everywhere else self._reasons[project.name]):
                continue
            self._folders.append(project.path)
            self.looked.append(f"{project.path} ({reason})")
            for item in scan(project.path, self.troubles):
                is_session = item.name.endswith(".jsonl") and not item.name.startswith(("agent-", "."))
                if is_session and (stamp := stamp_inside(item, self._root)) and stamp.size:
                    if (entry := self._entries.get(item.path)) is None:
                        entry = self._entries[item.path] = ClaudeEntry(item.path, stamp)
                    entry.stamp = stamp
                    entries.append(entry)
        return entries

    def watched(self, entries: list[Entry]) -> list[str]:
        recent = [os.path.dirname(entry.path) for entry in entries]
        return [self._registry.folder, self._projects, *recent, *self._folders]

    def runs(self) -> list[Run] | None:
        return self._registry.runs()

    def resume(self, session: str) -> list[str] | None:
        return ["claude", "--resume", session] if SESSION_ID.fullmatch(session) else None

    def adopt(self, path: str, records: list[Record]) -> Entry | None:
        del records  # No line marks the format: a transcript can begin with any bookkeeping.
        with open_regular(path) as (_, stamp):
            return ClaudeEntry(path, stamp)

    @classmethod
    def read_lines(cls, lines: Lines, records: list[Record]) -> Reader | None:
        del records
        return ClaudeReader(lines)
