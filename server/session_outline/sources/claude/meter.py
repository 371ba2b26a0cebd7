"""A session's responses and its context, from a scan of raw bytes."""

from collections.abc import Iterator

from ...model.byte_search import find, rfind
from ...model.damage import records_in
from ...model.errors import ReplacedError, UnreadableError
from ...model.jobs import Job
from ...model.lazy import lazy_pattern
from ...model.records import Record, count, mapping, string
from ...model.usage import Context, ContextGauge, Response, Responses
from ...system.growing import FixedLines, Growing, GrowingFile
from ...system.lines import Lines
from ..meter import Meter
from .background import background_job
from .files import SessionFiles
from .responses import USAGE_KEY, line_around, records_with_responses, responses_in
from .subagent_files import SubagentFiles

_FORK_MARK = b'"forkedFrom"'
_SESSION_ID = lazy_pattern(rb'"sessionId": ?"([\w-]+)"')
_OPENING = 64 << 10
_CONTEXT_MARKS = (b'"compact_boundary"', b"## Context Usage")
_AMOUNT = r"(\d{1,9}(?:\.\d+)?[kKmM]?)"
_REPORT = lazy_pattern(rf"## Context Usage\s+\*\*Model:\*\* ([\w.@:/-]+)\S*\s+\*\*Tokens:\*\* ~?{_AMOUNT} / {_AMOUNT}")
"""What `/context` leaves. It is the only record of the window's size."""
_MULTIPLES = {"k": 1_000, "m": 1_000_000}


class ClaudeMeter(Meter):
    def __init__(self, lines: Lines, files: SessionFiles | None) -> None:
        self._files = files
        self._transcripts, self._gauged = _transcripts(lines, files), _transcripts(lines, files)
        self._subagents: dict[str, GrowingFile] = {}
        self._gauge = ContextGauge()
        self._model = ""
        self._windows: dict[str, int] = {}
        self._has_begun = False

    def new_responses(self) -> Iterator[Responses | None]:
        for transcript in self._transcripts:
            for chunk, end in transcript.new_chunks():
                if not self._has_begun:
                    self._has_begun, self.is_fork = True, self._is_fork(chunk)
                yield responses_in(chunk, end)
        if self._files:
            search = SubagentFiles(self._files)
            paths = (yield from search.transcripts()) + (yield from search.warm_ups())
            yield from self._of_subagents(paths)

    def _is_fork(self, first_chunk: bytes) -> bool:
        if find(first_chunk, _FORK_MARK, 0, _OPENING) >= 0:
            return True
        if self._files is None:
            return False
        # In some versions, the history that a fork copies keeps the id of the session that it came from.
        first_id = _SESSION_ID.search(first_chunk, 0, _OPENING)
        is_anothers = first_id is not None and first_id[1].decode() not in self._files.paths[0]
        return is_anothers or bool(background_job(self._files).forked_from)

    def _of_subagents(self, paths: list[str]) -> Iterator[Responses | None]:
        for path in paths:
            try:
                for chunk, end in self._subagents.setdefault(path, GrowingFile(path)).new_chunks():
                    yield responses_in(chunk, end)
            except ReplacedError:
                raise
            except UnreadableError:
                continue  # The call that started it says why.
            yield None

    def context(self) -> Job[Context]:
        for transcript in self._gauged:
            for chunk, end in transcript.new_chunks():
                done = 0
                for start, stop in _lines_with_marks(chunk, end):
                    self._take_responses(chunk, done, start)
                    for _, record in records_in(chunk[start:stop]):
                        self._take(record)
                    done = start
                self._take_responses(chunk, done, end)
                yield
        return self._gauge.context(self._windows.get(self._model))

    def _take_responses(self, chunk: bytes, start: int, end: int) -> None:
        """Of a run of responses, only the first and the last can matter."""
        for from_the_end in (False, True):
            if response := _own_response(chunk, start, end, from_the_end):
                self._gauge.responded(response.input_tokens)
                self._model = response.model

    def _take(self, record: Record) -> None:
        if record.get("isSidechain") is True:
            return
        if record.get("subtype") == "compact_boundary":
            counts = mapping(record.get("compactMetadata"))
            self._gauge.compacted(
                string(record.get("uuid")), count(counts.get("preTokens")), count(counts.get("postTokens"))
            )
        elif record.get("isMeta") and (report := _REPORT.match(string(mapping(record.get("message")).get("content")))):
            model, used, window = report.groups()
            self._windows[model] = _amount(window)
            context = self._gauge.context(None)
            if context.is_estimate or context.tokens is None:
                self._gauge.estimated(_amount(used))


def _amount(text: str) -> int:
    multiple = _MULTIPLES.get(text[-1].lower())
    return round(float(text[:-1]) * multiple if multiple else float(text))


def _transcripts(lines: Lines, files: SessionFiles | None) -> list[Growing]:
    return [GrowingFile(path) for path in files.paths] if files else [FixedLines(lines)]


def _lines_with_marks(chunk: bytes, end: int) -> list[tuple[int, int]]:
    spans = set()
    for mark in _CONTEXT_MARKS:
        stop = 0
        while (at := find(chunk, mark, stop, end)) >= 0:
            start, stop = line_around(chunk, at, end)
            spans.add((start, stop))
    return sorted(spans)


def _own_response(chunk: bytes, start: int, end: int, from_the_end: bool) -> Response | None:
    """The first or the last in a range that is no subagent's."""
    search = rfind if from_the_end else find
    while start < end and (at := search(chunk, USAGE_KEY, start, end)) >= 0:
        first, stop = line_around(chunk, at, end)
        for record, response in reversed(records_with_responses(chunk[first:stop])):
            if record.get("isSidechain") is not True and response.input_tokens:
                return response
        start, end = (start, first) if from_the_end else (stop, end)
    return None
