"""A folder of subagents' transcripts, listed once for as long as it does not change."""

import os
import re
import threading
import time
from typing import NamedTuple

from cachetools import LRUCache

from ...model.errors import UnreadableError
from ...model.jobs import Job
from ...model.lazy import lazy_pattern
from ...model.records import Record, decode, mapping, string
from ...system.files import open_regular, stamp_at
from ...system.folders import read_note, scan
from ...system.lines import MAX_LINE, forward, positioned
from .dialogs import result_text
from .session_folder import MAX_NOTE

_AGENT_FILE = lazy_pattern(r"agent-([\w-]+)\.jsonl")
_FROM_THE_LEAD = lazy_pattern(r"<teammate-message[^\n]*>\n(.*)\n</teammate-message>\s*", re.DOTALL)
_CLOCK_TICK = 0.02
_COARSEST_TICK = 2.0
"""Seconds within which a folder can change again and keep its time: on usual file systems, and on FAT."""


class Origins(NamedTuple):
    """Who started each transcript. All values are paths."""

    by_call: dict[str, str]
    by_task: dict[tuple[str, str], list[str]]
    """By session and task, those whose note names no call."""
    by_session: dict[str, list[str]]
    warm_ups: dict[str, list[str]]
    """By session. 2.0 starts some subagents only to warm a cache. They cost tokens, and do no work."""


class AgentFolder:
    def __init__(self, path: str) -> None:
        self.path = path
        self.agents: dict[str, str] = {}
        """Transcripts by agent id."""
        self.subfolders: dict[str, str] = {}
        self.unknown: dict[str, None] = {}
        """The transcripts that are not in `origins`, as when they are still empty."""
        self._origins = Origins({}, {}, {}, {})
        self._items = scan(path, [])

    def sort_out(self) -> Job[None]:
        while self._items:
            item = self._items.pop()
            if item.is_dir(follow_symlinks=False):
                self.subfolders[item.name] = item.path
            elif (name := _AGENT_FILE.fullmatch(item.name)) and item.is_file(follow_symlinks=False):
                self.agents[name[1]] = item.path
                self.unknown[item.path] = None
            yield

    def origins(self) -> Job[Origins]:
        for path in sorted(self.unknown):
            if path in self.unknown and self._note_origin(path):
                del self.unknown[path]
            yield
        return self._origins

    def _note_origin(self, path: str) -> bool:
        call_id, first = string(note_of(path).get("toolUseId")), _first_record(path)
        if call_id:
            self._origins.by_call[call_id] = path
        if not first:
            return False
        session, task = string(first.get("sessionId")), result_text(mapping(first.get("message")))
        if task == "Warmup":
            self._origins.warm_ups.setdefault(session, []).append(path)
            return True
        if message := _FROM_THE_LEAD.fullmatch(task):
            task = message[1]
        self._origins.by_session.setdefault(session, []).append(path)
        if not call_id:
            self._origins.by_task.setdefault((session, task.strip()), []).append(path)
        return True


class _Known(threading.local):
    def __init__(self) -> None:
        self.folders: LRUCache[str, tuple[object, AgentFolder]] = LRUCache(64)
        """By path, each with the version that was listed."""


_known = _Known()


def listed(path: str) -> Job[AgentFolder]:
    """Sessions share the result, since 2.0 keeps the subagents of all of them in the project's folder."""
    stamp = stamp_at(path)
    age = abs(time.time() - stamp.modified_ns / 1e9) if stamp else 0.0
    version = stamp, age < _CLOCK_TICK, age < _COARSEST_TICK
    known, folder = _known.folders.get(path, (None, None))
    if folder is None or known != version or age < _CLOCK_TICK:
        folder = AgentFolder(path)
        _known.folders[path] = version, folder
    yield from folder.sort_out()
    return folder


def note_of(transcript: str) -> Record:
    return read_note(os.path.splitext(transcript)[0] + ".meta.json", MAX_NOTE)


def _first_record(path: str) -> Record | None:
    try:
        with open_regular(path) as (file, _):
            _, line = next(positioned(forward(file, 0, MAX_LINE, 4 << 10)), (0, b""))
    except UnreadableError:
        return None
    return decode(line)
