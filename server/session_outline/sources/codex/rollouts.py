"""Rollout files: their names, their headers, and several of them as one run of lines."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, takewhile
from typing import BinaryIO, NamedTuple

from ...model.damage import records_in
from ...model.errors import UnreadableError
from ...model.records import Record, count, decode, mapping, mappings, moment, string
from ...system.files import Stamp, open_regular
from ...system.lines import END, Batch, Lines, forward, positioned
from ...system.tail import Tail
from .archives import Archive, unpacked

NAME = re.compile(r"rollout-[\dT-]{19}-([0-9A-Fa-f-]{36})(?:_([0-9A-Fa-f-]{36}))?\.jsonl(\.zst)?")
_ORDINAL = re.compile(rb'"ordinal"\s*:\s*(\d{1,15})')
_CWD = re.compile(r"<cwd>(.*?)</cwd>|Current working directory: (.*)")
_OPENING = 8


class Header(NamedTuple):
    id: str
    cwd: str
    branch: str
    is_child: bool
    scripted: bool
    parent: str
    is_review: bool
    forked_from: str
    base: tuple[str, int] | None
    """The rollout that holds the earlier history, and the first of its ordinals that is left out."""
    own_from: int
    """A child's lower ordinals are its parent's history."""
    nickname: str
    time: float


def read_header(record: Record) -> Header:
    meta = mapping(record.get("payload")) or record
    source, base = meta.get("source"), mapping(meta.get("history_base"))
    subagent = mapping(source).get("subagent")
    spawn = mapping(mapping(subagent).get("thread_spawn"))
    return Header(
        id=string(meta.get("id")),
        cwd=string(meta.get("cwd")),
        branch=string(mapping(meta.get("git")).get("branch")),
        is_child=type(source) is dict and "custom" not in source,
        scripted=source == "exec",
        parent=string(meta.get("parent_thread_id")) or string(spawn.get("parent_thread_id")),
        is_review=subagent == "review",
        forked_from=string(meta.get("forked_from_id")),
        base=(string(base.get("thread_id")), count(base.get("end_ordinal_exclusive"))) if base else None,
        own_from=count(meta.get("subagent_history_start_ordinal")),
        nickname=string(meta.get("agent_nickname")) or string(spawn.get("agent_nickname")),
        time=moment(record.get("timestamp")) or 0.0,
    )


def is_header(record: Record) -> bool:
    return record.get("type") == "session_meta" or is_bare_header(record)


def is_bare_header(record: Record) -> bool:
    return "type" not in record and "id" in record and "timestamp" in record


def cwd_in(text: str) -> str:
    """The oldest files name their directory only in a message to the model."""
    match = _CWD.search(text) if text.startswith("<environment_context>") else None
    if match is None:
        return ""
    return match[1] or match[2] or ""


class Rollout:
    def __init__(self, path: str, stamp: Stamp) -> None:
        name = NAME.fullmatch(os.path.basename(path))
        self.path, self.stamp = path, stamp
        self.thread = name[1] if name else ""
        self.id = (name[2] or name[1]) if name else ""
        self.is_first = self.id == self.thread
        self.packed = path.endswith(".zst")
        self.bare = False
        self.body = 0
        """Where the lines after the header begin."""
        self._header: Header | None = None
        self._read_at: Stamp | None = None

    def header(self) -> Header | None:
        """Read once, and again only if the file is replaced or did not yet name its directory."""
        if self._read_at != self.stamp and not self._has_only_grown():
            with self.streamed() as file:
                self._header = self._read_header(positioned(forward(file, 0, END, 32 << 10)))
            self._read_at = self.stamp
        return self._header

    def _has_only_grown(self) -> bool:
        old, new = self._read_at, self.stamp
        if old is None or self._header is None or not self._header.cwd:
            return False
        return old.inode == new.inode and old.size < new.size

    def _read_header(self, lines: Iterator[tuple[int, bytes]]) -> Header | None:
        line = b""
        for at, line in islice(lines, _OPENING):
            for _, record in records_in(line):
                if is_header(record):
                    self.body, self.bare = at + len(line), is_bare_header(record)
                    header = read_header(record)
                    return header if header.cwd else header._replace(cwd=_cwd_among(islice(lines, _OPENING)))
        if line.endswith(b"\n") or b"\0" in line:
            raise UnreadableError(f"{self.path} does not begin with a Codex header in UTF-8")
        return None

    @contextmanager
    def streamed(self) -> Iterator[BinaryIO]:
        """The file, for `forward`."""
        with open_regular(self.path) as (file, _):
            yield unpacked(file) if self.packed else file

    def lines(self) -> Lines:
        return Archive(self.path) if self.packed else Tail(self.path)


def _cwd_among(lines: Iterator[tuple[int, bytes]]) -> str:
    for _, line in lines:
        for block in mappings((decode(line) or {}).get("content")):
            if cwd := cwd_in(string(block.get("text"))):
                return cwd
    return ""


class History:
    """`Lines` of rollouts end to end. Each earlier one may stop at an ordinal, and only the last is followed."""

    def __init__(self, pieces: list[tuple[Rollout, int]]) -> None:
        self._pieces = pieces
        self.rollouts = [rollout for rollout, _ in pieces]
        self._begin()

    def _begin(self) -> None:
        self._lines = [rollout.lines() for rollout, _ in self._pieces]
        self._starts = [0]
        self._end = 0

    @property
    def progress(self) -> float:
        return (len(self._starts) - 1 + self._lines[len(self._starts) - 1].progress) / len(self._lines)

    def read(self) -> Batch | None:
        index = len(self._starts) - 1
        batch, limit = self._lines[index].read(), self._pieces[index][1]
        if batch and batch.restart:
            self._begin()
            return batch
        if batch is None:
            return None if index == len(self._lines) - 1 else self._next_piece(Batch(self._end, []))
        kept = _before(limit, batch.lines)
        own = batch._replace(at=self._starts[index] + batch.at, lines=kept)
        self._end = own.at + sum(map(len, kept))
        return own if len(kept) == len(batch.lines) else self._next_piece(own)

    def _next_piece(self, last: Batch) -> Batch:
        self._starts.append(self._end)
        return last

    def between(self, start: int, end: int) -> Iterator[Batch]:
        starts = self._starts
        for index in range(bisect_right(starts, start) - 1, len(starts)):
            first = starts[index]
            last = starts[index + 1] if index + 1 < len(starts) else END
            if first >= end:
                return
            for batch in self._lines[index].between(max(start - first, 0), min(end, last) - first):
                yield batch._replace(at=first + batch.at)


def _before(limit: int, lines: list[bytes]) -> list[bytes]:
    """The lines up to the first whose ordinal reaches a limit."""
    return lines if limit == END else list(takewhile(lambda line: _ordinal(line) < limit, lines))


def _ordinal(line: bytes) -> int:
    match = _ORDINAL.search(line)
    return int(match[1]) if match else -1
