"""One turn's rollout records to its calls, images, time and tokens."""

import json

from ...model.records import Record, count, mapping, mappings, moment, string, strings
from ...model.session import Call, Image, Turn, Usage, Work, total_usage
from ..formats.jsonl import WorkParser
from .events import kind_and_body
from .outline import STEP_EVENTS, Origin
from .steps import SCRIPT, event_call, finish, model_call


class Tokens:
    """Adds up responses. Older files have only running totals, which repeat, and reset on resuming."""

    def __init__(self, total: object = None) -> None:
        self.total = total
        self._responses: dict[str, Usage] = {}
        self._counted: list[Usage] = []

    def take(self, kind: str, body: Record) -> None:
        if kind == "token_usage_record":
            key = string(body.get("response_id")) or str(len(self._responses))
            self._responses[f"{string(body.get('turn_id'))} {key}"] = _usage(body.get("usage"))
        elif (
            kind == "token_count"
            and (info := mapping(body.get("info")))
            and info.get("total_token_usage") != self.total
        ):
            self.total = info.get("total_token_usage")
            if not self._responses:
                self._counted.append(_usage(info.get("last_token_usage")))

    @property
    def usage(self) -> Usage | None:
        return total_usage([*self._counted, *self._responses.values()])


def _usage(value: object) -> Usage:
    names = ("input_tokens", "output_tokens", "cached_input_tokens", "cache_write_input_tokens")
    return Usage(*(count(mapping(value).get(name)) for name in names))


class CodexWorkParser(WorkParser):
    def __init__(self, turn: Turn, origin: Origin, bare: bool, tokens: Tokens) -> None:
        self.work = Work(turn)
        self.children: dict[str, Call] = {}
        """By the id of the thread that each call started."""
        self.review: Call | None = None
        self.late_taken = 0
        self._origin, self._bare, self._tokens = origin, bare, tokens
        self._calls: dict[str, Call] = {}
        self._events: dict[str, list[Call]] = {}
        """What the program of each code-mode call did, and under "" steps that have no call."""
        self._over = False

    def take(self, record: Record, at: int) -> None:
        if at >= self._origin.end:
            return
        kind, body = kind_and_body(record, self._bare)
        call_id = string(body.get("call_id")) or string(body.get("id")) or str(at)
        self._tokens.take(kind, body)
        if kind in STEP_EVENTS:
            self.take_step(record, at)
        elif kind.startswith("model:") and kind.endswith("_call"):
            self._calls[call_id] = model_call(kind, body, at)
        elif kind.startswith("model:") and kind.endswith("_output") and call_id in self._calls:
            finish(self._calls[call_id], body)
        elif kind in ("UserMessage", "model:message") and at <= self._origin.prompt_at:
            urls = strings(body.get("images")) + [
                string(item.get("image_url")) for item in mappings(body.get("content"))
            ]
            self.work.images = [_image(url) for url in urls if url] or self.work.images
        elif kind in ("turn_context", "token_usage_record"):
            self.work.note_model(string(body.get("model")))
        elif kind == "SubAgentActivity":
            child = string(body.get("agent_thread_id")) or string(body.get("new_thread_id"))
            if call := self._calls.get(string(body.get("event_id")) or call_id):
                self.children.setdefault(child, call)
        elif kind == "EnteredReviewMode":
            self.review = self._calls[call_id] = Call("review", string(body.get("user_facing_hint")), "", at, "ok")
        if not self._over and (kind in ("AgentMessage", "task_complete", "turn_aborted") or kind.endswith("_output")):
            self.work.note_time(moment(record.get("timestamp")))
            self._over = kind in ("task_complete", "turn_aborted")
            # A fork's copies have new times, but keep their durations.
            if count(body.get("duration_ms")) and not self._origin.steered:
                self.work.seconds = count(body.get("duration_ms")) / 1000

    def take_step(self, record: Record, at: int, late: bool = False, alone: bool = True) -> None:
        """`alone` is false if a prompt typed mid-turn shares the task, and so may be the step's cause."""
        kind, body = kind_and_body(record, self._bare)
        if string(body.get("turn_id")) not in ("", self._origin.task) or body.get("source") == "user_shell":
            return
        step, call_id = event_call(kind, body, at), string(body.get("call_id")) or string(body.get("id"))
        scripts = [key for key, call in self._calls.items() if call.name == SCRIPT][::-1]
        quoted = json.dumps(step.target, ensure_ascii=False)[1:-1]
        owners = [key for key in scripts if self._calls[key].outcome == "pending"]
        owners = [key for key in (*owners, *scripts) if quoted and quoted in string(self._calls[key].input)] or owners
        if call_id in self._calls:
            self._events[call_id] = [step]
        elif owners:
            self._events.setdefault(owners[0], []).append(step)
        elif (alone or not late) and (scripts or not self._origin.steered):
            self._events.setdefault("", []).append(step)

    def total(self) -> Work:
        """A model's call is shown only where no event stands for it."""
        calls = list(self._events.get("", ()))
        for key, call in self._calls.items():
            for step in self._events.get(key) or [call]:
                step.at = call.at
                step.outcome = "interrupted" if call.outcome == "interrupted" and not step.edits else step.outcome
                calls.append(step)
        self.work.calls = sorted(calls, key=lambda call: call.at)
        self.work.usage = None if self.work.turn.kind == "shell" else self._tokens.usage
        self.work.images += [Image("")] * (self.work.turn.images - len(self.work.images))
        return self.work


def _image(url: str) -> Image:
    return Image(url.partition(";base64,")[2])
