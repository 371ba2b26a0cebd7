"""Putting subagents' work under the calls that drew it, and gathering what the user typed to them."""

from collections.abc import Container
from dataclasses import replace

from ...model.jobs import Job
from ...model.session import Segment
from ...model.work import Call, Exchange, Work
from ..subagents import MAX_DEPTH, TOO_DEEP
from . import workflows
from .delegation import Assignment
from .subagent_reader import joined


def nested(calls: list[Call], assignments: list[Assignment], depth: int = 0) -> Job[list[Call]]:
    """The calls with their subagents. Each agent of a workflow follows the workflow's call as one of its own."""
    replacements: dict[int, list[Call]] = {}
    for assignment in assignments:
        call = assignment.use.call
        work, trouble = None, assignment.trouble
        if assignment.stretches and depth >= MAX_DEPTH:
            trouble = TOO_DEEP
        elif assignment.stretches:
            work = joined(assignment.stretches, assignment.task)
            work.calls = yield from nested(work.calls, assignment.below, depth + 1)
        if assignment.in_workflow:
            step = workflows.call_for(assignment.in_workflow, assignment.task, work, call.at)
            replacements.setdefault(id(call), [call]).append(replace(step, subagent=work, subagent_trouble=trouble))
        else:
            if work and call.outcome == "failed":
                _add_error(work, call.output)
            replacements[id(call)] = [replace(call, subagent=work, subagent_trouble=trouble)]
        yield
    return [step for call in calls for step in replacements.get(id(call), [call])]


def _add_error(work: Work, error: str) -> None:
    """A call that has a subagent opens to that, and not to its own output."""
    segments = work.turn.segments
    if error and not any(segment.kind == "error" and error in segment.text for segment in segments):
        segments.append(Segment("error", error, work.turn.end))


def exchanges_in(assignments: list[Assignment], copied: Container[str]) -> list[Exchange]:
    """In the order of typing, at any depth. `copied` has the session's own prompts, which a fork of it repeats."""
    found = []
    waiting = assignments[::-1]
    while waiting:
        assignment = waiting.pop()
        waiting += reversed(assignment.below)
        for stretch in assignment.stretches:
            turn = stretch.turn
            if stretch.is_typed and turn.key not in copied:
                found.append((turn.time or 0.0, Exchange(assignment.name, turn.prompt or "[Image]", turn.answer)))
    return [exchange for _, exchange in sorted(found, key=lambda item: item[0])]
