"""The to-do list of `TaskCreate` and `TaskUpdate`, which send one item at a time."""

from typing import NamedTuple

from ...model.jobs import Job
from ...model.lazy import lazy_pattern
from ...model.records import mapping, string
from ...model.work import Todo
from ..formats.calls import todo
from .pairing import ToolUse
from .tools import TASK_TOOLS

_CREATED = lazy_pattern(r"Task #(\S+) created")


class _Change(NamedTuple):
    number: str
    before: Todo | None
    after: Todo | None
    text: str


class TaskHistory:
    """The list after each call. It steps forwards or back from the last one asked for, so any sweep is linear.

    Claude Code keeps the list outside the transcript, and a rewind does not take back what was done to it.
    """

    def __init__(self) -> None:
        self._changes: list[_Change] = []
        self._counts: dict[str, int] = {}
        """By call, how many changes had been made after it."""
        self._taken = 0
        self._latest: dict[str, Todo | None] = {}
        self._tasks: dict[str, Todo | None] = {}
        """The list after `_applied` changes. An absent task is None, and so keeps its place."""
        self._applied = 0

    def fill(self, uses: list[ToolUse], finished: list[ToolUse]) -> Job[None]:
        """Give each of `uses` its list. `finished` is all of the transcript's so far, and only ever grows."""
        while self._taken < len(finished):
            self._record(finished[self._taken])
            self._taken += 1
            yield
        for use in uses:
            if use.call.todos is None and use.id in self._counts:
                count = self._counts[use.id]
                self._move_to(count)
                use.call.target = self._changes[count - 1].text
                use.call.todos = list(filter(None, self._tasks.values()))
                yield

    def _record(self, use: ToolUse) -> None:
        if use.call.name not in TASK_TOOLS or use.call.outcome != "ok" or use.details.get("success") is False:
            return
        number = _number(use) or str(len(self._latest) + 1)
        before = self._latest.get(number)
        known = before if before and use.call.name == "TaskUpdate" else Todo(f"Task {number}", "pending")
        text, status = use.argument("subject") or known.text, use.argument("status")
        after: Todo | None = todo(text, status) if status else known._replace(text=text)
        if status == "deleted":
            after = None
        self._latest[number] = after
        self._changes.append(_Change(number, before, after, text))
        self._counts[use.id] = len(self._changes)

    def _move_to(self, count: int) -> None:
        for change in self._changes[self._applied : count]:
            self._tasks[change.number] = change.after
        for change in reversed(self._changes[count : self._applied]):
            self._tasks[change.number] = change.before
        self._applied = count


def _number(use: ToolUse) -> str:
    given = mapping(use.call.input).get("taskId") or mapping(use.details.get("task")).get("id")
    if given:
        return str(given) if type(given) is int else string(given)
    created = _CREATED.match(use.call.output)
    return created[1] if created else ""
