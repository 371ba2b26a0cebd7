"""Finding Claude Code's sessions."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from ...model.jobs import Job
from ...model.lazy import lazy_module
from ...model.matcher import Matcher
from ...model.records import Record
from ...model.session import Run
from ...system.files import open_regular
from ...system.folders import scan, stamp_inside
from ...system.lines import Lines
from ...system.workspace import Workspace
from ..interface import Discovery, Entry, Input, Panel, Setup, Source
from ..reader import Reader
from .continued import ContinuedEntry
from .entry import ClaudeEntry
from .folders import why_candidate
from .guests import Guests
from .reader import ClaudeReader
from .registry import SESSION_ID, Registry
from .retention import RetentionSetting

if TYPE_CHECKING:
    from . import history
else:
    history = lazy_module(".history", __package__)


class ClaudeSource(Source):
    agent = "claude"
    label = "Claude Code"
    panel = Panel("anthropic.claude-code", "claudeVSCodePanel", "/open?session={id}")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._root = setup.root("CLAUDE_CONFIG_DIR", "~/.claude")
        self._projects = os.path.join(self._root, "projects")
        self._registry = Registry(os.path.join(self._root, "sessions"))
        self._guests = Guests(self._entry)
        self._retention = RetentionSetting(self._root)
        self._entries: WeakValueDictionary[str, ClaudeEntry] = WeakValueDictionary()
        self._joined: WeakValueDictionary[tuple[str, ...], ContinuedEntry] = WeakValueDictionary()
        self._workspace: Workspace | None = None
        self._reasons: dict[str, str | None] = {}

    def stores(self) -> list[str]:
        return [self._root]

    def discover(self, workspace: Workspace, all_projects: bool) -> Job[Discovery]:
        if workspace is not self._workspace:
            self._workspace, self._reasons = workspace, {}
        reasons = self._reasons
        troubles: list[str] = []
        projects = scan(self._projects, troubles)
        looked = [f"{self._projects} ({f'folders: {len(projects)}' if projects else 'missing or empty'})"]
        folders: list[str] = []
        entries: list[ClaudeEntry] = []
        for project in projects:
            if project.name not in reasons:
                reasons[project.name] = why_candidate(project.name, workspace)
                yield
            if reason := "all projects" if all_projects else reasons[project.name]:
                folders.append(project.path)
                looked.append(f"{project.path} ({reason})")
                for item in scan(project.path, troubles):
                    if entry := self._entry(item):
                        entries.append(entry)
                    yield
        if not all_projects:
            entries += yield from self._guests.among(projects, self.runs() or [], workspace, entries)
        return Discovery([*entries], looked, troubles, tuple(folders), self._retention.read())

    def _entry(self, item: os.DirEntry[str]) -> ClaudeEntry | None:
        is_session = item.name.endswith(".jsonl") and not item.name.startswith(("agent-", "."))
        stamp = stamp_inside(item, self._root) if is_session else None
        if stamp is None or not stamp.size:
            return None
        entry = self._entries.get(item.path)
        if entry is None:
            entry = self._entries[item.path] = ClaudeEntry(item.path, stamp)
        entry.stamp = stamp
        return entry

    def join(self, session: str, parts: list[Entry]) -> Entry:
        paths = [part.path for part in parts]
        entry = self._joined.get((session, *paths))
        if entry is None:
            entry = self._joined[session, *paths] = ContinuedEntry(session, [self._entries[path] for path in paths])
        entry.restamp()
        return entry

    def watched(self, entries: list[Entry], folders: tuple[str, ...]) -> list[str]:
        recent = [os.path.dirname(entry.path) for entry in entries]
        return [self._registry.folder, self._projects, *recent, *folders]

    def runs(self) -> list[Run] | None:
        return self._registry.runs()

    def resume(self, session: str) -> list[str] | None:
        return ["claude", "--resume", session] if SESSION_ID.fullmatch(session) else None

    def environment(self) -> dict[str, str | None]:
        return self.setup.environment("CLAUDE_CONFIG_DIR", "~/.claude")

    def inputs(
        self, matcher: Matcher, wanted: Callable[[str], bool], is_stored: Callable[[str], bool]
    ) -> Job[list[Input]]:
        return history.History(self._root).matching(matcher, wanted, is_stored)

    def input_at(self, position: int) -> Input | None:
        return history.History(self._root).at(position)

    def adopt(self, path: str, records: list[Record]) -> Entry | None:
        del records  # No line marks the format: a transcript can begin with any bookkeeping.
        with open_regular(path) as (_, stamp):
            return ClaudeEntry(path, stamp)

    @classmethod
    def read_lines(cls, lines: Lines, records: list[Record]) -> Reader | None:
        del records
        return ClaudeReader(lines)
