"""What `show --steps` adds to a turn."""

from typing import NamedTuple

from ..model.changes import FileChange, changes
from ..model.jobs import finish
from ..model.paths import relative
from ..model.session import Turn
from ..model.work import Call, Todo, Work
from ..render.cards import last_todo_list
from ..render.facts import doubts, target_of
from ..render.text import TextRenderer
from ..sessions.open_session import OpenSession


class Steps(NamedTuple):
    work: Work
    tasks: list[Todo]
    """The to-do list as it stood at the turn's end."""
    cwd: str | None

    def as_json(self, renderer: TextRenderer) -> dict[str, object]:
        work, tasks, cwd = self
        masked = renderer.masked_keeping_controls
        return {
            "files": [_file_json(change, cwd, renderer) for change in changes(work, cwd)],
            "commits": [{"hash": commit.hash, "subject": masked(commit.subject)} for commit in work.commits],
            "tasks": [{"text": masked(text), "state": state} for text, state in tasks],
            "calls": [_call_json(call, cwd, renderer) for call in work.calls],
            "exchanges": [
                {"agent": masked(agent), "typed": masked(typed), "reply": reply and masked(reply)}
                for agent, typed, reply in work.exchanges
            ],
        }


class StepLoader:
    """Going through a session in order, it loads each turn's work once."""

    def __init__(self, session: OpenSession) -> None:
        self._session = session
        self._tasks_after: dict[str, list[Todo]] = {}

    def load(self, turn: Turn) -> Steps:
        work = finish(self._session.work(turn.key))
        own_list = last_todo_list(work)
        tasks = own_list.todos if own_list else self._tasks_before(turn)
        self._tasks_after[turn.key] = tasks
        return Steps(work, tasks, self._session.outline.cwd)

    def _tasks_before(self, turn: Turn) -> list[Todo]:
        turns = self._session.outline.turns
        for index in reversed(range(self._session.index_of(turn.key))):
            earlier = turns[index]
            if earlier.rewound and not turn.rewound:
                continue
            if earlier.key in self._tasks_after:
                return self._tasks_after[earlier.key]
            if found := last_todo_list(finish(self._session.work(earlier.key))):
                return found.todos
        return []


def _file_json(change: FileChange, cwd: str | None, renderer: TextRenderer) -> dict[str, object]:
    path = renderer.masked_keeping_controls(relative(change.path, cwd))
    marks = [*doubts(change), "incomplete"] if change.incomplete else doubts(change)
    return {"path": path, "added": change.added, "removed": change.removed, **dict.fromkeys(marks, True)}


def _call_json(call: Call, cwd: str | None, renderer: TextRenderer) -> dict[str, object]:
    masked = renderer.masked_keeping_controls
    fields: dict[str, object] = {
        "name": masked(call.name),
        "target": masked(target_of(call, cwd)),
        "outcome": call.outcome,
    }
    if call.plan:
        fields["plan"] = masked(call.plan)
    if call.questions:
        fields["questions"] = [
            {"text": masked(text), "answer": answer and masked(answer)} for text, answer in call.questions
        ]
    if call.feedback:
        fields["feedback"] = masked(call.feedback)
    if call.subagent:
        fields["calls"] = [_call_json(nested, cwd, renderer) for nested in call.subagent.calls]
    return fields
