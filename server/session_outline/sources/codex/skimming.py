"""The fast pass: a line's head tells whether it can add to the outline."""

from ...model.session import USED
from ..formats.patches import BEGIN_PATCH
from .dialogs import ASKS
from .kinds import CALLS, HEAD, HOSTED_CALLS, OUTPUTS, PASSIVE, RECORD_START, STEP_EVENTS, TWIN
from .outline import SEND, SPAWN, CodexParser

_MODEL = "model:"


def _items(kinds: frozenset[str]) -> frozenset[bytes]:
    return frozenset(kind.removeprefix(_MODEL).encode() for kind in kinds)


_PASSIVE_ITEMS = {kind.removeprefix(_MODEL).encode(): entry for kind, entry in PASSIVE.items() if _MODEL in kind}
_PASSIVE_EVENTS = {kind.encode(): entry for kind, entry in PASSIVE.items() if _MODEL not in kind}
_CALLS, _OUTPUTS = _items(CALLS | HOSTED_CALLS), _items(OUTPUTS)
_PLAIN_STEPS = _items(STEP_EVENTS - {"FileChange", "FunctionCallOutput"})
_TELLING_TOOLS = {None, *(name.encode() for name in (*ASKS, SPAWN, SEND))}
"""None stands for a name that the head does not reach."""
_PATCH, _REFUSED = BEGIN_PATCH.encode(), b"rejected by "
_START_OF_OUTPUT = 500


class SkimmingParser(CodexParser):
    def skim(self, lines: list[bytes], at: int) -> None:
        ledger = self.outline.ledger
        for line in lines:
            entry = self._skip(line, at)
            if entry is None:
                self.parse_line(line, at)
            else:
                ledger[entry] += 1
            at += len(line)

    def _skip(self, line: bytes, at: int) -> str | None:
        """A line's entry for the ledger, if it need not be parsed."""
        head = HEAD.match(line)
        if head is None or self.bare or (self.header and self.header.own_from):
            return None
        item, name, task, event = head.groups()
        is_step = False
        if item == b"message":
            entry = TWIN if name in (b"assistant", b"developer") else None
        elif item in _CALLS:
            is_telling = _PATCH in line or (item == b"function_call" and name in _TELLING_TOOLS)
            entry = USED if self.settled and not is_telling else None
        elif item in _OUTPUTS:
            may_hold_typed_words = self.asked or _REFUSED in line[:_START_OF_OUTPUT]
            entry = USED if self.settled and not may_hold_typed_words else None
        elif item:
            entry = _PASSIVE_ITEMS.get(item)
        elif event in _PLAIN_STEPS:
            is_step = self.settled and task is not None
            entry = USED if is_step else None
        else:
            entry = _PASSIVE_EVENTS.get(event)
        if entry is None or not line.endswith((b"}\n", b"}\r\n")) or line.find(RECORD_START, head.end()) >= 0:
            return None
        if is_step:
            self.note_step(task.decode("utf-8", "replace"), at)
        return entry
