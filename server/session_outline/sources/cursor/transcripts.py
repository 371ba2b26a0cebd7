"""The `agent-transcripts` files. They have no ids, results, tokens or directory."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from functools import partial
from typing import BinaryIO

from ...model.errors import UnreadableError
from ...model.jobs import Job
from ...model.records import Record, leaves, mapping, mappings, string
from ...model.session import USED, Summary, Work
from ...system.folders import scan
from ...system.tail import MAX_LINE, Converted, Lines, Stamp, Tail, stamp_at
from ..formats.jsonl import lines_of
from ..formats.messages import MessageParser, MessageReader
from ..interface import Entry
from ..subagents import Subagents

_TIME = re.compile(r"<timestamp>\w+, (\w{3})\w* (\d+, \d+, \d+:\d+ [AP]M) \(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)")
_MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec"
_INJECTED = re.compile(r"\s*<(?:user_info|system_reminder|attached_files|rules|git_status|agent_transcripts)>")
_TEXT_MARK = re.compile(r"^(user:|assistant:)[ \t]*\r?$|^\[(Thinking|Tool call|Tool result)\] ?", re.MULTILINE)


class TranscriptParser(MessageParser):
    def __init__(self, session: str) -> None:
        super().__init__()
        self._session = session
        self._time: float | None = None

    def message(self, record: Record) -> tuple[object, object]:
        content = mapping(record.get("message")).get("content")
        return record.get("role") or record.get("type"), [{"type": "text", "text": content}] if string(
            content
        ) else content

    def typed(self, text: str) -> str | None:
        before, tag, rest = text.partition("<user_query>")
        self._time = _time_in(before)
        if tag:
            return (rest.rpartition("</user_query>")[0] or rest).strip()
        return None if _INJECTED.match(text) else text

    def said(self, text: str) -> str:
        return text.rstrip().removesuffix("[REDACTED]").rstrip()

    def key(self, record: Record) -> str:
        del record
        return f"{self._session} {len(self.outline.turns)}"

    def take(self, record: Record, at: int) -> str:
        if record.get("type") == "turn_ended":
            if record.get("status") == "error":
                self.outline.say("error", string(record.get("error")) or "The turn ended in an error", at)
            elif record.get("status") == "aborted":
                self.outline.say("interrupted", "Interrupted", at)
            return USED
        verdict = super().take(record, at)
        for turn in self.outline.turns[-1:]:
            turn.time = self._time if turn.start == at else turn.time
            turn.delegates |= "Task" in (block.get("name") for block in mappings(self.message(record)[1]))
        return verdict


def _time_in(text: str) -> float | None:
    if not (match := _TIME.search(text)) or match[1] not in _MONTHS:
        return None
    try:
        day, year, hour, minute = map(int, re.findall(r"\d+", match[2]))
        offset = timedelta(hours=int(match[4] or 0), minutes=int(match[5] or 0)) * (-1 if match[3] == "-" else 1)
        month, hour = _MONTHS.index(match[1]) // 3 + 1, hour % 12 + 12 * match[2].endswith("PM")
        time = datetime(year, month, day, hour, minute, tzinfo=timezone(offset))
    except (ValueError, OverflowError):
        return None
    return time.timestamp() if 1970 < year < 3000 else None


class TranscriptReader(MessageReader):
    def __init__(self, lines: Lines, session: str = "", cwd: str | None = None, subagents: str | None = None) -> None:
        self._session, self._cwd, self._subagent_folder = session, cwd, subagents
        self._subagents: Subagents[TranscriptReader] = Subagents(0)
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
        calls = [call for call in work.calls if call.name == "Task"]
        for item in scan(folder, []):
            if not item.name.endswith(".jsonl") or not item.is_file(follow_symlinks=False):
                continue
            stamp, new_reader = stamp_at(item.path), partial(TranscriptReader, Tail(item.path), item.name, self._cwd)
            with suppress(UnreadableError):
                turns = (yield from self._subagents.read(item.path, new_reader)).outline.turns
                for call in calls:
                    if turns and turns[0].prompt in map(str.strip, leaves(call.input)):
                        side_files[item.path] = stamp
                        yield from self._subagents.attach(call, item.path, new_reader, lambda _: 0)
        return side_files


class TranscriptEntry(Entry):
    def __init__(self, path: str, stamp: Stamp) -> None:
        self.id, self.path, self.stamp = os.path.splitext(os.path.basename(path))[0], path, stamp
        self.cwd: str | None = None
        self._title: tuple[Stamp, str | None] | None = None
        self._follower: TranscriptReader | None = None
        self._last_prompt = (0, 0.0)
        """Its number and its time."""

    def summary(self) -> Summary | None:
        known, stamp = self._title, self.stamp
        grew = known and known[1] is not None and known[0].inode == stamp.inode and known[0].size < stamp.size
        if known is None or (known[0] != stamp and not grew):
            reader = self.reader()
            while not reader.outline.turns and reader.read():
                pass
            known = stamp, reader.outline.name if reader.outline.turns else None
        self._title = stamp, known[1]
        return None if known[1] is None else Summary(known[1], self.cwd, stamp.modified_ns / 1e9)

    def prompted(self) -> Job[float]:
        """Where a prompt has no time, the file's when we first saw it serves. Later output does not move it."""
        self._follower = self._follower or self.reader()
        turns = (yield from self._follower.read_to_end()).turns
        written = self.stamp.modified_ns / 1e9
        if turns and len(turns) != self._last_prompt[0]:
            # Recorded times are cut to the minute.
            recorded = turns[-1].time + 59 if turns[-1].time else written
            self._last_prompt = len(turns), min(recorded, written)
        return self._last_prompt[1]

    def reader(self) -> TranscriptReader:
        lines = Converted(self.path, _from_text) if self.path.endswith(".txt") else Tail(self.path)
        folder = os.path.dirname(self.path)
        subagents = os.path.join(folder, "subagents")
        nested = os.path.basename(folder) == self.id and not os.path.islink(subagents)
        return TranscriptReader(lines, self.id, self.cwd, subagents if nested else None)


def _from_text(file: BinaryIO) -> bytes:
    data = file.read(MAX_LINE + 1)
    if len(data) > MAX_LINE:
        raise UnreadableError(f"the text transcript is larger than {MAX_LINE >> 20} MB")
    return lines_of(_text_records(data.decode("utf-8-sig", "replace").replace("\r\n", "\n")))


def _text_records(text: str) -> Iterator[Record]:
    """The older plain-text form as records of the newer."""
    parts = _TEXT_MARK.split(text)
    for role, mark, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        first, _, rest = body.strip("\n").partition("\n")
        if mark in ("Tool call", "Tool result"):
            # A call's lines are indented, and the agent's text goes on after them.
            indented = re.match(r"(?:(?:[ \t].*)?(?:\n|$))*", rest)
            inside, after = (indented[0], rest[indented.end() :]) if indented else ("", rest)
            arguments = dict(re.findall(r"(?m)^\s+(\w+)[:=] ?(.*)", inside))
            blocks = [{"type": "tool_use", "name": first, "input": arguments}] * (mark == "Tool call")
            blocks.append({"type": "text", "text": after})
        else:
            blocks = [{"type": "thinking", "thinking": first}] * bool(mark)
            blocks.append({"type": "text", "text": rest if mark else body.strip("\n")})
        yield {"role": "user" if role == "user:" else "assistant", "message": {"content": blocks}}
