"""One turn's rollout records to its calls, images, time and tokens."""

from typing import NamedTuple

from ...model.records import Record, count, mapping, mappings, moment, string, strings
from ...model.session import Turn
from ...model.work import Call, Image, Work
from ..formats.calls import unwrapped
from ..formats.jsonl import WorkParser
from .call_notes import SEND, SPAWN
from .calls import CallLog, call_id
from .events import kind_and_body, output_of
from .kinds import STEP_EVENTS
from .prompts import notice_in
from .steps import event_call, model_call
from .tokens import Tokens
from .turns import Origin

_FOLLOW_UPS = (SEND, "followup_task", "assign_task")
_ENDINGS = ("task_complete", "turn_aborted")


class Delegation(NamedTuple):
    """A call that gave a subagent a task."""

    thread: str
    call: Call
    time: float | None
    is_first: bool


class CodexWorkParser(WorkParser):
    def __init__(self, turn: Turn, origin: Origin, bare: bool, tokens: Tokens) -> None:
        self.work = Work(turn)
        self.calls = CallLog()
        self.delegations: dict[str, Delegation] = {}
        """By the id of the call."""
        self.failures: dict[str, str] = {}
        """By thread, the error that a subagent is reported to have ended in."""
        self.review: Call | None = None
        self.late_end = 0
        """The steps that landed after the turn have been taken up to this position."""
        self._origin, self._bare, self.tokens = origin, bare, tokens
        self._tasks = {"", origin.task}
        self._times: dict[str, float | None] = {}
        self._over = False

    def take(self, record: Record, at: int) -> None:
        if at >= self._origin.end or at < self.work.turn.start:
            return
        kind, body = kind_and_body(record, self._bare)
        self.tokens.take(kind, body, moment(record.get("timestamp")) or 0.0)
        if kind in STEP_EVENTS:
            # A command that began before a prompt typed mid-turn can end after it.
            may_be_earlier = kind == "CommandExecution" and self._origin.steered and not self.calls.has_scripts
            self.take_step(record, at, may_be_anothers=may_be_earlier)
        elif kind.startswith("model:") and kind.endswith("_call"):
            self._take_call(call_id(body, at), model_call(kind, body, at), record)
        elif kind.startswith("model:") and kind.endswith("_output"):
            self.calls.add_output(call_id(body, at), body)
            self._take_report(call_id(body, at), mapping(unwrapped(body.get("output"))))
        elif kind in ("UserMessage", "model:message") and at <= self._origin.prompt_at:
            self.work.images = _images_in(body) or self.work.images
        elif kind in ("turn_context", "token_usage_record"):
            self.work.note_model(string(body.get("model")))
        elif kind == "task_started":
            self._tasks.add(string(body.get("turn_id")))
        elif kind == "SubAgentActivity":
            thread = string(body.get("agent_thread_id")) or string(body.get("new_thread_id"))
            self._delegate(string(body.get("event_id")) or call_id(body, at), thread)
        elif kind == "EnteredReviewMode":
            self.review = Call("review", string(body.get("user_facing_hint")), "", at, "ok")
            self.calls.add_call(call_id(body, at), self.review)
        if not self._over and (kind == "AgentMessage" or kind in _ENDINGS or kind.endswith("_output")):
            self.work.note_time(moment(record.get("timestamp")))
            self._over = kind in _ENDINGS
            # A fork's copies have new times, but keep their durations.
            if count(body.get("duration_ms")) and not self._origin.steered:
                self.work.seconds = count(body.get("duration_ms")) / 1000

    def _take_call(self, id: str, call: Call, record: Record) -> None:
        self.calls.add_call(id, call)
        if call.name in _FOLLOW_UPS:
            self._times[id] = moment(record.get("timestamp"))
        if call.name == SEND:
            arguments = mapping(call.input)
            self._delegate(id, string(arguments.get("target")) or string(arguments.get("id")))

    def _take_report(self, id: str, output: Record) -> None:
        call = self.calls.get(id)
        if call and call.name == SPAWN:
            self._delegate(id, string(output.get("agent_id")))
        elif call and call.name in ("wait", "wait_agent"):
            for thread, status in mapping(output.get("status")).items():
                if error := string(mapping(status).get("errored")):
                    self.failures[thread] = error

    def _delegate(self, id: str, thread: str) -> None:
        call = self.calls.get(id)
        if call and thread and call.name in (SPAWN, *_FOLLOW_UPS):
            self.delegations[id] = Delegation(thread, call, self._times.get(id), is_first=call.name == SPAWN)

    def take_step(self, record: Record, at: int, may_be_anothers: bool) -> None:
        kind, body = kind_and_body(record, self._bare)
        if string(body.get("turn_id")) not in self._tasks or body.get("source") == "user_shell":
            return
        id = call_id(body, at)
        if kind == "FunctionCallOutput" and self.calls.get(id):
            self.calls.add_output(id, body)
        elif kind != "FunctionCallOutput" or not notice_in(output_of(body)[0]):
            self.calls.add_event(id, event_call(kind, body, at), may_be_anothers)

    def total(self, superseded: bool) -> Work:
        """`superseded` is true if a later turn began with a task of its own, so that nothing in this one still runs."""
        work, segments = self.work, self.work.turn.segments
        if segments and segments[-1].kind == "interrupted":
            self.calls.interrupt_after(0)
        elif superseded:
            self.calls.interrupt_after(segments[-1].at if segments else 0)
        work.calls = self.calls.steps
        work.responses = {} if work.turn.kind == "shell" else self.tokens.responses
        work.images += [Image("")] * (work.turn.images - len(work.images))
        return work


def _images_in(body: Record) -> list[Image]:
    urls = strings(body.get("images")) + [string(item.get("image_url")) for item in mappings(body.get("content"))]
    return [Image(url.partition(";base64,")[2]) for url in urls if url]
