"""The fast pass: a line's head tells whether it can add to the outline."""

import re

from ...model.byte_search import find
from ...model.session import USED
from ..formats.patches import BEGIN_PATCH
from .call_notes import SEND, SPAWN
from .dialogs import ASKS
from .kinds import CALLS, HEAD, HOSTED_CALLS, OUTPUTS, PASSIVE, RECORD_START, STEP_EVENTS, TWIN
from .outline import CodexParser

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
_CLOSING = b"}\r"
_PLAIN_TEXT = re.compile(rb',"content":\[\{"type":"input_text","text":"(?![<#"]|Warning)')
"""Opens a message that is not injected."""


class SkimmingParser(CodexParser):
    def skim(self, lines: list[bytes], at: int) -> None:
        ledger, match_head = self.outline.ledger, HEAD.match
        for line in lines:
            head = match_head(line) if self.has_plain_lines else None
            entry = None
            if head:
                item, name, task, event = head.groups()
                if event:
                    entry = _PASSIVE_EVENTS.get(event)
                    if task is not None and event in _PLAIN_STEPS and self.settled:
                        entry = USED
                else:
                    entry = _PASSIVE_ITEMS.get(item) or self._entry_of_item(item, name, line, head.end())
            if entry is None or line[-2] not in _CLOSING or find(line, RECORD_START, 1) > 0:
                self.parse_line(line, at)
            else:
                ledger[entry] += 1
                if task is not None and entry is USED:
                    self.calls.note_step(task.decode("utf-8", "replace"), at)
                elif entry is TWIN and name == b"user":
                    self.expect_prompt()
            at += len(line)

    def _entry_of_item(self, item: bytes, name: bytes | None, line: bytes, head_end: int) -> str | None:
        """The entry for the ledger of a record on the model's side, if it need not be parsed."""
        if item == b"message":
            is_plain_prompt = name == b"user" and _PLAIN_TEXT.match(line, head_end) and b"image" not in line
            return TWIN if is_plain_prompt or name in (b"assistant", b"developer") else None
        if not self.settled:
            return None
        if item in _OUTPUTS:
            may_hold_typed_words = self.calls.asked or find(line, _REFUSED, head_end, _START_OF_OUTPUT) >= 0
            return None if may_hold_typed_words else USED
        if item in _CALLS:
            is_telling = find(line, _PATCH) >= 0 or (item == b"function_call" and name in _TELLING_TOOLS)
            return None if is_telling else USED
        return None
