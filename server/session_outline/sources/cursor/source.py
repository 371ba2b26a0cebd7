"""Finding Cursor's conversations."""

import os
import re
import sys
from collections.abc import Mapping
from functools import partial
from heapq import nlargest
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary
from zlib import crc32

from ...model.errors import UnreadableError
from ...model.jobs import Job
from ...model.lazy import lazy_module
from ...model.records import Record
from ...system.files import Stamp, open_regular
from ...system.folders import lies_inside, scan, stamp_inside
from ...system.lines import Lines
from ...system.workspace import Workspace, absolute
from ..formats.resuming import is_resumable
from ..interface import Discovery, Entry, Setup, Source
from ..reader import Reader
from . import database
from .database import Rows
from .links import Workspaces, global_links

if TYPE_CHECKING:
    from . import composers as chats
    from . import transcripts as files
else:
    chats = lazy_module(".composers", __package__)
    files = lazy_module(".transcripts", __package__)

_RECENT = 4
"""The newest conversations count as changed after any commit, since a bubble can change without its composer."""
_BYTES_IN_A_SLICE = 2 << 20
_ROWS_IN_A_SLICE = 200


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
        self._composers: dict[str, chats.ComposerEntry] = {}
        self._links: dict[str, list[tuple[str, str]]] = {}
        self._children: set[str] = set()
        self._transcripts: WeakValueDictionary[str, files.TranscriptEntry] = WeakValueDictionary()

    def stores(self) -> list[str]:
        return list(dict.fromkeys([self._user, self._home]))

    def discover(self, workspace: Workspace, all_projects: bool) -> Job[Discovery]:
        troubles: list[str] = []
        transcripts, transcript_folders = yield from self._find_transcripts(workspace, all_projects, troubles)
        try:
            yield from self._read_database()
        except UnreadableError as error:
            troubles.append(str(error))  # It is locked or damaged. What it last said stands.
        listed: dict[str, list[str]] = {}
        if self._composers:
            listed = yield from self._workspaces.refresh(workspace, all_projects, troubles)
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
            yield
        return Discovery(list(entries.values()), looked, troubles, tuple(transcript_folders))

    def _read_database(self) -> Job[None]:
        version = database.version(self._database)
        if version == self._version:
            return
        composers: dict[str, chats.Composer] = {}
        if version and lies_inside(self._database, self._user):
            self._links, children = database.read(self._database, global_links)
            start: str | None = ""
            while start is not None:
                yield
                found, start = database.read(self._database, partial(self._read_composers, start))
                composers |= found
            self._children = children.union(*(composer.children for composer in composers.values()))
        entries = {}
        for id, composer in composers.items():
            entries[id] = self._composers.get(id) or chats.ComposerEntry(self._database, id, composer)
            entries[id].composer = composer
        self._composers, self._version = entries, version

    def _read_composers(self, start: str, rows: Rows) -> tuple[dict[str, "chats.Composer"], str | None]:
        """One slice of them, and the id with which the next begins."""
        found: dict[str, chats.Composer] = {}
        size = 0
        for id, value in rows.values("cursorDiskKV", "composerData:", start):
            if id > start and (size > _BYTES_IN_A_SLICE or len(found) >= _ROWS_IN_A_SLICE):
                return found, id
            known = self._composers.get(id)
            found[id] = (
                known.composer if known and known.composer.checksum == crc32(value) else chats.read_composer(value)
            )
            size += len(value)
        return found, None

    def _find_transcripts(
        self, workspace: Workspace, all_projects: bool, troubles: list[str]
    ) -> Job[tuple[dict[str, "files.TranscriptEntry"], list[str]]]:
        """By id, and the folders that were listed."""
        roots = {_slug(root.path): root.path for root in workspace.roots}
        found, folders = {}, []
        for project in scan(os.path.join(self._home, "projects"), troubles):
            if (cwd := roots.get(_slug(project.name))) is None and not all_projects:
                continue
            folders.append(folder := os.path.join(project.path, "agent-transcripts"))
            items = scan(folder, troubles) if not os.path.islink(folder) else []
            for inner in [item.path for item in items if item.is_dir(follow_symlinks=False)]:
                items += scan(inner, [])
                yield
            for item in sorted(items, key=lambda item: item.name.endswith(".jsonl")):
                if item.name.endswith((".jsonl", ".txt")) and (stamp := stamp_inside(item, self._home)):
                    entry = self._transcripts.get(item.path) or files.TranscriptEntry(item.path, stamp)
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
        known = session not in self._composers and is_resumable(session)
        return ["cursor-agent", "--resume", session] if known else None

    def adopt(self, path: str, records: list[Record]) -> Entry | None:
        with open_regular(path) as (file, stamp):
            start = file.read(16)
        if start == b"SQLite format 3\0":
            raise UnreadableError(f"{path} is a database, not a transcript; name one of its sessions by its id")
        is_text = path.endswith(".txt") and start.removeprefix(b"\xef\xbb\xbf").startswith(b"user:")
        return files.TranscriptEntry(path, stamp) if is_text or _is_transcript(records) else None

    @classmethod
    def read_lines(cls, lines: Lines, records: list[Record]) -> Reader | None:
        return files.TranscriptReader(lines) if _is_transcript(records) else None


def _is_transcript(records: list[Record]) -> bool:
    return bool(records) and "role" in records[0] and "message" in records[0] and "type" not in records[0]


def _slug(path: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", path.lower()).strip("-")
