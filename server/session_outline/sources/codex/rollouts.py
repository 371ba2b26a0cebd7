"""Rollout files: their names, their headers, and several of them as one run of lines."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import BinaryIO, NamedTuple

from ...model.errors import UnreadableError
from ...model.records import Record, count, decode, mapping, mappings, string
from ...system.tail import END, Batch, Converted, Lines, Stamp, Tail, forward, open_regular, positioned

MAX_UNPACKED = 512 << 20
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


def read_header(record: Record) -> Header:
    meta = mapping(record.get("payload")) or record
    source, base = meta.get("source"), mapping(meta.get("history_base"))
    subagent = mapping(source).get("subagent")
    spawn = mapping(mapping(subagent).get("thread_spawn"))
    return Header(
        id=string(meta.get("id")),
        cwd=string(meta.get("cwd")),
        branch=string(mapping(meta.get("git")).get("branch")),
        is_child=type(source) is dict,
        scripted=source == "exec",
        parent=string(meta.get("parent_thread_id")) or string(spawn.get("parent_thread_id")),
        is_review=subagent == "review",
        forked_from=string(meta.get("forked_from_id")),
        base=(string(base.get("thread_id")), count(base.get("end_ordinal_exclusive"))) if base else None,
        own_from=count(meta.get("subagent_history_start_ordinal")),
    )


def is_header(record: Record) -> bool:
    return record.get("type") == "session_meta" or is_bare_header(record)


def is_bare_header(record: Record) -> bool:
    return "type" not in record and "id" in record and "timestamp" in record


def cwd_in(text: str) -> str:
    """The oldest files name their directory only in a message to the model."""
    match = _CWD.search(text) if text.startswith("<environment_context>") else None
    return (match[1] or match[2] or "") if match else ""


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
        old, new = self._read_at, self.stamp
        if old != new and not (
            old and self._header and self._header.cwd and old.inode == new.inode and old.size < new.size
        ):
            with self._streamed() as file:
                self._header = self._read_header(positioned(forward(file, 0, END, 32 << 10)))
            self._read_at = new
        return self._header

    def _read_header(self, lines: Iterator[tuple[int, bytes]]) -> Header | None:
        line = b""
        for at, line in islice(lines, _OPENING):  # noqa: B007
            if (record := decode(line)) and is_header(record):
                break
        else:
            if line.endswith(b"\n") or b"\0" in line:
                raise UnreadableError(f"{self.path} does not begin with a Codex header in UTF-8")
            return None
        header, self.body, self.bare = read_header(record), at + len(line), is_bare_header(record)
        for _, line in islice(lines, 0 if header.cwd else _OPENING):
            for block in mappings((decode(line) or {}).get("content")):
                if cwd := cwd_in(string(block.get("text"))):
                    return header._replace(cwd=cwd)
        return header

    @contextmanager
    def _streamed(self) -> Iterator[BinaryIO]:
        with open_regular(self.path) as (file, _):
            yield io.BytesIO(_unpack(file, 1 << 20, whole=False)) if self.packed else file

    @contextmanager
    def opened(self) -> Iterator[tuple[BinaryIO, Stamp]]:
        with open_regular(self.path) as (file, stamp):
            if self.packed:
                data = _unpack(file)
                yield io.BytesIO(data), stamp._replace(size=len(data))
            else:
                yield file, stamp

    def lines(self) -> Lines:
        return Converted(self.path, _unpack) if self.packed else Tail(self.path)


def _unpack(file: BinaryIO, limit: int = MAX_UNPACKED, whole: bool = True) -> bytes:
    try:
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
    except ImportError:
        raise UnreadableError("this Python cannot unpack .zst files; Python 3.14 and newer can") from None
    chunks, size = [], 0
    try:
        with zstd.ZstdFile(file) as unpacked:
            while size <= limit and (chunk := unpacked.read(1 << 20)):
                chunks.append(chunk)
                size += len(chunk)
    except (zstd.ZstdError, EOFError):
        raise UnreadableError("the archive is damaged") from None
    if whole and size > limit:
        raise UnreadableError(f"the archive unpacks to more than {limit >> 20} MB")
    return b"".join(chunks)


class History:
    """`Lines` of rollouts end to end. Each earlier one may stop at an ordinal, and only the last is followed."""

    def __init__(self, pieces: list[tuple[Rollout, int]]) -> None:
        self._pieces = pieces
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
        if batch is None and index == len(self._lines) - 1:
            return None
        at = self._starts[index] + batch.at if batch else self._end
        lines = batch.lines if batch else []
        kept = next((n for n, line in enumerate(lines) if _ordinal(line) >= limit), len(lines)) if limit < END else None
        self._end = at + sum(map(len, lines[:kept]))
        if batch is None or (kept is not None and kept < len(lines)):
            self._starts.append(self._end)
        return Batch(at, lines[:kept], overlong=batch.overlong if batch else 0)

    def between(self, start: int, end: int) -> Iterator[Batch]:
        for lines, first, last in zip(self._lines, self._starts, [*self._starts[1:], END], strict=False):
            if start < last and end > first:
                for batch in lines.between(max(start - first, 0), min(end, last) - first):
                    yield batch._replace(at=first + batch.at)


def _ordinal(line: bytes) -> int:
    match = _ORDINAL.search(line)
    return int(match[1]) if match else -1
