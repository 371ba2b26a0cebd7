"""Which of a subagent's turns are its own, and who asked for each."""

from collections.abc import Container
from dataclasses import replace

from ...model.session import Turn
from ...model.work import Exchange, Work
from .events import sent_text
from .outline import CodexParser
from .turns import is_real_id
from .work import Delegation

_CLOCK_SLACK = 1.0
_LATEST_START = 60.0
"""Seconds after a follow-up within which the subagent's next turn counts as its result."""


def first_own_turn(child: CodexParser, parent: CodexParser) -> int:
    """A child's file may begin with a copy of its parent's history."""
    header, turns = child.header, child.outline.turns
    if header is None or header.own_from or header.is_review:
        return 0
    has_copy = child.has_copied_history or bool(header.forked_from)
    parents_turns = parent.outline.turns
    for index, origin in enumerate(child.turns.origins):
        if is_real_id(origin.task):
            # Ids sort by time.
            is_copy = origin.task in parent.turns.tasks or (has_copy and origin.task < header.id)
        else:
            is_copy = has_copy and index < len(parents_turns) and turns[index].prompt == parents_turns[index].prompt
        if not is_copy:
            return index
    return len(turns)


def typed_turns(child: CodexParser, first: int, sent: Container[str]) -> list[int]:
    """Those that the user began, by typing to the subagent. `sent` is what its parent sent."""
    turns, origins = child.outline.turns, child.turns.origins
    return [
        index
        for index in range(first + 1, len(turns))
        if turns[index].kind != "unprompted" and not origins[index].from_agent and turns[index].prompt not in sent
    ]


def turn_of_follow_up(child: CodexParser, first: int, delegation: Delegation, taken: Container[int]) -> int | None:
    turns, origins = child.outline.turns, child.turns.origins
    arguments = delegation.call.input
    message = sent_text(arguments) if type(arguments) is dict else ""
    for index in range(first + 1, len(turns)):
        delay = (turns[index].time or 0.0) - (delegation.time or 0.0)
        if index in taken or delay < -_CLOCK_SLACK:
            continue
        if turns[index].prompt == message or (origins[index].from_agent and delay < _LATEST_START):
            return index
    return None


def with_typed_turns(work: Work, typed: list[Work], name: str) -> Work:
    """A subagent's work, with what the user asked of it afterwards."""
    if not typed:
        return work
    parts = [work, *typed]
    exchanges = list(work.exchanges)
    for part in typed:
        exchanges += [Exchange(name, part.turn.prompt, part.turn.answer), *part.exchanges]
    return replace(
        work,
        calls=[call for part in parts for call in part.calls],
        exchanges=exchanges,
        responses={id: response for part in parts for id, response in part.responses.items()},
        side_files={path: stamp for part in parts for path, stamp in part.side_files.items()},
    )


def error_of(turn: Turn) -> str | None:
    return turn.segments[-1].text if turn.segments and turn.segments[-1].kind == "error" else None
