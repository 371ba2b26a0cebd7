"""`history.jsonl`: each input of the terminal interface, for all projects. It outlives the transcripts."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from ...model.errors import UnreadableError
from ...model.jobs import Job
from ...model.lazy import lazy_pattern
from ...model.matcher import Matcher, fold
from ...model.records import Record, decode, mapping, moment, string
from ...system.files import open_regular, read_at, read_small
from ...system.folders import lies_inside, scan, stamp_inside
from ...system.lines import MAX_LINE
from ..interface import Input

_CHUNK = 256 << 10
_LONGEST_PASTE = 16 << 20
_PASTE = lazy_pattern(r"\[Pasted text #(\d+)(?: \+\d+ lines?)?\]")
_PLACEHOLDER = lazy_pattern(r"\[Pasted text #\d+(?: \+\d+ lines?)?\]|\[Image #\d+\]")
_STORED_PASTE = b'"contentHash"'
_AS_WRITTEN = lazy_pattern(r'[^\s"\\\x00-\x1f]+')
"""Runs of characters that JSON leaves as they are."""


class History:
    def __init__(self, store: str) -> None:
        self._store = store
        self._path = os.path.join(store, "history.jsonl")

    def matching(
        self, matcher: Matcher, wanted: Callable[[str], bool], is_stored: Callable[[str], bool]
    ) -> Job[list[Input]]:
        """Oldest first. Long pastes are read only where no transcript has them."""
        if not self._is_there():
            return []
        pastes = self._paste_files()
        needle = max((run for term in matcher.terms for run in _AS_WRITTEN.findall(term)), key=len, default="")
        found = []
        for start, chunk in self._chunks():
            for at, line in _likely_lines(chunk, needle, with_pastes=bool(pastes)):
                record = decode(line) or {}
                if wanted(string(record.get("project"))):
                    item = _input(record, start + at, {} if is_stored(string(record.get("sessionId"))) else pastes)
                    if matcher.holds_all(fold("\0".join(item.parts))):
                        found.append(item)
                yield
            yield
        return found

    def at(self, position: int) -> Input | None:
        if position < 0 or not self._is_there():
            return None
        with open_regular(self._path) as (file, _):
            file.seek(position)
            record = decode(file.readline(MAX_LINE))
        return _input(record, position, self._paste_files()) if record else None

    def _is_there(self) -> bool:
        return os.path.isfile(self._path) and lies_inside(self._path, self._store)

    def _paste_files(self) -> dict[str, str]:
        folder = os.path.join(self._store, "paste-cache")
        items = scan(folder, []) if lies_inside(folder, self._store) else []
        return {item.name: item.path for item in items if stamp_inside(item, self._store)}

    def _chunks(self) -> Iterator[tuple[int, bytes]]:
        """Whole lines, with their position."""
        with open_regular(self._path) as (file, _):
            start = 0
            while chunk := read_at(file, start, _CHUNK):
                chunk += file.readline(MAX_LINE)
                yield start, chunk
                start += len(chunk)


def _likely_lines(chunk: bytes, needle: str, with_pastes: bool) -> Iterator[tuple[int, bytes]]:
    """Most lines are ruled out unparsed. Lowering the case of ASCII keeps each position, and folding does not."""
    starts = set(_line_starts(chunk.lower(), needle.encode())) if needle.isascii() else set()
    if with_pastes:
        starts.update(_line_starts(chunk, _STORED_PASTE))
    if not chunk.isascii():
        at = 0
        for line in chunk.split(b"\n"):
            if not line.isascii() and needle in fold(line.decode("utf-8", "replace")):
                starts.add(at)
            at += len(line) + 1
    if not needle.isascii():
        starts.update(_line_starts(chunk, b"\\u"))
    for start in sorted(starts):
        yield start, chunk[start : chunk.find(b"\n", start) + 1 or len(chunk)]


def _line_starts(chunk: bytes, needle: bytes) -> Iterator[int]:
    at = 0
    while at < len(chunk) and (at := chunk.find(needle, at)) >= 0:
        yield chunk.rfind(b"\n", 0, at) + 1
        at = chunk.find(b"\n", at) + 1 or len(chunk)


def _input(record: Record, at: int, paste_files: dict[str, str]) -> Input:
    pastes = mapping(record.get("pastedContents"))

    def pasted(placeholder: re.Match[str]) -> str:
        paste = mapping(pastes.get(placeholder[1]))
        if path := paste_files.get(f"{string(paste.get('contentHash'))}.txt"):
            with suppress(UnreadableError):
                return read_small(path, _LONGEST_PASTE).decode("utf-8", "replace")
        return string(paste.get("content")) or placeholder[0]

    text = _PASTE.sub(pasted, string(record.get("display")))
    parts = tuple(part for part in _PLACEHOLDER.split(text) if part.strip())
    return Input(
        at, string(record.get("sessionId")), string(record.get("project")), moment(record.get("timestamp")), text, parts
    )
