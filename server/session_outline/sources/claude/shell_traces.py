"""Telling from a turn's bytes whether one of its commands may have changed a file, which the outline does not say."""

from ...model.byte_search import count
from ...model.jobs import Job
from ...system.lines import Lines
from ...system.raw_search import Clue
from .edits import SHELL_MARKS

_CALL, _RESULT = b'"type":"tool_use"', b'"tool_use_id"'


class ShellTraces:
    """For one turn, and a file of some name, or any file if the name is empty."""

    def __init__(self, name: str) -> None:
        self._clue, self._unanswered = Clue.of_name(name, SHELL_MARKS), 0
        self._has_called = self._has_stray_result = False

    def are_in(self, lines: list[bytes]) -> bool:
        """It is given all of the turn's lines, some at a time."""
        chunk = b"".join(lines)
        if not self._has_called:
            before, call, _ = chunk.partition(_CALL)
            self._has_called = bool(call)
            self._has_stray_result |= _RESULT in before
        self._unanswered += count(chunk, _CALL) - count(chunk, _RESULT)
        return self._clue.is_in(chunk)

    @property
    def may_follow(self) -> bool:
        """A result can come after a prompt that was typed mid-turn."""
        return self._unanswered > 0

    @property
    def are_all_answered(self) -> bool:
        """Every call has its result in the turn, and no result of an earlier turn's call upsets the count."""
        return self._unanswered == 0 and not self._has_stray_result


def may_hold_shell_edit(lines: Lines, start: int, end: int, name: str) -> Job[bool]:
    traces = ShellTraces(name)
    for batch in lines.between(start, end):
        if traces.are_in(batch.lines):
            return True
        yield
    return traces.may_follow
