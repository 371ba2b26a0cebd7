"""What a list shows of a Codex thread."""

import io
from typing import BinaryIO

from ...model.damage import records_in
from ...model.errors import UnreadableError
from ...model.jobs import Job, finish
from ...model.records import moment
from ...model.session import Summary
from ...system.files import Stamp
from ...system.lines import backward
from ...system.workspace import Workspace
from ..formats.file_entry import FileEntry
from ..interface import RawText, Traces
from .archives import unpacked_ending
from .edits import EDIT_MARKS, edits_in_line
from .events import kind_and_body, text_of
from .kinds import HEAD, PROMPT_EVENTS, RECORD_START, UNDECIDED_EVENTS
from .opening import Opening, opening_of
from .prompts import Typed, read_prompt
from .reader import CodexReader
from .rollouts import Rollout
from .store import Store

_ENDINGS = ("task_complete", "turn_aborted", "error")
_ACTS = ("UserMessage", "AgentMessage", "task_started", *_ENDINGS)


class CodexEntry(FileEntry):
    """`rollouts` are the thread's files, oldest first. Each backtrack adds one."""

    def __init__(self, rollouts: list[Rollout], store: Store, archived: bool = False) -> None:
        last = rollouts[-1]
        header = None if last.thread else last.header()
        super().__init__(last.thread or (header.id if header else ""), last.path, last.stamp)
        self.rollouts, self._store, self._archived = rollouts, store, archived
        self._opening = Opening()

    def reader(self) -> CodexReader:
        return CodexReader(self._store.history(self.rollouts), self._store)

    def edit_traces(self) -> Job[Traces | None]:
        own, others = yield from self._family()
        if any(rollout.packed for rollout in (*own, *others)):
            return None
        return Traces([rollout.path for rollout in (*own, *others)], EDIT_MARKS, edits_in_line)

    def raw_text(self, with_work: bool) -> Job[RawText | None]:
        from .raw_text import raw_text_of

        own, others = yield from self._family()
        if any(rollout.packed for rollout in (*own, *others)):
            return None
        return raw_text_of([rollout.path for rollout in own], [rollout.path for rollout in others], with_work)

    def _family(self) -> Job[tuple[list[Rollout], list[Rollout]]]:
        """Its own rollouts with those that it inherits from, and those of its subagents at any depth."""
        own, others = [*self._store.lineage(self.rollouts[0]), *self.rollouts[1:]], []
        header = self.rollouts[0].header()
        threads = list({rollout.thread for rollout in own} | {header.forked_from if header else ""})
        for thread in threads:
            children = [child for child in (yield from self._store.children(thread)) if child not in threads]
            threads += children
            others += [rollout for child in children for rollout in self._store.threads[child]]
        return own, others

    def folder(self, workspace: Workspace) -> str | None:
        header = self.rollouts[-1].header()
        return header.cwd if header and header.cwd and workspace.place(header.cwd, header.branch) else None

    def summary(self) -> Summary | None:
        header = self.rollouts[-1].header()
        if header is None or header.is_child:
            return None
        summary = self._untitled_summary()
        if summary is None:
            return None
        title = self._store.title(self.id) or self._opening.name
        return summary if title == summary.title else summary._replace(title=title)

    def _untitled_summary(self) -> Summary | None:
        return super().summary()

    def resolve_title(self) -> Job[None]:
        if self.summary() and self._lacks_prompt and not self._store.title(self.id):
            outline = yield from self.reader().read_to_end()
            self._opening = self._opening._replace(name=outline.name)

    @property
    def _lacks_prompt(self) -> bool:
        return self._opening.prompt_ordinal is None

    def summarise_range(self, file: BinaryIO, start: int, end: int) -> Summary | None:
        last = self.rollouts[-1]
        header = last.header()
        if start == 0 or self._lacks_prompt:
            self._opening = opening_of(self.rollouts, self._store)
        if header is None or not self._opening.has_turns:
            return None
        written = self.stamp.modified_ns / 1e9
        summary = Summary(self._opening.name, header.cwd or None, written, header.branch or None, header.scripted)
        # The oldest files have no times of their own.
        act = None if last.bare else _last_act(file, start, end)
        if act:
            kind, time = act
            working = self._opening.tracks_tasks and kind not in _ENDINGS
            summary = summary._replace(last_active=time, status="working" if working else None)
        elif self._summary and not last.bare:
            summary = self._summary
        return summary._replace(status="ended") if self._archived else summary

    def typed_at(self, line: bytes) -> float | None:
        if self.rollouts[-1].bare:
            return super().typed_at(line)
        head = HEAD.match(line)
        if head and head["event"] not in (*PROMPT_EVENTS, *UNDECIDED_EVENTS) and line.rfind(RECORD_START) == 0:
            return None
        for _, record in reversed(records_in(line)):
            kind, body = kind_and_body(record, bare=False)
            if kind == "UserMessage" and isinstance(read_prompt(text_of(body)), Typed):
                return moment(record.get("timestamp"))
        return None


class PackedEntry(CodexEntry):
    """A thread whose last rollout is packed, so that its end is reached only by unpacking all of it."""

    def __init__(self, rollouts: list[Rollout], store: Store, archived: bool = False) -> None:
        super().__init__(rollouts, store, archived)
        self._unpacked: Stamp | None = None
        self._failure: str | None = None

    def unpack(self) -> Job[None]:
        """Does in slices what `summary` would do at once."""
        stamp = self.stamp
        if self._unpacked == stamp:
            return
        try:
            ending = yield from unpacked_ending(self.path)
            file = io.BytesIO(ending)
            self._summary, self._failure = self.summarise_range(file, 0, len(ending)), None
            times = (self.typed_at(line) for _, line in backward(file, 0, len(ending)))
            self._prompted = next(filter(None, times), 0.0)
        except UnreadableError as error:
            self._failure = str(error)
        self._unpacked = stamp

    def _untitled_summary(self) -> Summary | None:
        finish(self.unpack())
        if self._failure:
            raise UnreadableError(self._failure)
        return self._summary

    def prompted(self) -> Job[float]:
        yield from self.unpack()
        last_active = self._summary.last_active if self._summary else 0.0
        return min(self._prompted or last_active, last_active)


def new_entry(rollouts: list[Rollout], store: Store, archived: bool = False) -> CodexEntry:
    kind = PackedEntry if rollouts[-1].packed else CodexEntry
    return kind(rollouts, store, archived)


def _last_act(file: BinaryIO, start: int, end: int) -> tuple[str, float] | None:
    """The kind and the time of the last record that is more than bookkeeping."""
    for _, line in backward(file, start, end):
        for _, record in reversed(records_in(line)):
            kind, _ = kind_and_body(record, bare=False)
            if (kind in _ACTS or kind.startswith("model:")) and (time := moment(record.get("timestamp"))):
                return kind, time
    return None
