"""Matching tool calls with their results, which can stand before or after them."""

from dataclasses import dataclass, field

from ...model.records import Record, mapping, mappings, moment, string
from ...model.work import Call
from .tools import LASTING_TOOLS, finish, new_call


@dataclass(slots=True)
class ToolUse:
    """A call, with what its records say beyond the model."""

    id: str
    call: Call
    time: float | None
    details: Record = field(default_factory=dict)
    """The result's `toolUseResult`. It is kept only for `LASTING_TOOLS`."""

    def argument(self, name: str) -> str:
        return string(mapping(self.call.input).get(name))

    def detail(self, name: str) -> str:
        return string(self.details.get(name))


class Pairing:
    def __init__(self) -> None:
        self.unanswered: dict[str, ToolUse] = {}
        self.started: list[ToolUse] = []
        """The calls of `LASTING_TOOLS`, in their own order."""
        self.finished: list[ToolUse] = []
        """Those of them that have a result, in the order of the results."""
        self._seen: set[str] = set()
        self._early: dict[str, tuple[Record, Record]] = {}
        """Results whose call has not come yet, each as its block and its record."""

    def take_calls(self, record: Record, at: int) -> list[ToolUse]:
        """Returns the calls of an `assistant` record that are new."""
        uses = []
        for block in _blocks(record, "tool_use"):
            call_id = string(block.get("id"))
            if call_id in self._seen:
                continue
            use = ToolUse(call_id, new_call(block, at), moment(record.get("timestamp")))
            uses.append(use)
            if use.call.name in LASTING_TOOLS:
                self.started.append(use)
            if call_id:
                self._seen.add(call_id)
                self.unanswered[call_id] = use
            if call_id in self._early:
                self._finish(call_id, *self._early.pop(call_id))
        return uses

    def take_results(self, record: Record, keep_early: bool = True) -> bool:
        """Returns whether a `user` record answered a call."""
        answered = False
        for block in _blocks(record, "tool_result"):
            call_id = string(block.get("tool_use_id"))
            if call_id in self.unanswered:
                self._finish(call_id, block, record)
                answered = True
            elif keep_early and call_id and call_id not in self._seen:
                self._early.setdefault(call_id, (block, record))
        return answered

    def _finish(self, call_id: str, block: Record, record: Record) -> None:
        use = self.unanswered.pop(call_id)
        finish(use.call, block, record)
        if use.call.name in LASTING_TOOLS:
            use.details = mapping(record.get("toolUseResult"))
            self.finished.append(use)


def _blocks(record: Record, kind: str) -> list[Record]:
    return [block for block in mappings(mapping(record.get("message")).get("content")) if block.get("type") == kind]
