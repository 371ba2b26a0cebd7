"""Finding Codex's sessions."""

import os
from contextlib import suppress
from pathlib import PurePath

from ...model.errors import UnreadableError
from ...model.jobs import Job, finish
from ...model.records import Record
from ...system.files import open_regular
from ...system.lines import Lines
from ...system.workspace import Workspace
from ..formats.resuming import is_resumable
from ..interface import Discovery, Entry, Reader, Setup, Source
from .entry import CodexEntry, PackedEntry, new_entry
from .reader import CodexReader
from .rollouts import NAME, Rollout, is_header
from .store import Store


class CodexSource(Source):
    agent = "codex"
    label = "Codex"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._store = Store(setup.root("CODEX_HOME", "~/.codex"))
        self._threads: dict[str, list[Rollout]] = {}
        self._entries: dict[str, CodexEntry] = {}

    def stores(self) -> list[str]:
        return [self._store.root]

    def discover(self, workspace: Workspace, all_projects: bool) -> Job[Discovery]:
        """Nothing is filed by project: each rollout's header has to tell."""
        store = self._store
        troubles: list[str] = []
        yield from store.refresh(troubles)
        if (threads := store.threads) is not self._threads:
            by_thread = {}
            for thread, rollouts in threads.items():
                by_thread[thread] = self._entry(thread, rollouts)
                yield
            self._threads, self._entries = threads, by_thread
        entries = list(self._entries.values())
        for entry in entries:
            entry.stamp = entry.rollouts[-1].stamp
            if type(entry) is PackedEntry:
                with suppress(UnreadableError):  # Its summary fails alike, and is reported.
                    if all_projects or entry.folder(workspace):
                        yield from entry.unpack()
                yield
        found = f"threads: {len(entries)}" if entries else "missing or empty"
        return Discovery(list(entries), [f"{store.root} ({found})"], troubles)

    def _entry(self, thread: str, rollouts: list[Rollout]) -> CodexEntry:
        known = self._entries.get(thread)
        if known and known.rollouts == rollouts:
            return known
        return new_entry(rollouts, self._store, archived=rollouts[-1].path.startswith(self._store.archive))

    def watched(self, entries: list[Entry], folders: tuple[str, ...]) -> list[str]:
        del folders
        recent = [os.path.dirname(entry.path) for entry in entries]
        day = self._store.newest_folder
        above = [] if day == self._store.sessions else [str(parent) for parent in PurePath(day).parents[:3]]
        return [*recent[:2], day, *above, *recent[2:]]

    def resume(self, session: str) -> list[str] | None:
        return ["codex", "resume", session] if is_resumable(session) else None

    def adopt(self, path: str, records: list[Record]) -> Entry | None:
        if not path.endswith(".zst") and not (records and is_header(records[0])):
            return None
        with open_regular(path) as (_, stamp):
            rollout = Rollout(path, stamp)
        # In a store, its earlier history, its children and its title are at hand.
        homes = [
            parent.parent for parent in PurePath(path).parents[:4] if parent.name in ("sessions", "archived_sessions")
        ]
        store = Store(str(homes[0]) if homes and NAME.fullmatch(os.path.basename(path)) else path)
        finish(store.refresh([]))
        if rollout.is_first:
            return new_entry([rollout], store)
        earlier = [item for item in store.threads.get(rollout.thread, ()) if item.is_first or item.id < rollout.id]
        return new_entry([*earlier, rollout], store)

    @classmethod
    def read_lines(cls, lines: Lines, records: list[Record]) -> Reader | None:
        is_ours = any(
            is_header(record) or record.get("type") in ("event_msg", "response_item") for record in records[:5]
        )
        return CodexReader(lines) if is_ours else None
