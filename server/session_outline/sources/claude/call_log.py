"""A session's calls whose effect outlasts their turn, found without parsing its other lines."""

from collections import deque

from ...model.damage import records_in
from ...model.jobs import Job
from ...model.lazy import lazy_pattern
from ...system.lines import Lines, positioned
from .pairing import Pairing
from .tools import LASTING_TOOLS

_EARLY_LINES = 16
"""How far before its call a result is looked for. Real ones stand one or two lines before."""
_CALL = lazy_pattern(rb'"name": ?"(?:%b)"' % "|".join(LASTING_TOOLS).encode())
_RESULT_ID = lazy_pattern(rb'"tool_use_id": ?"([^"]*+)"')


class CallLog:
    """It reads only when it is asked to, and each line once."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._pairing = Pairing()
        self._recent: deque[bytes] = deque(maxlen=_EARLY_LINES)
        self._end = 0

    def read_to(self, end: int) -> Job[Pairing]:
        if self._end < end:
            for at, line in positioned(self._lines.between(self._end, end)):
                if at >= self._end:  # Or else another job has taken it.
                    self._take(line, at)
                    self._end = at + len(line)
                yield
        return self._pairing

    def _take(self, line: bytes, at: int) -> None:
        self._recent.append(line)
        if _CALL.search(line):
            for offset, record in records_in(line):
                if record.get("type") == "assistant" and record.get("isSidechain") is not True:
                    self._pairing.take_calls(record, at + offset)
            for earlier in self._recent:
                self._take_results(earlier)
        else:
            self._take_results(line)

    def _take_results(self, line: bytes) -> None:
        unanswered = self._pairing.unanswered
        if unanswered and any(found.decode(errors="replace") in unanswered for found in _RESULT_ID.findall(line)):
            for _, record in records_in(line):
                if record.get("type") == "user":
                    self._pairing.take_results(record, keep_early=False)
