"""Finding Cursor's conversations."""

import os
import re
import sys
from collections.abc import Mapping
from heapq import nlargest
from weakref import WeakValueDictionary
from zlib import crc32

from ...model.errors import UnreadableError
from ...model.jobs import Job
from ...model.records import Record
from ...system.folders import lies_inside, scan, stamp_inside
from ...system.tail import Lines, Stamp, open_regular
from ...system.workspace import Workspace, absolute
from ..interface import Discovery, Entry, Reader, Setup, Source
from . import database
from .composers import Composer, ComposerEntry, read_composer
from .database import Rows
from .links import Workspaces, global_links
from .transcripts import TranscriptEntry, TranscriptReader

_RECENT = 4
"""The newest conversations count as changed after any commit, since a bubble can change without its composer."""


def user_folder(platform: str, environment: Mapping[str, str]) -> str:
    if platform == "darwin":
        return "~/Library/Application Support/Cursor/User"
    if platform == "win32":
        return (environment.get("APPDATA") or "~\\AppData\\Roaming") + "\\Cursor\\User"
    return (environment.get("XDG_CONFIG_HOME") or "~/.config") + "/Cursor/User"


class CursorSource(Source):
    agent = "cursor"
    label = "Cursor"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._user, self._home = setup.root(None, user_folder(sys.platform, os.environ)), absolute("~/.cursor")
        if setup.location and os.path.isdir(os.path.join(self._user, "projects")):
            self._home = self._user
        self._database = os.path.join(self._user, "globalStorage", "state.vscdb")
        self._workspaces = Workspaces(os.path.join(self._user, "workspaceStorage"))
        self._version: tuple[int, ...] = ()
        self._composers: dict[str, ComposerEntry] = {}
        self._links: dict[str, list[tuple[str, str]]] = {}
        self._children: set[str] = set()
        self._transcripts: WeakValueDictionary[str, TranscriptEntry] = WeakValueDictionary()

    def stores(self) -> list[str]:
        return list(dict.fromkeys([self._user, self._home]))

    def discover(self, workspace: Workspace, all_projects: bool) -> Job[Discovery]:
        troubles: list[str] = []
        transcripts, transcript_folders = yield from self._find_transcripts(workspace, all_projects, troubles)
        self._read_database(troubles)
        yield
        listed = self._workspaces.refresh(workspace, all_projects, troubles) if self._composers else {}
        found = f"{len(self._composers)} conversations" if self._version else "missing"
        looked = [f"{self._database} ({found}) and {self._home} ({len(transcripts)} transcripts)"]
        entries: dict[str, Entry] = dict(transcripts)
        recent = nlargest(_RECENT, self._composers.values(), key=lambda entry: entry.composer.time)
        for id, entry in self._composers.items():
            composer = entry.composer
            if composer.is_child or id in self._children:
                entries.pop(id, None)
            elif not composer.is_empty:
                links = [(composer.folder, composer.workspace_id), *self._links.get(id, ())]
                folders = [folder or self._workspaces.folders.get(key) for folder, key in links]
                folders += [*listed.get(id, ()), transcripts[id].cwd if id in transcripts else None]
                entry.folders = list(filter(None, folders))
                entry.stamp = Stamp(0, composer.checksum, hash(self._version) if entry in recent else 0)
                if all_projects or entry.folder(workspace):
                    entries[id] = entry
        return Discovery(list(entries.values()), looked, troubles, tuple(transcript_folders))

    def _read_database(self, troubles: list[str]) -> None:
        """If it is locked or damaged, what it last said stands."""

        def look(rows: Rows) -> dict[str, Composer]:
            self._links, self._children = global_links(rows)
            known = {id: entry.composer for id, entry in self._composers.items()}
            return {
                id: known[id] if id in known and known[id].checksum == crc32(value) else read_composer(value)
                for id, value in rows.values("cursorDiskKV", "composerData:")
            }

        if (version := database.version(self._database)) == self._version:
            return
        try:
            composers = (
                database.read(self._database, look) if version and lies_inside(self._database, self._user) else {}
            )
        except UnreadableError as error:
            troubles.append(str(error))
            return
        self._version = version
        self._composers = {
            id: self._composers.get(id) or ComposerEntry(self._database, id, item) for id, item in composers.items()
        }
        for id, composer in composers.items():
            self._composers[id].composer = composer
            self._children.update(composer.children)

    def _find_transcripts(
        self, workspace: Workspace, all_projects: bool, troubles: list[str]
    ) -> Job[tuple[dict[str, TranscriptEntry], list[str]]]:
        """By id, and the folders that were listed."""
        roots = {_slug(root.path): root.path for root in workspace.roots}
        found, folders = {}, []
        for project in scan(os.path.join(self._home, "projects"), troubles):
            if (cwd := roots.get(_slug(project.name))) is None and not all_projects:
                continue
            folders.append(folder := os.path.join(project.path, "agent-transcripts"))
            items = scan(folder, troubles) if not os.path.islink(folder) else []
            items += [inner for item in items if item.is_dir(follow_symlinks=False) for inner in scan(item.path, [])]
            for item in sorted(items, key=lambda item: item.name.endswith(".jsonl")):
                if item.name.endswith((".jsonl", ".txt")) and (stamp := stamp_inside(item, self._home)):
                    entry = self._transcripts.get(item.path) or TranscriptEntry(item.path, stamp)
                    entry.stamp, entry.cwd = stamp, cwd
                    found[entry.id] = self._transcripts[item.path] = entry
                yield
        return found, folders

    def watched(self, entries: list[Entry], folders: tuple[str, ...]) -> list[str]:
        recent = [os.path.dirname(entry.path) for entry in entries[:3]]
        if self._version:
            recent.append(os.path.dirname(self._database))
        return [*recent, *folders]

    def resume(self, session: str) -> list[str] | None:
        # No command resumes a chat of the IDE's.
        known = session not in self._composers and re.fullmatch(r"[0-9A-Fa-f]{8}[0-9A-Fa-f-]{28}", session)
        return ["cursor-agent", "--resume", session] if known else None

    def adopt(self, path: str, records: list[Record]) -> Entry | None:
        with open_regular(path) as (file, stamp):
            start = file.read(16)
        if start == b"SQLite format 3\0":
            raise UnreadableError(f"{path} is a database, not a transcript; name one of its sessions by its id")
        is_text = path.endswith(".txt") and start.removeprefix(b"\xef\xbb\xbf").startswith(b"user:")
        return TranscriptEntry(path, stamp) if is_text or _is_transcript(records) else None

    @classmethod
    def read_lines(cls, lines: Lines, records: list[Record]) -> Reader | None:
        return TranscriptReader(lines) if _is_transcript(records) else None


def _is_transcript(records: list[Record]) -> bool:
    return bool(records) and "role" in records[0] and "message" in records[0] and "type" not in records[0]


def _slug(path: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", path.lower()).strip("-")
