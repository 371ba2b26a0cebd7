"""A turn's work in full: with late results, tasks, subagents and backups."""

from bisect import bisect_right
from collections import deque
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING
from weakref import proxy

from ...model.damage import records_in
from ...model.jobs import Job
from ...model.work import Exchange, Work
from ...system.raw_search import RawSearch
from ..reader import Exchanges
from ..subagents import Subagents
from .aftermath import Aftermath
from .call_log import CallLog
from .delegation import Assignment, Caller, Delegation
from .files import SessionFiles
from .nesting import exchanges_in, nested
from .pairing import Pairing
from .roster import Roster
from .shell_traces import may_hold_shell_edit
from .subagent_files import SubagentFiles
from .subagent_reader import SubagentReader
from .tasks import TaskHistory
from .tools import DELEGATING_TOOLS, TASK_TOOLS
from .typed_marks import worth_parsing
from .work import ClaudeWorkParser

if TYPE_CHECKING:
    from .reader import ClaudeReader

_NEIGHBOURS = 3
"""Turns on either side in which a result is looked for. Prompts typed mid-turn can stand between it and its call."""
_LINES_BEHIND = 64


class WorkLoader:
    """For one reading of a transcript. Its reader owns it, and is held weakly so that the two make no cycle."""

    def __init__(self, reader: "ClaudeReader", files: SessionFiles | None) -> None:
        self._reader: ClaudeReader = proxy(reader)
        self._files = files
        self._subagents: Subagents[SubagentReader] = Subagents(0)
        self._raw_search = RawSearch()
        self._log, self._tasks, self._roster = CallLog(reader.lines), TaskHistory(), Roster()

    @property
    def _caller(self) -> Caller:
        return Caller(self._roster, lambda: self._log.read_to(self._reader.end))

    def new_parser(self, index: int) -> ClaudeWorkParser:
        return ClaudeWorkParser(self._reader.outline.turns[index], self._reader.parser.first_at, Pairing())

    def work(self, index: int) -> Job[Work]:
        parser = yield from self._reader.parse_work(index)
        turns = self._reader.outline.turns
        end = turns[min(index + _NEIGHBOURS, len(turns) - 1)].end
        yield from self._look_ahead(parser, end)
        start = turns[index - _NEIGHBOURS].start if index > _NEIGHBOURS else self._reader.start
        yield from self._look_behind(parser, start)
        if any(use.call.name in TASK_TOOLS for use in parser.lasting):
            yield from self._tasks.fill(parser.lasting, (yield from self._log.read_to(end)).finished)
        work = parser.work
        if any(use.call.name in DELEGATING_TOOLS for use in parser.lasting):
            work = yield from self._with_subagents(parser)
        lines, cwd = self._reader.lines, self._reader.outline.cwd
        for backups in self._reader.backups_at(work.turn.start):
            yield from backups.attach(work, lines, cwd)
        following = turns[index + 1] if index + 1 < len(turns) else None
        later_backups = self._reader.backups_at(following.start) if following else []
        yield from Aftermath(lines, cwd, following, later_backups).attach(work)
        return work

    def _look_ahead(self, parser: ClaudeWorkParser, end: int) -> Job[None]:
        start = max(parser.looked_ahead, parser.work.turn.end)
        if parser.pairing.unanswered and start < end:
            for _, record in self._reader.records(start, end):
                parser.take_outside(record, is_before=False)
                yield
            parser.looked_ahead = end

    def _look_behind(self, parser: ClaudeWorkParser, start: int) -> Job[None]:
        """A result can be written just before its call, and a prompt between the two."""
        if parser.looked_behind or not parser.pairing.unanswered:
            return
        last: deque[bytes] = deque(maxlen=_LINES_BEHIND)
        for batch in self._reader.lines.between(start, parser.work.turn.start):
            last += batch.lines
            yield
        for line in last:
            if b'"tool_result"' in line:
                for _, record in records_in(line):
                    parser.take_outside(record, is_before=True)
                yield
        parser.looked_behind = True

    def _with_subagents(self, parser: ClaudeWorkParser) -> Job[Work]:
        files = SubagentFiles(self._files) if self._files else None
        delegation = Delegation(files, self._subagents)
        assignments = yield from delegation.follow(list(parser.lasting), self._caller, parser.sidechains)
        parser.subagents = list(assignments)
        calls = yield from nested(parser.work.calls, assignments)
        exchanges = exchanges_in(assignments, self._reader.parser.first_at)
        return replace(parser.work, calls=calls, exchanges=exchanges, side_files=files.side_files if files else {})

    def exchanges(self) -> Job[Exchanges]:
        if self._files is None:
            return Exchanges({}, {})
        files = SubagentFiles(self._files)
        paths = yield from files.watch_tree()
        for path in paths:
            files.watch(path)
            yield
        side_files = dict(files.side_files)
        wanted = yield from worth_parsing(paths, self._raw_search)
        if not wanted:
            return Exchanges({}, side_files)
        uses = list((yield from self._caller.all_calls()).started)
        assignments = yield from Delegation(files, self._subagents, wanted).follow(uses, self._caller, [])
        return Exchanges((yield from self._exchanges_by_turn(assignments)), side_files)

    def _exchanges_by_turn(self, assignments: list[Assignment]) -> Job[dict[str, list[Exchange]]]:
        turns = list(self._reader.outline.turns)
        by_turn = {}

        def turns_begun(assignment: Assignment) -> int:
            return bisect_right(turns, assignment.use.call.at, key=lambda turn: turn.start)

        for begun, own in groupby(assignments, turns_begun):
            if begun and (exchanges := exchanges_in(list(own), self._reader.parser.first_at)):
                by_turn[turns[begun - 1].key] = exchanges
            yield
        return by_turn

    def may_hold_shell_edit(self, index: int, name: str, since: int) -> Job[bool]:
        turn = self._reader.outline.turns[index]
        return may_hold_shell_edit(self._reader.lines, max(since, turn.start), turn.end, name)
