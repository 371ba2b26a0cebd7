"""Finding Codex's sessions."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING

from ...model.errors import UnreadableError
from ...model.jobs import Job, finish
from ...model.lazy import lazy_module
from ...model.records import Record
from ...system.files import open_regular
from ...system.lines import Lines
from ...system.workspace import Workspace
from ..formats.resuming import is_resumable
from ..interface import Discovery, Entry, Setup, Source
from ..reader import Reader
from .rollouts import NAME, Rollout, is_header
from .store import Store

if TYPE_CHECKING:
    from . import entry as codex_entry
    from . import reader
else:
    codex_entry = lazy_module(".entry", __package__)
    reader = lazy_module(".reader", __package__)


class CodexSource(Source):
    agent = "codex"
    label = "Codex"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._store = Store(setup.root("CODEX_HOME", "~/.codex"))
        self._threads: dict[str, list[Rollout]] = {}
        self._entries: dict[str, codex_entry.CodexEntry] = {}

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
            if type(entry) is codex_entry.PackedEntry:
                with suppress(UnreadableError):  # Its summary fails alike, and is reported.
                    if all_projects or entry.folder(workspace):
                        yield from entry.unpack()
                yield
        found = f"threads: {len(entries)}" if entries else "missing or empty"
        return Discovery(list(entries), [f"{store.root} ({found})"], troubles)

    def _entry(self, thread: str, rollouts: list[Rollout]) -> "codex_entry.CodexEntry":
        known = self._entries.get(thread)
        if known and known.rollouts == rollouts:
            return known
        return codex_entry.new_entry(rollouts, self._store, archived=rollouts[-1].path.startswith(self._store.archive))

    def watched(self, entries: list[Entry], folders: tuple[str, ...]) -> list[str]:
        del folders
        recent = [os.path.dirname(entry.path) for entry in entries]
        day = self._store.newest_folder
        above = [] if day == self._store.sessions else _parents(day, 3)
        return [*recent[:2], day, *above, *recent[2:]]

    def resume(self, session: str) -> list[str] | None:
        return ["codex", "resume", session] if is_resumable(session) else None

    def environment(self) -> dict[str, str | None]:
        return self.setup.environment("CODEX_HOME", "~/.codex")

    def adopt(self, path: str, records: list[Record]) -> Entry | None:
        if not path.endswith(".zst") and not (records and is_header(records[0])):
            return None
        with open_regular(path) as (_, stamp):
            rollout = Rollout(path, stamp)
        # In a store, its earlier history, its children and its title are at hand.
        homes = [
            home for home, name in map(os.path.split, _parents(path, 4)) if name in ("sessions", "archived_sessions")
        ]
        store = Store(homes[0] if homes and NAME.fullmatch(os.path.basename(path)) else path)
        finish(store.refresh([]))
        if rollout.is_first:
            return codex_entry.new_entry([rollout], store)
        earlier = [item for item in store.threads.get(rollout.thread, ()) if item.is_first or item.id < rollout.id]
        return codex_entry.new_entry([*earlier, rollout], store)

    @classmethod
    def read_lines(cls, lines: Lines, records: list[Record]) -> Reader | None:
        is_ours = any(
            is_header(record) or record.get("type") in ("event_msg", "response_item") for record in records[:5]
        )
        return reader.CodexReader(lines) if is_ours else None


def _parents(path: str, count: int) -> list[str]:
    """The nearest first."""
    return [os.path.normpath(os.path.join(path, *[os.pardir] * level)) for level in range(1, count + 1)]
