"""The exact copies of files that Claude Code keeps in `file-history`, as the texts that edits began from."""

import os
from contextlib import suppress
from dataclasses import dataclass, field

from cachetools import LRUCache

from ...model.changes import edits_of
from ...model.changes.spelling import blurred
from ...model.edits import Doubt, Edit, Text, side_of, whole_text
from ...model.errors import UnreadableError
from ...model.jobs import Job
from ...model.paths import comparable, join
from ...model.records import Record, decode, mapping, string
from ...model.session import Turn
from ...model.work import Call, Work
from ...system.files import read_small
from ...system.folders import lies_inside
from ...system.lines import Lines
from .edits import EDIT_TOOLS

_MAX_BACKUP = 16 << 20
_LOOK_BACK = 256 << 10
"""A prompt's snapshot can be written just before the prompt."""
_MARK = b'"file-history-'
_KEPT = 8


@dataclass
class _Named:
    """The backups that one turn's records name, by the paths that they give."""

    turn: Turn
    end: int
    at_prompt: dict[str, str] | None = None
    at_first_edit: dict[str, str] = field(default_factory=dict)
    """Of files that no edit tool had touched before. A command may have changed them earlier in the turn."""

    def take(self, record: Record) -> None:
        if record.get("type") == "file-history-delta" and record.get("snapshotMessageId") == self.turn.key:
            self.at_first_edit.setdefault(string(record.get("trackingPath")), _name(record.get("backup")))
        snapshot = mapping(record.get("snapshot"))
        if snapshot.get("messageId") != self.turn.key:
            return
        names = {path: _name(backup) for path, backup in mapping(snapshot.get("trackedFileBackups")).items()}
        if self.at_prompt is None and not record.get("isSnapshotUpdate"):
            self.at_prompt = names
        else:
            # Older versions write the snapshot again, in place of a delta.
            new = {path: name for path, name in names.items() if path not in (self.at_prompt or ())}
            self.at_first_edit = new | self.at_first_edit


class Backups:
    """A backup is picked by its name from the session's own folder, and used only if the edit fits it."""

    def __init__(self, project: str, session: str) -> None:
        self._store = os.path.dirname(os.path.dirname(project))
        self._folder = os.path.join(self._store, "file-history", session)
        self._named: LRUCache[str, _Named] = LRUCache(_KEPT)

    def attach(self, work: Work, lines: Lines, cwd: str | None) -> Job[None]:
        """Give the first edit of each file in a turn the text that it began from."""
        if not any(call.edits for member in work.family() for call in member.calls) or not os.path.isdir(self._folder):
            return
        named = yield from self._names(work.turn, lines)
        at_prompt, at_first_edit = (_by_path(names, cwd) for names in (named.at_prompt or {}, named.at_first_edit))
        tried = set()
        for made in edits_of(work, cwd):
            path, call = comparable(made.edit.path), call_at(work, made.subagent, made.call)
            name = at_prompt.get(path) or (at_first_edit.get(path) if call.name in EDIT_TOOLS else None)
            if name and path not in tried:
                tried.add(path)
                self._give(call, made.edit.path, cwd, name)
                yield

    def at_prompt(self, turn: Turn, lines: Lines, path: str, cwd: str | None) -> Job[Text | None]:
        """A file as it was when a turn began."""
        named = yield from self._names(turn, lines)
        name = _by_path(named.at_prompt or {}, cwd).get(comparable(path))
        return self._read(name, path) if name else None

    def _names(self, turn: Turn, lines: Lines) -> Job[_Named]:
        named = self._named.get(turn.key)
        if named is None or named.turn is not turn:
            named = self._named[turn.key] = _Named(turn, max(turn.start - _LOOK_BACK, 0))
        end, key = turn.end, turn.key.encode()
        for batch in lines.between(named.end, end):
            for line in batch.lines:
                if _MARK in line[:40] and key in line[:200] and (record := decode(line)):
                    named.take(record)
            yield
        named.end = max(named.end, end)
        return named

    def _give(self, call: Call, path: str, cwd: str | None, name: str) -> None:
        for index, edit in enumerate(call.edits):
            is_wanted = edit.kind != "create" and (edit.before is None or edit.before.doubt != Doubt.NONE)
            if is_wanted and join(cwd, edit.path) == path and (text := self._read(name, path)) and _fits(edit, text):
                # Snapshots of the work share the list, so it is replaced and not changed.
                call.edits = [*call.edits[:index], edit._replace(before=text), *call.edits[index + 1 :]]

    def _read(self, name: str, path: str) -> Text | None:
        with suppress(OSError, UnreadableError, UnicodeDecodeError):
            if name in os.listdir(self._folder):
                backup = os.path.join(self._folder, name)
                if not os.path.islink(backup) and lies_inside(backup, self._store):
                    return whole_text(path, read_small(backup, _MAX_BACKUP).decode())
        return None


def _name(backup: object) -> str:
    return string(mapping(backup).get("backupFileName"))


def _by_path(names: dict[str, str], cwd: str | None) -> dict[str, str]:
    return {comparable(join(cwd, path)): name for path, name in names.items()}


def call_at(work: Work, subagent: tuple[int, ...], index: int) -> Call:
    for step in subagent:
        work = work.calls[step].subagent or work
    return work.calls[index]


def _fits(edit: Edit, text: Text) -> bool:
    """The file may have changed between the backup and the edit."""
    if edit.before:
        return _are_alike(edit.before.lines, text.lines, edit.before.doubt)
    for hunk in edit.hunks:
        old = tuple(side_of([hunk], "-"))
        if hunk.start is None or (hunk.at_end and hunk.start + len(old) != len(text.lines)):
            return False
        if not _are_alike(old, text.lines[hunk.start : hunk.start + len(old)], hunk.doubt):
            return False
    return True


def _are_alike(one: tuple[str, ...], other: tuple[str, ...], doubt: Doubt) -> bool:
    pairs = zip(one, other, strict=False)
    return len(one) == len(other) and all(blurred(a, doubt) == blurred(b, doubt) for a, b in pairs if a != b)
