"""A Codex thread with its children."""

from bisect import bisect_left
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

from ...model.errors import UnreadableError
from ...model.jobs import Job
from ...model.records import Record, mapping
from ...model.work import Work
from ...system.ending import NeedsWholeError
from ...system.files import stamp_at
from ...system.lines import Lines
from ..formats.jsonl import LineReader
from ..meter import Meter
from ..reader import Exchanges, Reader
from ..subagents import Subagents
from .children import error_of, first_own_turn, turn_of_follow_up, typed_turns, with_typed_turns
from .events import sent_text
from .meter import CodexMeter
from .outline import CodexParser
from .rollouts import History
from .skimming import SkimmingParser
from .store import Store
from .tokens import settings_before, tokens_from
from .work import CodexWorkParser, Delegation

_USUAL_LINE = 32 << 10


class CodexReader(LineReader[CodexParser, CodexWorkParser]):
    def __init__(self, lines: Lines, store: Store | None = None, depth: int = 0) -> None:
        self._store, self._depth = store, depth
        self._children: Subagents[CodexReader] = Subagents(depth)
        super().__init__(lines)

    def new_parser(self) -> CodexParser:
        return SkimmingParser(child=self._depth > 0)

    def new_work_parser(self, index: int) -> CodexWorkParser:
        turn, origin = self.outline.turns[index], self.parser.turns.origins[index]
        return CodexWorkParser(turn, origin, self.parser.bare, tokens_from(self.lines, turn.start))

    def read(self) -> bool:
        if super().read():
            return True
        if self._store and self.outline.id:
            self.outline.title = self._store.title(self.outline.id) or self.outline.title
        return False

    def size(self) -> int:
        return sum(rollout.stamp.size for rollout in self.lines.rollouts) if isinstance(self.lines, History) else 0

    def ending(self, size: int, cwd: str | None) -> Reader:
        from .ending import CodexEnding  # It is a subclass.

        if not isinstance(self.lines, History):
            raise NeedsWholeError
        ending = CodexEnding(self.lines.rollouts[-1], size)
        ending.outline.cwd = ending.outline.cwd or cwd
        return ending

    def work(self, index: int) -> Job[Work]:
        parser = yield from self.parse_work(index)
        origins = self.parser.turns.origins
        is_last = index == len(origins) - 1
        shares_task = not is_last and origins[index + 1].steered
        yield from self._take_late_steps(index, parser, shares_task)
        if self._store and (parser.delegations or parser.review):
            yield from self._nest(parser, self._store)
        yield from self._name_the_model(parser)
        return parser.total(superseded=not is_last and not shares_task)

    def _name_the_model(self, parser: CodexWorkParser) -> Job[None]:
        """The task's settings can stand before the turn."""
        tokens = parser.tokens
        if all(response.model for response in tokens.responses.values()):
            return
        model, speed = yield from settings_before(self.lines, parser.work.turn.start)
        for id, response in tokens.responses.items():
            if not response.model:
                tokens.responses[id] = response._replace(model=model, speed=speed)
        if not tokens.model:
            tokens.model, tokens.speed = model, speed

    def _take_late_steps(self, index: int, parser: CodexWorkParser, shares_task: bool) -> Job[None]:
        origin = self.parser.turns.origins[index]
        start = max(parser.late_end, parser.work.turn.end)
        positions: list[int] = []
        for task in (origin.task, *origin.later_tasks):
            late = self.parser.calls.late.get(task, [])
            positions += late[bisect_left(late, start) :]
        for at in sorted(positions):
            if shares_task and not parser.calls.expects_events:
                break
            if at >= parser.late_end:  # Or else another job on the same turn has taken it.
                parser.take_step(self._record_at(at), at, may_be_anothers=shares_task)
                parser.late_end = at + 1
            yield

    def _record_at(self, at: int) -> Record:
        for end in (min(at + _USUAL_LINE, self.end), self.end):
            position, record = next(self.records(at, end), (None, {}))
            if position == at:
                return record
        return {}

    def _nest(self, parser: CodexWorkParser, store: Store) -> Job[None]:
        side_files: dict[str, object] = {}
        lacks_reviewer = parser.review is not None and parser.review.subagent is None
        if lacks_reviewer or any(item.thread not in store.threads for item in parser.delegations.values()):
            side_files |= yield from store.look_for_new_threads()
        if parser.review and lacks_reviewer:
            reviewer = yield from store.reviewer(self.outline.id or "", parser.work.turn.time or 0.0)
            if reviewer:
                parser.delegations["review"] = Delegation(reviewer, parser.review, None, is_first=True)
        taken: defaultdict[str, set[int]] = defaultdict(set)
        exchanges = []
        for delegation in list(parser.delegations.values()):
            thread, call = delegation.thread, delegation.call
            work = None
            if thread in store.threads:
                path = store.threads[thread][-1].path
                side_files[path] = stamp_at(path)
                try:
                    work = yield from self._work_of(delegation, store, taken[thread])
                    call.subagent_trouble = None
                except UnreadableError as error:
                    call.subagent_trouble = str(error)
            call.subagent = replace(work, exchanges=[]) if work else None
            exchanges += work.exchanges if work else []
            if failure := (work and error_of(work.turn)) or parser.failures.get(thread):
                call.outcome, call.output = "failed", failure
            yield
        parser.work.side_files, parser.work.exchanges = side_files, exchanges

    def _work_of(self, delegation: Delegation, store: Store, taken: set[int]) -> Job[Work | None]:
        """What a subagent did for one call. `taken` has its turns that other calls asked for."""
        child = yield from self._read_child(delegation.thread, store)
        first = first_own_turn(child.parser, self.parser)
        index = first if delegation.is_first else turn_of_follow_up(child.parser, first, delegation, taken)
        if index is None or index == len(child.outline.turns):
            return None
        taken.add(index)
        work = yield from child.checked_work(index)
        task = sent_text(mapping(delegation.call.input))
        if task and not work.turn.prompt:  # The child's own copy may be encrypted.
            work = replace(work, turn=replace(work.turn, prompt=task))
        header = child.parser.header
        if not delegation.is_first or header is None or header.is_review:
            return work
        typed = []
        for later in typed_turns(child.parser, first, self.parser.calls.sent):
            typed.append((yield from child.checked_work(later)))
        return with_typed_turns(work, typed, header.nickname or task)

    def exchanges(self) -> Job[Exchanges]:
        found = Exchanges({}, {})
        if self._store and (yield from self._was_typed_to_a_child(self._store, found.side_files)):
            for index, turn in enumerate(list(self.outline.turns)):
                if turn.delegates and (work := (yield from self.checked_work(index))).exchanges:
                    found.by_turn[turn.key] = work.exchanges
        return found

    def _was_typed_to_a_child(self, store: Store, side_files: dict[str, object]) -> Job[bool]:
        """At any depth. The files that were looked at are added to `side_files`."""
        if not any(turn.delegates for turn in self.outline.turns):
            return False
        side_files |= yield from store.look_for_new_threads()
        was_typed = False
        for thread in (yield from store.children(self.outline.id or "")):
            with suppress(UnreadableError):
                path = store.threads[thread][-1].path
                side_files[path] = stamp_at(path)
                child = yield from self._read_child(thread, store)
                first = first_own_turn(child.parser, self.parser)
                was_typed |= bool(typed_turns(child.parser, first, self.parser.calls.sent))
                was_typed |= yield from child._was_typed_to_a_child(store, side_files)
        return was_typed

    def _read_child(self, thread: str, store: Store) -> "Job[CodexReader]":
        path = store.threads[thread][-1].path
        return self._children.read(path, lambda: CodexReader(store.lines(thread), store, self._depth + 1))

    def meter(self) -> Meter:
        return CodexMeter(self)

    def children(self) -> Job[list[str]]:
        """The threads that it started."""
        if self._store is None or not any(turn.delegates for turn in self.outline.turns):
            return []
        yield from self._store.look_for_new_threads()
        return list((yield from self._store.children(self.outline.id or "")))

    def own_part_of(self, thread: str) -> "Job[tuple[CodexReader, int] | None]":
        """A child's reader, and where its copy of this thread's history ends. None while it has done nothing itself."""
        assert self._store
        child = yield from self._read_child(thread, self._store)
        own = child.outline.turns[first_own_turn(child.parser, self.parser) :]
        return (child, own[0].start) if own else None
