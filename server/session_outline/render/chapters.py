"""A long turn's steps as a tree: chapters by to-do item or by narration, and runs of like calls."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from ..model.session import Segment
from ..model.work import Call

MOST_ROWS = 14
"""A list of more rows than this is divided."""
_SHORTEST_RUN = 3
_SHORTEST_CHAPTER = 6
_CHAPTERS_IN_A_PART = 10

Step = Segment | Call
Doing = Literal["read", "search", "edit", "command", "web", "to-do", "other"]
_DOING: list[tuple[Doing, re.Pattern[str]]] = [
    ("web", re.compile(r"web_?(search|fetch)")),
    ("read", re.compile(r"(notebook)?read(_?file\w*)?|view_?image|image_?view")),
    ("search", re.compile(r"grep\w*|glob\w*|ls|list_dir\w*|rg|\w*_search|semanticsearch")),
    ("command", re.compile(r"bash|powershell|(local_)?shell(_command)?|exec(_command)?|run_terminal\w*")),
]


class Group(NamedTuple):
    kind: Literal["chapter", "run"]
    title: str
    """As recorded, in markdown, where the agent's own words make the title."""
    rows: "list[Step | Group]"

    def steps(self) -> Iterator[Step]:
        for row in self.rows:
            if isinstance(row, Group):
                yield from row.steps()
            else:
                yield row

    @property
    def failures(self) -> int:
        return sum(isinstance(step, Call) and step.outcome == "failed" for step in self.steps())


def outline_of(steps: list[Step]) -> list[Step | Group]:
    """The rows at the top. Chapters are cut from the start on, so that they stay as they are while a turn grows."""
    rows = _with_runs(steps)
    if len(rows) <= MOST_ROWS:
        return rows
    by_todo = _by_todo(steps)
    if len(by_todo) > 1:
        return _in_parts([Group("chapter", title, _by_narration(part)) for title, part in by_todo])
    return _by_narration(steps)


def doing(call: Call) -> Doing:
    if call.edits:
        return "edit"
    if call.todos is not None:
        return "to-do"
    return next((kind for kind, names in _DOING if names.fullmatch(call.name.lower())), "other")


def _by_todo(steps: list[Step]) -> list[tuple[str, list[Step]]]:
    """A chapter begins where another item becomes the active one."""
    chapters: list[tuple[str, list[Step]]] = [("Before the first to-do", [])]
    for step in steps:
        todos = step.todos if isinstance(step, Call) and step.todos else ()
        active = next((todo.text for todo in todos if todo.state == "active"), None)
        if active and active != chapters[-1][0]:
            chapters.append((active, []))
        chapters[-1][1].append(step)
    return [(title, part) for title, part in chapters if part]


def _by_narration(steps: list[Step]) -> list[Step | Group]:
    """A chapter begins where the agent says something, unless the last one is still short."""
    rows = _with_runs(steps)
    if len(rows) <= MOST_ROWS:
        return rows
    chapters: list[list[Step | Group]] = [[]]
    for row in rows:
        is_narration = isinstance(row, Segment) and row.kind == "text"
        if len(chapters[-1]) >= (_SHORTEST_CHAPTER if is_narration else MOST_ROWS):
            chapters.append([])
        chapters[-1].append(row)
    return _in_parts([Group("chapter", _title(chapter), chapter) for chapter in chapters])


def _in_parts(chapters: list[Group]) -> list[Step | Group]:
    while len(chapters) > 2 * _CHAPTERS_IN_A_PART:
        parts = [chapters[at : at + _CHAPTERS_IN_A_PART] for at in range(0, len(chapters), _CHAPTERS_IN_A_PART)]
        chapters = [Group("chapter", part[0].title, list(part)) for part in parts]
    return list(chapters)


def _title(rows: list[Step | Group]) -> str:
    steps = list(Group("chapter", "", rows).steps())
    said = next((step.text for step in steps if isinstance(step, Segment) and step.kind == "text"), None)
    return said or _summary([step for step in steps if isinstance(step, Call)]) or "Notifications"


def _with_runs(steps: list[Step]) -> list[Step | Group]:
    rows: list[Step | Group] = []
    for name, like in groupby(steps, _run_name):
        run = list(like)
        if name and len(run) >= _SHORTEST_RUN:
            rows.append(Group("run", _summary([step for step in run if isinstance(step, Call)]), list(run)))
        else:
            rows += run
    return rows


def _run_name(step: Step) -> str | None:
    """Calls with the same name fold together. A failure, a subagent and a running call each keep their own row."""
    if not isinstance(step, Call) or step.outcome not in ("ok", "unrecorded") or step.subagent:
        return None
    kind = doing(step)
    if kind == "other":
        return step.name
    return "read" if kind == "search" else kind


def _summary(calls: list[Call]) -> str:
    """Such as "Read 12 files, searched twice"."""
    by_kind: dict[tuple[Doing, str], list[Call]] = {}
    for call in calls:
        kind = doing(call)
        by_kind.setdefault((kind, call.name if kind == "other" else ""), []).append(call)
    words = ", ".join(_phrase(kind, like) for (kind, _), like in by_kind.items())
    return words[:1].upper() + words[1:]


def _phrase(kind: Doing, calls: list[Call]) -> str:
    times = {1: "once", 2: "twice"}.get(len(calls), f"{len(calls):,} times")
    match kind:
        case "read":
            return f"read {_counted(len({call.target for call in calls}), 'file')}"
        case "edit":
            return f"edited {_counted(len({edit.path for call in calls for edit in call.edits}), 'file')}"
        case "command":
            return f"ran {_counted(len(calls), 'command')}"
        case "search":
            return f"searched {times}"
        case "web":
            return f"used the web {times}"
        case "to-do":
            return f"updated the to-do list {times}"
        case "other":
            return f"called {calls[0].name} {times}"


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
