"""The `agent-transcripts` files. They have no ids, results, tokens or directory."""

import io
import os
from collections.abc import Iterator
from functools import partial
from itertools import islice

from ...model.errors import UnreadableError
from ...model.jobs import Job, in_one_slice
from ...model.records import Record, mapping, string
from ...model.session import USED, Summary
from ...model.work import Work
from ...system.files import Stamp, open_regular, stamp_at
from ...system.folders import scan
from ...system.lines import MAX_LINE, Batch, Lines, forward
from ...system.tail import Tail
from ..formats.jsonl import lines_of
from ..formats.messages import MessageParser, MessageReader, UserText, as_blocks
from ..formats.opening import first_prompt, has_its_opening
from ..interface import Entry, Traces
from ..subagents import Subagents
from .children import ChildIndex
from .prompts import is_numbered, read_user
from .text_form import text_records

_TASK = "Task"


class TranscriptParser(MessageParser):
    def __init__(self, session: str) -> None:
        super().__init__()
        self._session = session

    def message(self, record: Record) -> tuple[object, object]:
        return record.get("role") or record.get("type"), as_blocks(mapping(record.get("message")).get("content"))

    def read_user(self, text: str) -> UserText:
        return read_user(text)

    def is_numbered(self, text: str) -> bool:
        return is_numbered(text)

    def said(self, text: str) -> str:
        return text.rstrip().removesuffix("[REDACTED]").rstrip()

    def key(self, record: Record, number: str) -> str:
        """The text form numbers its messages itself."""
        if "number" in record:
            own = record["number"]
            number = str(own) if type(own) is int else f"unnumbered {number}"
        return f"{self._session} {number}"

    def take(self, record: Record, at: int) -> str:
        if record.get("type") != "turn_ended":
            return super().take(record, at)
        if record.get("status") == "error":
            self.outline.say("error", string(record.get("error")) or "The turn ended in an error", at)
        elif record.get("status") == "aborted":
            self.outline.say("interrupted", "Interrupted", at)
        return USED

    def take_call(self, block: Record, at: int) -> None:
        super().take_call(block, at)
        if block.get("name") == _TASK:
            self.outline.turns[-1].delegates = True


class TranscriptReader(MessageReader):
    def __init__(self, lines: Lines, session: str = "", cwd: str | None = None, subagents: str | None = None) -> None:
        self._session, self._cwd, self._subagent_folder = session, cwd, subagents
        self._subagents: Subagents[TranscriptReader] = Subagents(0)
        self._index = ChildIndex()
        super().__init__(lines)

    def new_parser(self) -> TranscriptParser:
        parser = TranscriptParser(self._session)
        parser.outline.cwd = self._cwd
        return parser

    def work(self, index: int) -> Job[Work]:
        work = yield from super().work(index)
        if self._subagent_folder and work.turn.delegates:
            work.side_files = yield from self._nest(work, os.path.join(self._subagent_folder, ""))
        return work

    def _nest(self, work: Work, folder: str) -> Job[dict[str, object]]:
        """Returns the work's side files."""
        side_files: dict[str, object] = {folder: stamp_at(folder)}
        calls = [call for call in work.calls if call.name == _TASK]
        if any(path is None for _, path in self._index.match(calls)):
            files = [item for item in scan(folder, []) if item.is_file(follow_symlinks=False)]
            paths = sorted(item.path for item in files if item.name.endswith(".jsonl"))
            yield from self._index.learn(paths, lambda path: self._subagents.read(path, partial(self._child, path)))
        for call, path in self._index.match(calls):
            if path is None:
                call.subagent_trouble = self._index.trouble
            else:
                side_files[path] = stamp_at(path)
                yield from self._subagents.attach(call, path, partial(self._child, path), lambda _: 0)
        return side_files

    def _child(self, path: str) -> "TranscriptReader":
        return TranscriptReader(Tail(path), os.path.basename(path), self._cwd)


class TranscriptEntry(Entry):
    def __init__(self, path: str, stamp: Stamp) -> None:
        self.id, self.path, self.stamp = os.path.splitext(os.path.basename(path))[0], path, stamp
        self.cwd: str | None = None
        self._title: str | None = None
        """None if it has no turns."""
        self._has_prompt = False
        self._titled_at: Stamp | None = None
        self._follower: TranscriptReader | None = None
        self._prompts = 0
        self._prompted = 0.0

    def summary(self) -> Summary | None:
        old, new = self._titled_at, self.stamp
        only_grew = old is not None and old.inode == new.inode and old.size < new.size
        if old != new and not (only_grew and self._has_prompt):
            reader = self.reader()
            while not has_its_opening(reader.outline, reader.end) and reader.read():
                pass
            self._title = reader.outline.name if reader.outline.turns else None
            self._has_prompt = first_prompt(reader.outline) is not None
        self._titled_at = new
        return None if self._title is None else Summary(self._title, self.cwd, new.modified_ns / 1e9)

    def prompted(self) -> Job[float]:
        """Where a prompt has no time, the file's when we first saw it serves. Later output does not move it."""
        self._follower = self._follower or self.reader()
        turns = (yield from self._follower.read_to_end()).turns
        written = self.stamp.modified_ns / 1e9
        if turns and len(turns) != self._prompts:
            # Recorded times are cut to the minute.
            recorded = turns[-1].time + 59 if turns[-1].time else written
            self._prompts, self._prompted = len(turns), min(recorded, written)
        return self._prompted

    def edit_traces(self) -> Job[Traces | None]:
        subagents = scan(os.path.join(os.path.dirname(self.path), "subagents"), [])
        paths = [self.path, *(item.path for item in subagents if item.is_file(follow_symlinks=False))]
        return in_one_slice(lambda: Traces(paths))

    def reader(self) -> TranscriptReader:
        lines = _TextLines(self.path) if self.path.endswith(".txt") else Tail(self.path)
        folder = os.path.dirname(self.path)
        subagents = os.path.join(folder, "subagents")
        nested = os.path.basename(folder) == self.id and not os.path.islink(subagents)
        return TranscriptReader(lines, self.id, self.cwd, subagents if nested else None)


class _TextLines:
    """`Lines` of a transcript in the text form, converted as they are read, and again whenever it changes."""

    _RECORDS_IN_A_SLICE = 100

    def __init__(self, path: str) -> None:
        self._path = path
        self._stamp: Stamp | None = None
        self._records: Iterator[Record] = iter(())
        self._made = io.BytesIO()
        self.progress = 0.0

    def read(self) -> Batch | None:
        with open_regular(self._path) as (file, stamp):
            if stamp.size > MAX_LINE:
                raise UnreadableError(f"the text transcript is larger than {MAX_LINE >> 20} MB")
            if self._stamp is None:
                text = file.read(stamp.size).decode("utf-8-sig", "replace").replace("\r\n", "\n")
                self._stamp, self._records, self._made = stamp, text_records(text), io.BytesIO()
            elif self._stamp != stamp:
                self._stamp = None
                return Batch(0, [], restart=True)
        lines = [lines_of([record]) for record in islice(self._records, self._RECORDS_IN_A_SLICE)]
        at = self._made.seek(0, os.SEEK_END)
        self._made.writelines(lines)
        self.progress = min(at / stamp.size, 1.0) if lines else 1.0
        return Batch(at, lines) if lines else None

    def between(self, start: int, end: int) -> Iterator[Batch]:
        return forward(self._made, start, end)
