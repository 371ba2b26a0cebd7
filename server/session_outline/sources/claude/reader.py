"""A Claude Code transcript with its subagents."""

from bisect import bisect_right
from collections import deque
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from ...model.damage import records_in
from ...model.errors import UnreadableError
from ...model.jobs import Job, finish
from ...model.session import Call, Exchange, Usage, Work, total_usage
from ...system.lines import END, Lines, positioned
from ...system.raw_search import RawSearch
from ...system.tail import Tail
from ..formats.jsonl import LineReader
from ..interface import Exchanges
from ..subagents import Subagents
from . import heads
from .background import background_job
from .backups import Backups
from .call_log import CallLog
from .delegation import Assignment, Caller, Delegation
from .files import SessionFiles
from .nesting import exchanges_in, nested
from .outline import ClaudeParser
from .pairing import Pairing
from .roster import Roster
from .shell_traces import may_hold_shell_edit
from .subagent_files import SubagentFiles
from .subagent_reader import SubagentReader
from .tasks import TaskHistory
from .tools import DELEGATING_TOOLS, TASK_TOOLS
from .typed_marks import worth_parsing
from .work import ClaudeWorkParser, response_usage

_NEIGHBOURS = 3
"""Turns on either side in which a result is looked for. Prompts typed mid-turn can stand between it and its call."""
_LINES_BEHIND = 64


class ClaudeReader(LineReader[ClaudeParser, ClaudeWorkParser]):
    def __init__(self, lines: Lines, files: SessionFiles | None = None) -> None:
        self._files = files
        self._subagents: Subagents[SubagentReader] = Subagents(0)
        self._raw_search = RawSearch()
        self._backups = Backups(files.project, files.id) if files else None
        self._job_origin: str | None = None
        super().__init__(lines)

    def new_parser(self) -> ClaudeParser:
        self._log, self._tasks = CallLog(self.lines), TaskHistory()
        self._roster = Roster()
        return ClaudeParser()

    @property
    def _caller(self) -> Caller:
        """It is not kept, as a reader in a cycle would hold its memory until the next full collection."""
        return Caller(self._roster, lambda: self._log.read_to(self.end))

    def new_work_parser(self, index: int) -> ClaudeWorkParser:
        return ClaudeWorkParser(self.outline.turns[index], self.parser.first_at, Pairing())

    def read(self) -> bool:
        if super().read():
            return True
        finish(self.parser.titles.find_leaves(self.lines.between(0, self.end)))
        self.outline.title = self.parser.titles.best(self._holds, self._chose_title)
        self.identify()
        return False

    def identify(self) -> None:
        if self._files:
            self.note_origin(self._files)

    def note_origin(self, files: SessionFiles) -> None:
        outline, first_id = self.outline, self.parser.first_id
        self._job_origin = self._job_origin or background_job(files).forked_from
        outline.forked_from = self._job_origin or outline.forked_from
        # In some versions, the history that a fork copies keeps the id of the session that it came from.
        if self._files and self._files.id == outline.id and first_id != files.id:
            outline.forked_from = outline.forked_from or first_id

    def backups_at(self, position: int) -> list[Backups]:
        """Where the backups of a turn that starts there may be."""
        del position
        return [self._backups] if self._backups else []

    def _chose_title(self, title: str) -> bool:
        return self._files is None or self._files.chose_title(title)

    def _holds(self, leaf: str) -> bool:
        return leaf in self.parser.first_at or self.parser.titles.holds(leaf)

    def work(self, index: int) -> Job[Work]:
        parser = yield from self.parse_work(index)
        turns = self.outline.turns
        end = turns[min(index + _NEIGHBOURS, len(turns) - 1)].end
        yield from self._look_ahead(parser, end)
        yield from self._look_behind(parser, turns[index - _NEIGHBOURS].start if index > _NEIGHBOURS else 0)
        if any(use.call.name in TASK_TOOLS for use in parser.lasting):
            yield from self._tasks.fill(parser.lasting, (yield from self._log.read_to(end)).finished)
        parser.work.usage = total_usage(parser.responses.values())
        work = parser.work
        if any(use.call.name in DELEGATING_TOOLS for use in parser.lasting):
            work = yield from self._with_subagents(parser)
        for backups in self.backups_at(work.turn.start):
            yield from backups.attach(work, self.lines, self.outline.cwd)
        return work

    def _look_ahead(self, parser: ClaudeWorkParser, end: int) -> Job[None]:
        start = max(parser.looked_ahead, parser.work.turn.end)
        if parser.pairing.unanswered and start < end:
            for _, record in self.records(start, end):
                parser.take_outside(record, is_before=False)
                yield
            parser.looked_ahead = end

    def _look_behind(self, parser: ClaudeWorkParser, start: int) -> Job[None]:
        """A result can be written just before its call, and a prompt between the two."""
        if parser.looked_behind or not parser.pairing.unanswered:
            return
        last: deque[bytes] = deque(maxlen=_LINES_BEHIND)
        for batch in self.lines.between(start, parser.work.turn.start):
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
        exchanges = exchanges_in(assignments, self.parser.first_at)
        return replace(parser.work, calls=calls, exchanges=exchanges, side_files=files.side_files if files else {})

    def exchanges(self) -> Job[Exchanges]:
        if self._files is None or not any(turn.delegates for turn in self.outline.turns):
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
        turns = list(self.outline.turns)
        by_turn = {}

        def turns_begun(assignment: Assignment) -> int:
            return bisect_right(turns, assignment.use.call.at, key=lambda turn: turn.start)

        for begun, own in groupby(assignments, turns_begun):
            if begun and (exchanges := exchanges_in(list(own), self.parser.first_at)):
                by_turn[turns[begun - 1].key] = exchanges
            yield
        return by_turn

    def usage(self) -> Usage | None:
        responses = _responses(self.lines, self.end)
        for path in self._files.subagents().values() if self._files else ():
            with suppress(UnreadableError):
                responses |= _responses(Tail(path), END)
        return total_usage(responses.values())

    def may_have_edited(self, index: int, name: str, since: int) -> Job[bool]:
        turn = self.outline.turns[index]
        if (yield from super().may_have_edited(index, name, since)):
            return True
        return (yield from may_hold_shell_edit(self.lines, max(since, turn.start), turn.end, name))

    def output(self, call: Call) -> str:
        return self._files.spilled(call.spill) if call.spill and self._files else call.output


def _responses(lines: Lines, end: int) -> dict[str, Usage]:
    responses = {}
    for _, line in positioned(lines.between(0, end)):
        if heads.head_of(line) in (heads.RESULT, heads.PROGRESS, heads.ATTACHMENT, heads.BOOKS):
            continue
        for _, record in records_in(line):
            if response := response_usage(record):
                response_id, usage = response
                responses[response_id] = usage
    return responses
