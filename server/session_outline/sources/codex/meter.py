"""A thread's responses, with those of its children, and its context."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...model.damage import records_in
from ...model.errors import ReplacedError, UnreadableError
from ...model.jobs import Job, in_one_slice
from ...model.lazy import lazy_pattern
from ...model.records import Record, count, mapping, moment
from ...model.usage import Context, ContextGauge, Response, Responses
from ...system.lines import positioned
from ..meter import Meter
from .events import kind_and_body
from .kinds import HEAD, RECORD_START
from .tokens import Tokens, tokens_from

if TYPE_CHECKING:
    from .reader import CodexReader

_KINDS = ("session_meta", "task_started", "turn_context", "token_usage_record", "token_count", "compacted")
_KIND = lazy_pattern(b'"(?:%b)"' % "|".join(_KINDS).encode())
_TIMED_ID = lazy_pattern(r"([0-9a-f]{8})-([0-9a-f]{4})-7")
"""A version 7 UUID begins with its time."""
_HEAD_SIZE = 200


class CodexMeter(Meter):
    def __init__(self, reader: "CodexReader", start: int = 0) -> None:
        """The lines before `start` are a copy of the parent's."""
        self._reader, self._position = reader, start
        self._tokens = tokens_from(reader.lines, start) if start else Tokens()
        self._restarts = reader.restarts
        self._children: dict[str, CodexMeter] = {}
        self._gauge = ContextGauge()
        self._window: int | None = None

    def new_responses(self) -> Iterator[Responses | None]:
        reader = self._reader
        yield from reader.read_to_end()
        header = reader.parser.header
        self.is_fork = bool(header and header.forked_from)
        for batch in reader.lines.between(self._position, reader.end):
            if reader.restarts != self._restarts:
                break
            found = [self._take(record, at) for at, line in positioned(iter([batch])) for record in _wanted(line)]
            self._position = batch.at + sum(map(len, batch.lines))
            yield {response.id: response for response in found if response}
        if reader.restarts != self._restarts:
            raise ReplacedError("the transcript was replaced")
        yield from self._of_children()

    def _of_children(self) -> Iterator[Responses | None]:
        for thread in (yield from self._reader.children()):
            try:
                if thread not in self._children and (own := (yield from self._reader.own_part_of(thread))):
                    self._children[thread] = CodexMeter(*own)
                if thread in self._children:
                    yield from self._children[thread].new_responses()
            except ReplacedError:
                raise
            except UnreadableError:
                continue  # The call that started it says why.

    def _take(self, record: Record, at: int) -> Response | None:
        kind, body = kind_and_body(record, bare=False)
        response = self._tokens.take(kind, body, moment(record.get("timestamp")) or 0.0)
        if response and response.input_tokens:
            self._gauge.responded(response.input_tokens)
        if kind == "compacted":
            self._gauge.compacted(str(at))
        elif kind == "token_count":
            self._take_estimate(mapping(body.get("info")))
        return response and self._with_true_time(response)

    def _take_estimate(self, info: Record) -> None:
        """After a compaction or a rollback, Codex records the context as a response with no input."""
        self._window = count(info.get("model_context_window")) or self._window
        last = mapping(info.get("last_token_usage"))
        if not count(last.get("input_tokens")) and (estimate := count(last.get("total_tokens"))):
            self._gauge.estimated(estimate)

    def _with_true_time(self, response: Response) -> Response:
        """A fork stamps the lines that it copies with the time of copying. Their task's id has the real one."""
        header, task = self._reader.parser.header, self._tokens.task
        is_copy = header and header.forked_from and not header.base and task < header.id
        if is_copy and (timed := _TIMED_ID.match(task)):
            return response._replace(time=int(timed[1] + timed[2], 16) / 1000)
        return response

    def context(self) -> Job[Context]:
        return in_one_slice(lambda: self._gauge.context(self._window))


def _wanted(line: bytes) -> list[Record]:
    """A whole line in the usual form names its kind near its start."""
    is_usual = HEAD.match(line) and line.rfind(RECORD_START) == 0
    if _KIND.search(line, 0, _HEAD_SIZE if is_usual else len(line)):
        return [record for _, record in records_in(line)]
    return []
