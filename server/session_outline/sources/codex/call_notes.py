"""What the outline keeps of a thread's calls and their steps."""

from ...model.records import Record, mapping, string
from ...model.session import Outline
from ..formats.calls import patched_paths
from .dialogs import ASKS, questions_of, reason_in
from .events import arguments_of, sent_text
from .turns import Turns

SPAWN, SEND = "spawn_agent", "send_input"


class CallNotes:
    def __init__(self, outline: Outline, turns: Turns) -> None:
        self._outline, self._turns = outline, turns
        self.late: dict[str, list[int]] = {}
        """By task, where its steps' events stand if that is outside the turn that began the task."""
        self.sent: set[str] = set()
        """What the agent sent to its subagents. Their files store it like a typed prompt."""
        self.asked: dict[str, object] = {}
        """By call id, the arguments of questions that await their answers."""

    def take_call(self, kind: str, body: Record) -> None:
        name, arguments = body.get("name"), arguments_of(body)
        self._outline.touch(patched_paths(arguments))
        if kind != "model:function_call":
            return
        if name in ASKS:
            self.asked[string(body.get("call_id"))] = arguments
            self._set_aside([question.text for question in questions_of(arguments)])
        elif name in (SPAWN, SEND):
            self._outline.turns[-1].delegates = True
            self.sent.add(sent_text(mapping(arguments)))

    def take_output(self, body: Record, text: str) -> bool:
        """Returns whether it came from the user, as an answer or as the reason for a refusal."""
        if (asked := self.asked.pop(string(body.get("call_id")), None)) is not None:
            self._set_aside([question.answer for question in questions_of(asked, body.get("output"))])
            return True
        reason = reason_in(text)
        self._set_aside([reason])
        return bool(reason)

    def _set_aside(self, texts: list[str | None]) -> None:
        if self._outline.turns:
            self._outline.turns[-1].asides += tuple(filter(None, texts))

    def take_step(self, task: str, body: Record, at: int) -> None:
        self.note_step(task, at)
        if changes := mapping(body.get("changes")):
            paths = [string(mapping(change).get("move_path")) or path for path, change in changes.items()]
            self._outline.touch(paths)
            self._turns.touch_earlier(task, paths)

    def note_step(self, task: str, at: int) -> None:
        origins = self._turns.origins
        if task and origins and (task != self._turns.last_task or origins[-1].steered):
            self.late.setdefault(task, []).append(at)
