"""A Codex thread with its children."""

from contextlib import suppress
from functools import partial
from itertools import islice

from ...model.errors import UnreadableError
from ...model.jobs import Job, finish
from ...model.records import decode, mapping, string
from ...model.session import Turn, Usage, Work, total_usage
from ...system.tail import Lines, positioned, stamp_at
from ..formats.jsonl import LineReader
from ..subagents import Subagents
from .events import kind_and_body
from .outline import CodexParser
from .store import Store
from .work import CodexWorkParser, Tokens

_TOTAL_WINDOW = 256 << 10


class CodexReader(LineReader[CodexParser, CodexWorkParser]):
    def __init__(self, lines: Lines, store: Store | None = None, depth: int = 0) -> None:
        self._store, self._depth = store, depth
        self._children: Subagents[CodexReader] = Subagents(depth)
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
        if self._store and self.outline.id:
            self.outline.title = self._store.title(self.outline.id) or self.outline.title
        return False

    def work(self, index: int) -> Job[Work]:
        parser = yield from self.parse_work(index)
        origins, turn = self.parser.origins, self.outline.turns[index]
        late = [at for at in self.parser.late.get(origins[index].task, ()) if at >= turn.end]
        alone = not any(origin.steered for origin in origins[index + 1 : index + 2])
        while parser.late_taken < len(late):
            at = late[parser.late_taken]
            for _, record in islice(self.records(at, self.end), 1):
                parser.take_step(record, at, late=True, alone=alone)
            parser.late_taken += 1
            yield
        if self._store and (parser.children or parser.review):
            parser.work.side_files = yield from self._nest(parser, self._store)
        return parser.total()

    def _nest(self, parser: CodexWorkParser, store: Store) -> Job[dict[str, object]]:
        """Returns the work's side files."""
        side_files: dict[str, object] = {}
        lacks_reviewer = parser.review is not None and parser.review.subagent is None
        if lacks_reviewer or not parser.children.keys() <= store.threads.keys():
            side_files |= yield from store.look_for_new_threads()
        if parser.review and lacks_reviewer and (reviewer := (yield from self._reviewer(parser.work.turn, store))):
            parser.children[reviewer] = parser.review
        for thread, call in list(parser.children.items()):
            if thread not in store.threads:
                continue
            path, task = store.threads[thread][-1].path, string(mapping(call.input).get("message"))
            side_files[path] = stamp_at(path)
            yield from self._children.attach(call, path, partial(self._child, thread, store), partial(_turn_of, task))
            if call.subagent and not call.subagent.turn.prompt:
                call.subagent.turn.prompt = task  # The child's own copy may be encrypted.
        return side_files

    def _reviewer(self, turn: Turn, store: Store) -> Job[str | None]:
        """No record names the thread of a review. It is the first one that began with the turn or after it."""
        for thread in store.children(self.outline.id or "", reviews=True):
            with suppress(UnreadableError):
                turns = (yield from self._read_child(thread, store)).outline.turns
                if turns and (turns[0].time or 0) >= (turn.time or 0) - 1:
                    return thread
        return None

    def _child(self, thread: str, store: Store) -> "CodexReader":
        return CodexReader(store.lines(thread), store, self._depth + 1)

    def _read_child(self, thread: str, store: Store) -> "Job[CodexReader]":
        return self._children.read(store.threads[thread][-1].path, partial(self._child, thread, store))

    def usage(self) -> Usage | None:
        start = self.outline.turns[0].start if self._depth and self.outline.turns else 0
        parts = [self._tokens(start, self.end).usage]
        if self._store and any(turn.delegates for turn in self.outline.turns):
            for thread in self._store.children(self.outline.id or ""):
                with suppress(UnreadableError):
                    parts.append(finish(self._read_child(thread, self._store)).usage())
        return total_usage(parts)

    def _tokens(self, start: int, end: int) -> Tokens:
        tokens = Tokens()
        for _, line in positioned(self.lines.between(start, end)):
            if len(line) < 16384 and b'"token_' in line and (record := decode(line)):
                tokens.take(*kind_and_body(record, bare=False))
        return tokens


def _turn_of(task: str, child: CodexReader) -> int:
    turns, header = child.outline.turns, child.parser.header
    for index, turn in enumerate(turns):
        if task and turn.prompt == task:
            return index
    # Unless its header says where its own lines begin, a child starts with its parent's history.
    return 0 if header and header.own_from else len(turns) - 1
