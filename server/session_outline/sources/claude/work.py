"""One turn's records to its calls, images, time and tokens."""

from collections.abc import Mapping
from dataclasses import dataclass

from ...model.records import Record, count, mapping, mappings, moment, string
from ...model.session import Call, Todo, Turn, Usage, Work, total_usage
from ..formats.calls import images_in, todo
from ..formats.jsonl import WorkParser
from . import heads
from .outline import NO_RESPONSE
from .tools import AGENT_TOOLS, finish, new_call


@dataclass(slots=True)
class Delegation:
    """What a call that starts a subagent says of it."""

    call: Call
    call_id: str
    task: str
    agent_id: str = ""


class ClaudeWorkParser(WorkParser):
    def __init__(self, turn: Turn, first_at: Mapping[str, int], subagent: bool) -> None:
        self.work = Work(turn)
        self.unanswered: dict[str, Call] = {}
        self.delegations: dict[str, Delegation] = {}
        self.sidechains: list[Record] = []
        """Records of subagents that were written inline."""
        self.searched = 0
        """How far past the turn results have been looked for."""
        self._first_at, self._subagent = first_at, subagent
        self._calls: set[str] = set()
        self._responses: dict[str, Usage] = {}
        self._tasks: dict[str, Todo] = {}
        self._reported = 0.0
        self._replaying = False

    def wants(self, line: bytes) -> bool:
        return heads.head_of(line) not in (heads.PROGRESS, heads.ATTACHMENT, heads.BOOKS)

    def take(self, record: Record, at: int) -> None:
        if record.get("isSidechain") is True and not self._subagent:
            self.sidechains.append(record)
            return
        # The outline knows only messages with text. The calls after a repeated one are repeated too.
        if (first := self._first_at.get(string(record.get("uuid")))) is not None:
            self._replaying = first != at
        if self._replaying:
            return
        match record.get("type"):
            case "assistant":
                self._assistant(record, at)
            case "user":
                self.take_results(record)
                self._images(mapping(record.get("message")).get("content"), record)
            case "attachment":
                self._images(mapping(record.get("attachment")).get("prompt"), record)
            case "system" if record.get("subtype") == "turn_duration":
                self._reported += count(record.get("durationMs")) / 1000
                self.work.seconds = self._reported or self.work.seconds

    def _assistant(self, record: Record, at: int) -> None:
        message = mapping(record.get("message"))
        blocks = mappings(message.get("content"))
        if blocks and blocks[0].get("text") == NO_RESPONSE:
            return
        self._clock(record)
        if response := response_usage(record):
            self._responses[response[0]] = response[1]
        self.work.note_model(string(message.get("model")).removeprefix("<synthetic>"))
        for block in blocks:
            call_id = string(block.get("id"))
            if block.get("type") == "tool_use" and call_id not in self._calls:
                self._calls.add(call_id or f"at {at}")
                self.work.calls.append(call := new_call(block, at))
                self.unanswered[call_id] = call
                if call.name in AGENT_TOOLS:
                    self.delegations[call_id] = Delegation(call, call_id, string(mapping(call.input).get("prompt")))

    def take_results(self, record: Record) -> None:
        for block in mappings(mapping(record.get("message")).get("content")):
            call_id = string(block.get("tool_use_id"))
            if block.get("type") == "tool_result" and call_id in self.unanswered:
                finish(call := self.unanswered.pop(call_id), block, record)
                self._clock(record)
                details = mapping(record.get("toolUseResult"))
                if call_id in self.delegations:
                    self.delegations[call_id].agent_id = string(details.get("agentId"))
                elif call.outcome == "ok" and call.name in ("TaskCreate", "TaskUpdate"):
                    self._task(call, mapping(call.input), details)

    def _task(self, call: Call, arguments: Record, details: Record) -> None:
        """The newer to-do tools send one item at a time."""
        number = string(arguments.get("taskId")) or string(mapping(details.get("task")).get("id"))
        number = number or str(len(self._tasks) + 1)
        known = self._tasks.get(number, Todo(f"Task {number}", "pending"))
        text = string(arguments.get("subject")) or known.text
        self._tasks[number] = todo(text, arguments["status"]) if "status" in arguments else known._replace(text=text)
        if arguments.get("status") == "deleted":
            del self._tasks[number]
        call.target, call.todos = text, list(self._tasks.values())

    def _images(self, content: object, record: Record) -> None:
        if not record.get("isMeta"):
            self.work.images += images_in(content)

    def _clock(self, record: Record) -> None:
        if not self._reported:
            self.work.note_time(moment(record.get("timestamp")))

    def total(self) -> None:
        self.work.usage = total_usage(self._responses.values())


def response_usage(record: Record) -> tuple[str, Usage] | None:
    """A response's id and tokens. Each of its lines repeats them, and only the last is sure to be final."""
    message = mapping(record.get("message"))
    usage = mapping(message.get("usage"))
    if record.get("type") != "assistant" or not usage or message.get("model") == "<synthetic>":
        return None
    read, written = count(usage.get("cache_read_input_tokens")), count(usage.get("cache_creation_input_tokens"))
    fresh, output = count(usage.get("input_tokens")), count(usage.get("output_tokens"))
    return string(message.get("id")) or string(record.get("uuid")), Usage(fresh + read + written, output, read, written)
