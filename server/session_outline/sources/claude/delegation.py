"""Following a session's calls to the agents that did their work, at any depth."""

from collections import deque
from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from ...model.errors import UnreadableError
from ...model.jobs import Job, in_one_slice
from ...model.records import Record, string
from ...system.lines import Blob
from ...system.tail import Tail
from ..formats.jsonl import lines_of
from ..subagents import Subagents
from . import workflows
from .pairing import Pairing, ToolUse
from .roster import Roster, agent_id_of, run_id_of, task_of
from .subagent_files import SubagentFiles
from .subagent_reader import Stretch, SubagentReader
from .tools import AGENT_TOOLS, DELEGATING_TOOLS, MESSAGE_TOOL, WORKFLOW_TOOL
from .workflows import WorkflowAgent


class Caller(NamedTuple):
    """The transcript that some calls stand in."""

    roster: Roster
    all_calls: Callable[[], Job[Pairing]]
    """It may read the whole transcript, and so is asked only where one turn cannot tell."""


@dataclass(slots=True)
class Assignment:
    """The work that one call drew from one agent."""

    use: ToolUse
    name: str
    task: str
    reader: SubagentReader | None = None
    stretches: list[Stretch] = field(default_factory=list)
    trouble: str | None = None
    in_workflow: WorkflowAgent | None = None
    below: "list[Assignment]" = field(default_factory=list)


class Delegation:
    """One walk. No work is assigned twice, so a transcript that names its own caller ends it."""

    def __init__(
        self, files: SubagentFiles | None, readers: Subagents[SubagentReader], only: Container[str] | None = None
    ) -> None:
        """With `only`, other transcripts are not read."""
        self._files, self._readers, self._only = files, readers, only
        self._taken: set[str] = set()
        self._assigned: set[tuple[str, int]] = set()

    def follow(self, uses: list[ToolUse], caller: Caller, inline: list[Record]) -> Job[list[Assignment]]:
        """`inline` are the records of subagents that stand among the caller's own."""
        top = yield from _inline_assignments(uses, inline)
        placed = {assignment.use.id for assignment in top}
        top += yield from self._assignments([use for use in uses if use.id not in placed], caller)
        waiting = deque(top)
        while waiting:
            assignment = waiting.popleft()
            if assignment.reader:
                parser = assignment.reader.parser
                own = [use for stretch in assignment.stretches for use in stretch.parser.lasting]
                yield from parser.tasks.fill(own, parser.pairing.finished)
                assignment.below = yield from self._assignments(own, _as_caller(assignment.reader))
                waiting += assignment.below
        return top

    def _assignments(self, uses: list[ToolUse], caller: Caller) -> Job[list[Assignment]]:
        assignments: list[Assignment] = []
        for use in uses:
            if self._files is None or use.call.name not in DELEGATING_TOOLS:
                continue
            if use.call.name == WORKFLOW_TOOL:
                assignments += yield from self._of_workflow(use, caller, self._files)
            elif assignment := (yield from self._of_agent(use, caller, self._files)):
                assignments.append(assignment)
            yield
        return assignments

    def _of_agent(self, use: ToolUse, caller: Caller, files: SubagentFiles) -> Job[Assignment | None]:
        is_follow_up = use.call.name == MESSAGE_TOOL or bool(use.argument("resume"))
        series = (yield from _series(use, caller)) if is_follow_up else [use]
        if not series:
            return None
        start, agent_id = series[0], agent_id_of(series[0])
        if use.call.outcome == "refused" and not use.detail("agentId"):
            return None
        name = start.argument("name") or start.argument("description") or start.argument("subagent_type")
        assignment = Assignment(use, name or "Subagent", task_of(use))
        path = yield from files.find(agent_id, start.id, task_of(start).strip(), () if is_follow_up else self._taken)
        if path is None:
            if agent_id:
                assignment.trouble = "its transcript is not in the store"
            return assignment
        self._taken.add(path)
        if reader := (yield from self._read(path, assignment, files)):
            parser = reader.parser
            if parser.was_messaged or is_follow_up:
                series = yield from _series(use, caller)
            self._assign(assignment, path, parser.stretches[caller.roster.share(use, series, parser.told)])
        return assignment

    def _of_workflow(self, use: ToolUse, caller: Caller, files: SubagentFiles) -> Job[list[Assignment]]:
        run_id = run_id_of(use)
        run = (yield from files.workflow(run_id)) if run_id else None
        if run is None:
            return []
        series = yield from _series(use, caller)
        files.watch(workflows.journal_of(run))
        assignments = []
        for agent in (yield from workflows.agents_of(run)):
            assignment = Assignment(use, agent.label, "", in_workflow=agent)
            reader = yield from self._read(agent.path, assignment, files)
            stretches = list(reader.parser.stretches) if reader else []
            if _launch_of(stretches, series).id == use.id:
                assignment.task = workflows.task_in([stretch.turn.prompt for stretch in stretches])
                assignment.name = agent.label or assignment.task
                self._assign(assignment, agent.path, stretches)
                assignments.append(assignment)
            yield
        return assignments

    def _read(self, path: str, assignment: Assignment, files: SubagentFiles) -> Job[SubagentReader | None]:
        if self._only is not None and path not in self._only:
            return None
        files.watch(path)
        try:
            assignment.reader = yield from self._readers.read(path, partial(SubagentReader, Tail(path)))
        except UnreadableError as error:
            assignment.trouble = str(error)
        return assignment.reader

    def _assign(self, assignment: Assignment, path: str, stretches: list[Stretch]) -> None:
        if stretches and (path, stretches[0].turn.start) not in self._assigned:
            self._assigned.add((path, stretches[0].turn.start))
            assignment.stretches = stretches


def _as_caller(reader: SubagentReader) -> Caller:
    parser = reader.parser
    return Caller(parser.roster, lambda: in_one_slice(lambda: parser.pairing))


def _series(use: ToolUse, caller: Caller) -> Job[list[ToolUse]]:
    pairing = yield from caller.all_calls()
    return caller.roster.series(use, pairing)


def _launch_of(stretches: list[Stretch], launches: list[ToolUse]) -> ToolUse:
    """A resumed workflow keeps its folder. An agent belongs to the last launch before it began to work."""
    times = [stretch.turn.time for stretch in stretches if stretch.turn.time and not stretch.is_typed]
    began = max(times, default=0.0)
    earlier = [launch for launch in launches if launch.time and launch.time <= began]
    return earlier[-1] if earlier else launches[0]


def _inline_assignments(uses: list[ToolUse], records: list[Record]) -> Job[list[Assignment]]:
    by_task: dict[str, deque[ToolUse]] = {}
    for use in uses:
        if use.call.name in AGENT_TOOLS:
            by_task.setdefault(task_of(use), deque()).append(use)
    assignments = []
    for chain in (yield from _chains(records)):
        reader = SubagentReader(Blob(b"".join(chain)))
        with suppress(UnreadableError):
            yield from reader.read_to_end()
        stretches = reader.parser.stretches
        for index, stretch in enumerate(stretches):
            if waiting := by_task.get(stretch.turn.prompt):
                use = waiting.popleft()
                name = use.argument("description") or "Subagent"
                assignments.append(Assignment(use, name, task_of(use), reader, stretches[index:]))
                break
    return assignments


def _chains(records: list[Record]) -> Job[list[list[bytes]]]:
    """Inline records as lines, by subagent. Parallel ones interleave, but each hangs off its own root."""
    chains: list[list[bytes]] = []
    chain_of: dict[str, list[bytes]] = {}
    for record in list(records):
        chain = chain_of.get(string(record.get("parentUuid")))
        if chain is None:
            chain = []
            chains.append(chain)
        chain.append(lines_of([record]))
        if uuid := string(record.get("uuid")):
            chain_of[uuid] = chain
        yield
    return chains
