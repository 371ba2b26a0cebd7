"""Joining a turn's calls, their outputs and the events that tell what they did."""

import json
from collections import deque
from dataclasses import dataclass, field

from ...model.records import Record, string
from ...model.work import Call
from .scripts import SCRIPT, read_script
from .steps import finish, patched

_SHELL_TOOLS = ("exec_command", "shell", "shell_command")
_SEARCHED_SCRIPTS = 16


@dataclass(slots=True)
class _Entry:
    call: Call | None
    """None for an event that no call of the model's asked for."""
    steps: list[Call]
    """What is shown: a model's call only where no event stands for it."""
    id: str = ""
    unreported: list[str] = field(default_factory=list)
    """The commands of a script, until an event has come for any."""


class CallLog:
    def __init__(self) -> None:
        self._entries: dict[str, _Entry] = {}
        self._early_outputs: dict[str, Record] = {}
        self._waiting: dict[str, Call] = {}
        self._running_scripts: list[_Entry] = []
        self._recent_scripts: deque[_Entry] = deque(maxlen=_SEARCHED_SCRIPTS)
        self._script_of_command: dict[str, _Entry] = {}
        self._without_event: set[str] = set()

    @property
    def steps(self) -> list[Call]:
        return [step for entry in self._entries.values() for step in entry.steps]

    @property
    def expects_events(self) -> bool:
        return bool(self._without_event or self._script_of_command)

    @property
    def has_scripts(self) -> bool:
        return bool(self._recent_scripts)

    def get(self, id: str) -> Call | None:
        entry = self._entries.get(id)
        return entry.call if entry else None

    def add_call(self, id: str, call: Call) -> None:
        known = self._entries.get(id)
        if known and known.call is None:
            known.call = call  # Its event came first.
            return
        entry = self._entries[id] = _Entry(call, [call], id)
        if call.outcome == "pending":
            self._waiting[id] = call
        if call.name == SCRIPT and type(call.input) is str:
            entry.unreported, call.target = read_script(call.input)
            self._script_of_command |= dict.fromkeys(entry.unreported, entry)
            self._running_scripts.append(entry)
            self._recent_scripts.appendleft(entry)
        if call.name in (SCRIPT, *_SHELL_TOOLS):
            self._without_event.add(id)
        if id in self._early_outputs:
            self.add_output(id, self._early_outputs.pop(id))

    def add_output(self, id: str, body: Record) -> None:
        entry = self._entries.get(id)
        if entry is None:
            self._early_outputs[id] = body
        elif entry.call:
            finish(entry.call, body)
            self._waiting.pop(id, None)
            for step in entry.steps:
                _follow(step, entry.call)

    def add_event(self, id: str, step: Call, may_be_anothers: bool) -> None:
        """`may_be_anothers` is true if several turns share the task, so that only a call in this one can claim it."""
        if known := self._entries.get(id):
            self._without_event.discard(id)
            known.steps = [_follow(step, known.call) if known.call else step]
        elif script := self._script_of(step.target):
            self._add_to_script(script, step)
        elif not may_be_anothers:
            self._entries[id] = _Entry(None, [step])

    def _script_of(self, target: str) -> _Entry | None:
        """The script that names a command or a path, or else the one that is running."""
        if target in self._script_of_command:
            return self._script_of_command.pop(target)
        running = self._running_script()
        quoted = json.dumps(target, ensure_ascii=False)[1:-1]
        for script in (running, *self._recent_scripts):
            if quoted and script and script.call and quoted in string(script.call.input):
                return script
        return running

    def _running_script(self) -> _Entry | None:
        while self._running_scripts:
            script = self._running_scripts[-1]
            if script.call and script.call.outcome == "pending":
                return script
            self._running_scripts.pop()
        return None

    def _add_to_script(self, script: _Entry, step: Call) -> None:
        call = script.call
        assert call
        self._without_event.discard(script.id)
        if step.name == "shell":
            script.unreported = []
        # Older files have events for patches but none for commands. Then the script stays, for its commands.
        if script.steps and script.steps[-1] is call:
            script.steps.pop()
        script.steps.append(_follow(step, call))
        if script.unreported:
            script.steps.append(call)

    def interrupt_after(self, at: int) -> None:
        """The calls from a position on that still wait will get no result."""
        while self._waiting and next(reversed(self._waiting.values())).at >= at:
            _, call = self._waiting.popitem()
            call.outcome, call.edits = "interrupted", patched(call)


def call_id(body: Record, at: int) -> str:
    return string(body.get("call_id")) or string(body.get("id")) or str(at)


def _follow(step: Call, call: Call) -> Call:
    """An event stands in its call's place, and shares what the user did to that."""
    step.at, step.feedback = call.at, call.feedback
    if call.outcome == "interrupted" and call.output and not step.edits:
        step.outcome = "interrupted"
    return step
