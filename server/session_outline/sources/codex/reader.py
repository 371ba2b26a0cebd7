"""A Codex thread with its children."""

from contextlib import suppress
from itertools import islice
from typing import Protocol

from ...model.errors import UnreadableError
from ...model.records import decode, mapping, string
from ...model.session import Call, Usage, Work, total_usage
from ...system.tail import Lines, positioned
from ..formats.jsonl import LineReader
from .events import kind_and_body
from .outline import CodexParser
from .work import CodexWorkParser, Tokens

MAX_DEPTH = 5
_TOTAL_WINDOW = 256 << 10


class Threads(Protocol):
    """What a reader needs to know of the store."""

    def title(self, thread: str) -> str | None: ...

    def lines(self, thread: str) -> Lines | None: ...

    def children(self, thread: str, reviews: bool = False) -> list[str]: ...


class CodexReader(LineReader[CodexParser, CodexWorkParser]):
    def __init__(self, lines: Lines, threads: Threads | None = None, depth: int = 0) -> None:
        self._threads, self._depth = threads, depth
        self._children: dict[str, CodexReader] = {}
        super().__init__(lines)

    def new_parser(self) -> CodexParser:
        return CodexParser(child=self._depth > 0)

    def new_work_parser(self, index: int) -> CodexWorkParser:
        turn = self.outline.turns[index]
        # A turn can begin by repeating the last running total, which is then no response of its own.
        earlier = self._tokens(max(turn.start - _TOTAL_WINDOW, 0), turn.start)
        return CodexWorkParser(turn, self.parser.origins[index], self.parser.bare, Tokens(earlier.total))

    def read(self) -> bool:
        if super().read():
            return True
        if self._threads and self.outline.id:
            self.outline.title = self._threads.title(self.outline.id) or self.outline.title
        return False

    def work(self, index: int) -> Work:
        parser, origins, turn = self.parse_work(index), self.parser.origins, self.outline.turns[index]
        late = [at for at in self.parser.late.get(origins[index].task, ()) if at >= turn.end]
        alone = not any(origin.steered for origin in origins[index + 1 : index + 2])
        for at in late[parser.late_taken :]:
            for _, record in islice(self.records(at, self.end), 1):
                parser.take_step(record, at, late=True, alone=alone)
        parser.late_taken = len(late)
        for thread, call in parser.children.items():
            self._nest(call, thread)
        if parser.review and self._threads and self.outline.id:
            for thread in self._threads.children(self.outline.id, reviews=True):
                child = self._child(thread)
                times = [item.time for item in child.outline.turns[:1]] if child else []
                if parser.review.subagent is None and times and (times[0] or 0) >= (turn.time or 0) - 1:
                    parser.children[thread] = parser.review
                    self._nest(parser.review, thread)
        return parser.total()

    def _nest(self, call: Call, thread: str) -> None:
        child = self._child(thread)
        if child is None or not child.outline.turns:
            return
        turns, task = child.outline.turns, string(mapping(call.input).get("message"))
        # Unless its header says where its own lines begin, a child starts with its parent's history.
        otherwise = 0 if child.parser.header and child.parser.header.own_from else len(turns) - 1
        index = next((n for n, turn in enumerate(turns) if task and turn.prompt == task), otherwise)
        turns[index].prompt = turns[index].prompt or task  # The child's own copy may be encrypted.
        with suppress(UnreadableError):
            call.subagent = child.work(index)

    def _child(self, thread: str) -> "CodexReader | None":
        if thread not in self._children:
            lines = self._threads.lines(thread) if self._threads and self._depth < MAX_DEPTH else None
            if lines is None:
                return None
            self._children[thread] = CodexReader(lines, self._threads, self._depth + 1)
        try:
            self._children[thread].read_all()
        except UnreadableError:
            del self._children[thread]
        return self._children.get(thread)

    def usage(self) -> Usage | None:
        delegates = any(turn.delegates for turn in self.outline.turns)
        threads = self._threads.children(self.outline.id or "") if self._threads and delegates else []
        children = [child.usage() for thread in threads if (child := self._child(thread))]
        start = self.outline.turns[0].start if self._depth and self.outline.turns else 0
        return total_usage([self._tokens(start, self.end).usage, *children])

    def _tokens(self, start: int, end: int) -> Tokens:
        tokens = Tokens()
        for _, line in positioned(self.lines.between(start, end)):
            if len(line) < 16384 and b'"token_' in line and (record := decode(line)):
                tokens.take(*kind_and_body(record, bare=False))
        return tokens
