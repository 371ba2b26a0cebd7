"""`history.jsonl`: each input of the terminal interface, for all projects. It outlives the transcripts."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from ...model.byte_search import find
from ...model.errors import UnreadableError
from ...model.jobs import Job
from ...model.lazy import lazy_pattern
from ...model.matcher import Matcher, Span
from ...model.query_words import Words, words_of
from ...model.records import Record, decode, mapping, moment, string
from ...model.sieve import lines_found
from ...system.files import open_regular, read_at, read_small
from ...system.folders import lies_inside, scan, stamp_inside
from ...system.lines import MAX_LINE
from ..interface import Input

_CHUNK = 256 << 10
_LONGEST_PASTE = 16 << 20
_PASTE = lazy_pattern(r"\[Pasted text #(\d+)(?: \+\d+ lines?)?\]")
_PLACEHOLDER = lazy_pattern(r"\[Pasted text #\d+(?: \+\d+ lines?)?\]|\[Image #\d+\]")
_PASTED = b"[Pasted text #"


class History:
    def __init__(self, store: str) -> None:
        self._store = store
        self._path = os.path.join(store, "history.jsonl")

    def matching(
        self, matcher: Matcher, wanted: Callable[[str], bool], is_stored: Callable[[str], bool]
    ) -> Job[list[Input]]:
        """Those that may match, oldest first. Long pastes are read only where no transcript has them."""
        if not self._is_there():
            return []
        pastes = self._paste_files()
        words = words_of(matcher)
        found = []
        for start, chunk in self._chunks():
            for at, stop in _likely_lines(chunk, words):
                record = decode(chunk[at:stop]) or {}
                if wanted(string(record.get("project"))):
                    found.append(
                        _input(record, start + at, {} if is_stored(string(record.get("sessionId"))) else pastes)
                    )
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


def _likely_lines(chunk: bytes, words: Words) -> list[Span]:
    """In order. A paste can be stored elsewhere, and can continue a word."""
    end = len(chunk)
    if not words:
        return list(lines_found(chunk, end, lambda start, _: start))
    with_all = set.intersection(*(set(word.lines_in(chunk, end)) for word in words))
    return sorted(with_all.union(lines_found(chunk, end, partial(find, chunk, _PASTED))))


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
