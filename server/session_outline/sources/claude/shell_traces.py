"""Telling from a turn's bytes whether one of its commands may have changed a file, which the outline does not say."""

from ...model.jobs import Job
from ...system.lines import Lines
from ...system.raw_search import Clue
from .edits import SHELL_MARKS


def may_hold_shell_edit(lines: Lines, start: int, end: int, name: str) -> Job[bool]:
    """Of a file of that name, or of any file if the name is empty."""
    clue, unanswered = Clue.of_name(name, SHELL_MARKS), 0
    for batch in lines.between(start, end):
        chunk = b"".join(batch.lines)
        if clue.is_in(chunk):
            return True
        unanswered += chunk.count(b'"type":"tool_use"') - chunk.count(b'"tool_use_id"')
        yield
    # A result can come after a prompt that was typed mid-turn.
    return unanswered > 0
