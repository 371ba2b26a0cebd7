"""What a list shows of a Codex thread."""

from contextlib import AbstractContextManager
from typing import BinaryIO

from ...model.records import decode, moment
from ...model.session import Summary
from ...system.tail import Stamp, backward, forward, positioned
from ...system.workspace import Workspace
from ..formats.jsonl import FileEntry
from .events import kind_and_body
from .outline import HEAD, CodexParser
from .reader import CodexReader
from .rollouts import Rollout
from .store import Store

_ENDINGS = ("task_complete", "turn_aborted", "error")


class CodexEntry(FileEntry):
    """`rollouts` are the thread's files, oldest first. Each backtrack adds one."""

    def __init__(self, rollouts: list[Rollout], store: Store, archived: bool = False) -> None:
        last = rollouts[-1]
        header = None if last.thread else last.header()
        super().__init__(last.thread or (header.id if header else ""), last.path, last.stamp)
        self.rollouts, self._store, self._archived = rollouts, store, archived
        self._name, self._tracks_tasks = "", False

    def reader(self) -> CodexReader:
        return CodexReader(self._store.history(self.rollouts), self._store)

    def opened(self) -> AbstractContextManager[tuple[BinaryIO, Stamp]]:
        return self.rollouts[-1].opened()

    def folder(self, workspace: Workspace) -> str | None:
        header = self.rollouts[-1].header()
        return header.cwd if header and header.cwd and workspace.place(header.cwd) else None

    def summary(self) -> Summary | None:
        header = self.rollouts[-1].header()
        summary = super().summary() if header and not header.is_child else None
        title = summary and self._store.title(self.id)
        return summary._replace(title=title) if summary and title else summary

    def summarise_range(self, file: BinaryIO, start: int, end: int) -> Summary | None:
        last = self.rollouts[-1]
        header = last.header()
        if header is None or (start == 0 and not self._read_opening(file, end, alone=header.base is None)):
            return None
        made = Summary(
            self._name, header.cwd or None, self.stamp.modified_ns / 1e9, header.branch or None, header.scripted
        )
        for _, line in backward(file, max(start, last.body), end):
            record = decode(line) or {}
            kind, _ = kind_and_body(record, bare=False)
            is_act = kind in ("UserMessage", "AgentMessage", "task_started", *_ENDINGS) or kind.startswith("model:")
            if is_act and (time := moment(record.get("timestamp"))):
                working = self._tracks_tasks and kind not in _ENDINGS
                made = made._replace(last_active=time, status="working" if working else None)
                break
        else:
            made = made if last.bare else self._summary or made  # The oldest files have no times of their own.
        return made._replace(status="ended") if self._archived else made

    def _read_opening(self, file: BinaryIO, end: int, alone: bool) -> bool:
        """Read up to the first prompt, which may be in an earlier file."""
        parser, last = CodexParser(), self.rollouts[-1]
        if alone:
            parser.header, parser.bare = last.header(), last.bare
            for at, line in positioned(forward(file, last.body, end, 32 << 10)):
                parser.skim([line], at)
                if parser.outline.turns:
                    break
        else:
            reader = self.reader()
            while not reader.outline.turns and reader.read():
                pass
            parser = reader.parser
        self._name, self._tracks_tasks = parser.outline.name, parser.tracks_tasks
        return bool(parser.outline.turns)

    def typed_at(self, line: bytes) -> float | None:
        if self.rollouts[-1].bare:
            return super().typed_at(line)
        head = HEAD.match(line)
        record = (
            {} if head and head[5] not in (b"user_message", b"UserMessage", b"item_completed") else decode(line) or {}
        )
        return moment(record.get("timestamp")) if kind_and_body(record, bare=False)[0] == "UserMessage" else None
