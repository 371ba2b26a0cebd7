"""What a list shows of a Claude Code transcript, without reading all of it."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from ...model.damage import records_in
from ...model.jobs import Job
from ...model.records import Record, decode, moment, string
from ...model.session import Summary
from ...system.files import Stamp, open_regular
from ...system.lines import END, backward, forward, positioned
from ...system.raw_search import lines_with_any
from ...system.tail import Tail
from ...system.workspace import Workspace
from ..formats.file_entry import FileEntry
from ..interface import RawText, Traces
from . import heads
from .background import BackgroundJob, background_job
from .edits import EDIT_MARKS, edits_in_line
from .files import SessionFiles
from .folders import is_filed_under, last_recorded_under, may_be_named
from .outline import ClaudeParser
from .reader import ClaudeReader
from .subagent_files import SubagentFiles
from .titles import Titles
from .typed import Machine, Typed, input_of

_TITLE_WINDOW = 32 << 10
_OPENING_WINDOW = 1 << 20
_COMPARED = 200
_TITLE = re.compile(rb'"type":\s*"(?:custom-title|ai-title|summary|continued-in)"')
_MARKER = b'"continued-in"'
_MARKER_HEAD = b'{"type":' + _MARKER
_IN_BACKGROUND = re.compile(rb'"sessionKind": ?"bg"')
_TITLE_MARKS: tuple[bytes, ...] = (b'-title"', b'"summary"')
_RENAME_MARKS = (b'"custom-title"',)
_NOT_MESSAGES = (heads.PROGRESS, heads.ATTACHMENT, heads.BOOKS)


class ClaudeEntry(FileEntry):
    def __init__(self, path: str, stamp: Stamp) -> None:
        self._files = SessionFiles(path)
        super().__init__(self._files.id, path, stamp)
        self._opening = Summary("", None, 0.0)
        self.titles = Titles()
        self._leaves: set[str] = set()
        self._opened = False
        """Whether the first prompt has been seen. A session can begin with commands."""
        self._generated_first = ""
        """The generated title as it stood at the first prompt."""
        self._title_is_exact = False
        self.resumed_in: str | None = None
        """Where an agent has been seen to run it."""
        self._scheduled: set[str] = set()
        """Texts that the program sent by itself. In the queue they look typed."""
        self._saw_marker = False
        self._job = BackgroundJob()
        self._job_read_at: Stamp | None = None

    def reader(self) -> ClaudeReader:
        return ClaudeReader(Tail(self.path), self._files)

    def edit_traces(self) -> Job[Traces]:
        subagents = yield from SubagentFiles(self._files).transcripts()
        return Traces([self.path, *subagents], EDIT_MARKS, edits_in_line)

    def raw_text(self, with_work: bool) -> Job[RawText | None]:
        from .raw_text import raw_text_of

        return raw_text_of([self.path], self._files, with_work)

    def summarise_range(self, file: BinaryIO, start: int, end: int) -> Summary | None:
        if not start:
            self.continued_in, self.may_continue_another = None, True
        if start and (self._opened or start > _OPENING_WINDOW):
            self._read_titles(file, start, end)
        elif not self._read_opening(file, end):
            return None
        summary = self._titled(self._read_ending(file, start, end))
        if self._saw_marker or self.continued_in:
            self.continued_in, self._saw_marker = self._continuation(file, start, end), False
        return summary

    def _continuation(self, file: BinaryIO, start: int, end: int) -> str | None:
        for _, line in backward(file, start, end):
            _, typed_at = self._typed_in(line)
            if typed_at:
                return None
            for record in _last_first(line) if _MARKER in line else ():
                if record.get("type") == "continued-in":
                    return string(record.get("continuedInSessionId")) or None
        return self.continued_in

    def _read_opening(self, file: BinaryIO, end: int) -> bool:
        """Read up to the first prompt, however far in it is, and the titles near the end."""
        parser = ClaudeParser()
        outline, reached = parser.outline, 0
        for at, line in positioned(forward(file, 0, end, 4 << 10)):
            parser.skim([line], at)
            reached = at + len(line)
            self._opened = any(turn.kind == "prompt" and turn.prompt for turn in outline.turns[-1:])
            if self._opened:
                self.may_continue_another = parser.first_id != self.id or bool(_IN_BACKGROUND.search(line))
                break
        self._opening = Summary(outline.name, outline.cwd, 0.0)
        self.titles, self._leaves = parser.titles, set(parser.first_at)
        self._generated_first = parser.titles.generated
        self._title_is_exact = end - reached <= _TITLE_WINDOW and not parser.titles.summaries
        self._read_titles(file, max(reached, end - _TITLE_WINDOW), end)
        return bool(outline.turns)

    def _read_titles(self, file: BinaryIO, start: int, end: int) -> None:
        known = len(self.titles.summaries)
        for lines in lines_with_any(file, start, end, (*_TITLE_MARKS, _MARKER)):
            _take_titles(lines, self.titles)
            self._saw_marker = self._saw_marker or any(_MARKER in line for line in lines)
        self._title_is_exact = self._title_is_exact and len(self.titles.summaries) == known

    def _read_ending(self, file: BinaryIO, start: int, end: int) -> Summary:
        summary = self._summary or self._opening._replace(last_active=self.stamp.modified_ns / 1e9)
        for record in self._ending(file, start, end):
            if _is_message(record) and (time := moment(record.get("timestamp"))):
                entrypoint = string(record.get("entrypoint"))
                return summary._replace(
                    last_active=time,
                    branch=string(record.get("gitBranch")) or summary.branch,
                    scripted=entrypoint.startswith("sdk") if entrypoint else summary.scripted,
                )
        return summary

    def _ending(self, file: BinaryIO, start: int, end: int) -> Iterator[Record]:
        """The records that may be messages, last first."""
        for _, line in backward(file, start, end):
            self._saw_marker = self._saw_marker or line.startswith(_MARKER_HEAD)
            if heads.head_of(line) not in _NOT_MESSAGES:
                yield from _last_first(line)

    def _titled(self, summary: Summary) -> Summary:
        title = self.titles.best(self._holds, self._files.chose_title)
        return summary._replace(title=title or self._opening.title, cwd=self._opening.cwd)

    def _holds(self, leaf: str) -> bool:
        return leaf in self._leaves or self.titles.holds(leaf)

    def resolve_title(self) -> Job[None]:
        if self.summary() is None or self._title_is_exact:
            return
        guessed, end = self.titles, self._end
        titles, marks = Titles(), _TITLE_MARKS
        if guessed.generated != self._generated_first:  # Then it is the last one, and only a rename outranks it.
            titles.generated, marks = guessed.generated, _RENAME_MARKS
        with open_regular(self.path) as (file, _):
            for lines in lines_with_any(file, 0, end, marks):
                _take_titles(lines, titles)
                yield
            yield from titles.find_leaves(forward(file, 0, END))
            if self.titles is not guessed:
                return  # The file has been summarised from its start meanwhile.
            self.titles = titles
            self._read_titles(file, end, END)
        self._title_is_exact = True
        self._summary = self._summary and self._titled(self._summary)

    def prompted(self) -> Job[float]:
        """What a background job was started with was typed elsewhere: its copied history, and its intent."""
        if self._job_read_at != self.stamp:
            self._job, self._job_read_at = background_job(self._files), self.stamp
        time = yield from super().prompted()
        return time if time > self._job.created else 0.0

    def typed_at(self, line: bytes) -> float | None:
        text, time = self._typed_in(line)
        return None if self._job.intent and text.strip() == self._job.intent else time

    def _typed_in(self, line: bytes) -> tuple[str, float | None]:
        """The words and their time, which is None if the user typed nothing in the line."""
        for record in () if heads.head_of(line) else _last_first(line):
            found = input_of(record)
            words, queued = found.text[:_COMPARED], record.get("type") == "queue-operation"
            if isinstance(found, Machine):
                if found.kind == "nudge" and not queued:
                    self._scheduled.add(words)
            elif _is_new_input(record) and not (queued and words in self._scheduled):
                return found.text, moment(record.get("timestamp"))
        return "", None

    def folder(self, workspace: Workspace) -> str | None:
        summary = self.summary()
        if recorded := super().folder(workspace):
            return recorded
        if summary and self.resumed_in and workspace.place(self.resumed_in):
            return self.resumed_in
        # A folder's name is ambiguous only among directories that are encoded alike. A session that was
        # recorded anywhere else was moved or linked here, by Claude Code or by the user.
        name = os.path.basename(os.path.dirname(self.path))
        if summary is None or (summary.cwd and may_be_named(summary.cwd, name)):
            return None
        return next((root.path for root in workspace.roots if is_filed_under(root.path, name)), None)

    def home(self, workspace: Workspace) -> Job[str | None]:
        """Claude Code files a transcript under the directory in which it goes on, and moves it along with that."""
        recorded = yield from super().home(workspace)
        name = os.path.basename(os.path.dirname(self.path))
        if recorded and may_be_named(recorded, name):
            return recorded
        known = next((root.path for root in workspace.roots if is_filed_under(root.path, name)), None)
        return known or (yield from last_recorded_under(name, self.path)) or recorded


def _take_titles(lines: Iterable[bytes], titles: Titles) -> None:
    for line in filter(_TITLE.search, lines):
        for _, record in records_in(line):
            titles.take(record)


def _last_first(line: bytes) -> list[Record]:
    if record := decode(heads.without_images(line)):
        return [record]
    return [record for _, record in reversed(records_in(line))]


def _is_message(record: Record) -> bool:
    if record.get("type") in ("user", "assistant"):
        return True
    return _is_new_input(record) and isinstance(input_of(record), Typed)


def _is_new_input(record: Record) -> bool:
    """Not a subagent's, nor the queue handing on what it was given earlier."""
    return record.get("isSidechain") is not True and record.get("operation") in (None, "enqueue")
