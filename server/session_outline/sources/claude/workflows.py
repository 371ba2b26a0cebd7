"""The agents of one run of a workflow."""

import os
from typing import NamedTuple

from ...model.errors import UnreadableError
from ...model.jobs import Job
from ...model.records import Record, decode, pretty, string
from ...model.work import Call, Outcome, Work
from ...system.lines import END, positioned
from ...system.tail import Tail
from .agent_folder import AgentFolder, note_of

_HARNESS = "[Workflow harness"
_TASK_FOLLOWS = "The computed task text follows:\n"


class WorkflowAgent(NamedTuple):
    path: str
    label: str
    events: dict[str, Record]
    """Its entries in the run's journal, by their type."""


def journal_of(run: AgentFolder) -> str:
    return os.path.join(run.path, "journal.jsonl")


def agents_of(run: AgentFolder) -> Job[list[WorkflowAgent]]:
    """In the order in which they started, as far as the journal tells."""
    journal = yield from _events(journal_of(run))
    agents = []
    for agent_id in dict.fromkeys([*journal, *sorted(run.agents)]):
        if path := run.agents.get(agent_id):
            events = journal.get(agent_id, {})
            label = string(events.get("started", {}).get("label")) or string(note_of(path).get("description"))
            agents.append(WorkflowAgent(path, label, events))
        yield
    return agents


def _events(journal: str) -> Job[dict[str, dict[str, Record]]]:
    events: dict[str, dict[str, Record]] = {}
    if os.path.islink(journal):
        return events
    try:
        for _, line in positioned(Tail(journal).between(0, END)):
            if record := decode(line):
                events.setdefault(string(record.get("agentId")), {})[string(record.get("type"))] = record
            yield
    except UnreadableError:
        pass  # The journal only adds labels and order to what the transcripts say.
    return events


def task_in(prompts: list[str]) -> str:
    """The workflow's harness first relays the user's request, and then sends the task, indented."""
    for prompt in prompts:
        if prompt.startswith(_HARNESS) and _TASK_FOLLOWS in prompt:
            return "\n".join(line.removeprefix("  ") for line in prompt.partition(_TASK_FOLLOWS)[2].split("\n"))
    return prompts[0] if prompts else ""


def call_for(agent: WorkflowAgent, task: str, work: Work | None, at: int) -> Call:
    """The step under which an agent opens, although no tool call started it."""
    result = agent.events.get("result", {}).get("result") or ""
    return Call("Agent", agent.label or task, {"prompt": task}, at, _outcome(agent, work), pretty(result))


def _outcome(agent: WorkflowAgent, work: Work | None) -> Outcome:
    steps = work.steps if work else []
    ending = steps[-1].kind if steps and not isinstance(steps[-1], Call) else None
    if ending == "error":
        return "failed"
    if "result" in agent.events:
        return "ok"
    if ending == "interrupted":
        return "interrupted"
    return "ok" if ending == "text" else "pending"
