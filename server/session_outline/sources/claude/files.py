"""The files that belong to a transcript: its subagents, its spilled output and the note on its title."""

import os
import re
from collections.abc import Container

from ...model.errors import UnreadableError
from ...model.records import Record, decode, mapping, string
from ...system.folders import lies_inside, read_note, scan
from ...system.tail import MAX_LINE, Tail, positioned, read_small

_MAX_NOTE = 1 << 20
_AGENT_FILE = re.compile(r"agent-([\w-]+)\.jsonl")


class SessionFiles:
    """Nothing named in a transcript becomes a path: files are listed, and then picked by name."""

    def __init__(self, transcript: str) -> None:
        self.project, name = os.path.split(transcript)
        self.id = name.removesuffix(".jsonl")
        self._firsts: dict[str, Record] = {}

    def _folders(self, name: str) -> list[str]:
        """When a session moves to a worktree's project, its folder may stay behind."""
        store = os.path.dirname(self.project)
        others = scan(store, []) if os.path.basename(store) == "projects" else []
        projects = dict.fromkeys([self.project, *(item.path for item in others)])
        folders = {os.path.join(project, self.id, name): project for project in projects}
        return [path for path, project in folders.items() if os.path.isdir(path) and lies_inside(path, project)]

    def subagent_folders(self) -> list[str]:
        """Where the transcript of a new subagent would appear, in some version. They need not exist yet."""
        own = os.path.join(self.project, self.id, "")
        return [os.path.join(own, "subagents", ""), own, os.path.join(self.project, "")]

    def subagents(self, named: Container[str] = ()) -> dict[str, str]:
        """The transcripts of its subagents, by agent id. Those `named` may have been started before a resume."""
        found = {}
        folders = self._folders("subagents")
        while folders:
            for item in scan(folders.pop(), []):
                if item.is_dir(follow_symlinks=False):
                    folders.append(item.path)
                elif (name := _AGENT_FILE.fullmatch(item.name)) and item.is_file(follow_symlinks=False):
                    found[name[1]] = item.path
        # 2.0 puts the subagents of all sessions beside the sessions, with some that only warm a cache at start-up.
        for item in scan(self.project, []):
            name = _AGENT_FILE.fullmatch(item.name)
            first = self._first(item.path) if name and item.is_file(follow_symlinks=False) else {}
            is_own = first.get("sessionId") == self.id and mapping(first.get("message")).get("content") != "Warmup"
            if name and first and (is_own or name[1] in named):
                found[name[1]] = item.path
        return found

    def subagent(self, subagents: dict[str, str], agent_id: str, call_id: str, task: str) -> str | None:
        """The transcript of the subagent that a call started. While it runs, no result has named it yet."""
        if agent_id in subagents:
            return subagents[agent_id]
        notes = {
            path: read_note(path.removesuffix(".jsonl") + ".meta.json", _MAX_NOTE).get("toolUseId")
            for path in subagents.values()
        }
        for path, owner in notes.items():
            if owner and owner == call_id:
                return path
        unclaimed = (path for path, owner in notes.items() if not owner)
        return next(
            (path for path in unclaimed if mapping(self._first(path).get("message")).get("content") == task), None
        )

    def _first(self, path: str) -> Record:
        if not self._firsts.get(path):
            try:
                _, line = next(positioned(Tail(path).between(0, MAX_LINE)), (0, b""))
            except UnreadableError:
                return {}
            self._firsts[path] = decode(line) or {}
        return self._firsts[path]

    def spilled(self, name: str) -> str:
        for folder in self._folders("tool-results"):
            for item in scan(folder, []):
                if item.name == name and item.is_file(follow_symlinks=False):
                    return read_small(item.path, MAX_LINE).decode("utf-8", "replace")
        raise UnreadableError("the whole output is no longer in the session's tool-results folder")

    def chose_title(self, title: str) -> bool:
        """False for a title that `/clear` carried over or that `/branch` made up."""
        note = read_note(os.path.join(self.project, self.id, "custom-title.json"), _MAX_NOTE)
        return string(note.get("customTitle")) != title or note.get("by") not in ("carried", "auto")
