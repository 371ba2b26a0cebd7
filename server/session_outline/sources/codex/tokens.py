"""A thread's responses, from its records of tokens."""

from collections import Counter

from ...model.damage import records_in
from ...model.jobs import Job
from ...model.records import Record, count, mapping, string
from ...model.usage import Response, Responses
from ...system.lines import Lines
from .events import kind_and_body
from .turns import is_real_id

_FIELDS = ("input_tokens", "output_tokens", "cached_input_tokens", "cache_write_input_tokens")
_WINDOWS = (8 << 10, 256 << 10)
_SETTINGS_WINDOWS = (256 << 10, 32 << 20)


class Tokens:
    """Older files have only running totals, which repeat, and reset on resuming."""

    def __init__(self, total: object = None) -> None:
        self.responses: Responses = {}
        self.model = self.speed = self.task = ""
        """Those in force."""
        self._total = total
        self._thread = ""
        """The last header's. A copied history brings its own."""
        self._counted: Counter[str] = Counter()
        self._has_records = False

    def take(self, kind: str, body: Record, time: float) -> Response | None:
        """Returns the response that the record tells of."""
        match kind:
            case "session_meta":
                self._thread = string(body.get("id"))
            case "task_started":
                self.task = string(body.get("turn_id"))
            case "turn_context":
                self.task = string(body.get("turn_id")) or self.task
                self.model, self.speed = settings_in(body)
            case "token_usage_record":
                self._has_records, self.task = True, string(body.get("turn_id")) or self.task
                self.model = string(body.get("model")) or self.model
                name = string(body.get("response_id"))
                return self._add(f"{self.task} {name}" if name else self._next_id(), time, body.get("usage"))
            case "token_count" if info := mapping(body.get("info")):
                is_new, self._total = info.get("total_token_usage") != self._total, info.get("total_token_usage")
                if is_new and not self._has_records:
                    return self._add(self._next_id(), time, info.get("last_token_usage"))
        return None

    def _next_id(self) -> str:
        """A response with no id is known by its place in its task, which a copy keeps."""
        scope = self.task if is_real_id(self.task) else self._thread
        self._counted[scope] += 1
        return f"{scope} {self._counted[scope]} {count(mapping(self._total).get('total_tokens'))}"

    def _add(self, id: str, time: float, usage: object) -> Response:
        counts = (count(mapping(usage).get(name)) for name in _FIELDS)
        response = self.responses[id] = Response(id, time, self.model, self.speed, *counts)
        return response


def settings_in(turn_context: Record) -> tuple[str, str]:
    """The model and the speed."""
    tier = string(turn_context.get("service_tier"))
    return string(turn_context.get("model")), "" if tier == "default" else tier


def tokens_from(lines: Lines, start: int) -> Tokens:
    """A count that begins at a position. The running total before it may be repeated, and is then no response."""
    for window in _WINDOWS:
        for batch in reversed(list(lines.between(max(start - window, 0), start))):
            for body in reversed(_bodies("token_count", batch.lines)):
                if info := mapping(body.get("info")):
                    return Tokens(info.get("total_token_usage"))
        if start <= window:
            break
    return Tokens()


def settings_before(lines: Lines, start: int) -> Job[tuple[str, str]]:
    """For a prompt that was typed in the middle of a task, whose settings stand at the task's start."""
    for window in _SETTINGS_WINDOWS:
        bodies = []
        for batch in lines.between(max(start - window, 0), start):
            bodies += _bodies("turn_context", batch.lines)
            yield
        if bodies or start <= window:
            break
    return settings_in(bodies[-1] if bodies else {})


def _bodies(kind: str, lines: list[bytes]) -> list[Record]:
    mark = f'"{kind}"'.encode()
    records = (kind_and_body(record, bare=False) for line in lines if mark in line for _, record in records_in(line))
    return [body for found, body in records if found == kind]
