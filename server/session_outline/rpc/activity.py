"""What a running turn is doing, in a few lines."""

from ..model.changes import changes
from ..model.jobs import Job
from ..model.paths import file_name
from ..model.screen_text import answer_on_screen
from ..model.session import Segment
from ..model.work import Call, Work
from ..render.cards import last_todo_list
from ..render.text import TextRenderer
from ..sessions.open_session import OpenSession
from .card_views import todo_infos
from .protocol import Activity, ActivityStep
from .rows import label
from .step_views import split_target

_LATEST = 3
"""Steps, or just one beside a to-do list."""
_MOST_SUBAGENTS = 5
"""Of those that are still at work, but were started before the latest steps."""
_LINE = 200


def load_activity(session: OpenSession, key: str) -> Job[Activity]:
    work = yield from session.work(key)
    cwd = session.outline.cwd
    steps = _visible_steps(work)
    todo_list = last_todo_list(work)
    todos = todo_infos(todo_list.todos, TextRenderer()) if todo_list else []
    latest = 1 if todos else _LATEST
    at_work = [step for step in steps[:-latest] if _has_working_subagent(step)]
    lines = []
    for step in [*at_work[-_MOST_SUBAGENTS:], *steps[-latest:]]:
        lines += _lines(step, cwd, depth=0)
        yield
    files = [label(file_name(change.path)) for change in changes(work, cwd)]
    return Activity(turn=key, todos=todos, steps=lines, files=files)


def in_one_line(activity: Activity) -> str | None:
    """The very latest step."""
    if not activity["steps"]:
        return None
    step = activity["steps"][-1]
    return f"{step['name']} {step['text']}".strip() if "name" in step else step["text"]


def _visible_steps(work: Work) -> list[Segment | Call]:
    """A call that only updates the to-do list is left out, since the list itself is shown."""
    return [step for step in work.steps if (step.todos is None if isinstance(step, Call) else step.kind == "text")]


def _has_working_subagent(step: Segment | Call) -> bool:
    """A call that starts a subagent in the background has its result at once. The subagent ends with its report."""
    if not isinstance(step, Call) or step.subagent is None:
        return False
    if step.outcome != "ok":
        return step.outcome == "pending"
    steps = step.subagent.steps
    return bool(steps) and (isinstance(steps[-1], Call) or steps[-1].kind == "thinking")


def _lines(step: Segment | Call, cwd: str | None, depth: int) -> list[ActivityStep]:
    """A step, and under it the latest of the subagent that it has at work."""
    renderer = TextRenderer()
    if isinstance(step, Segment):
        return [ActivityStep(depth=depth, text=renderer.line(answer_on_screen(renderer.text(step.text)), _LINE))]
    text, folder = split_target(step, cwd, renderer)
    lines = [
        ActivityStep(depth=depth, text=text, folder=folder, name=renderer.line(step.name, 60), outcome=step.outcome)
    ]
    if step.subagent and _has_working_subagent(step) and (nested := _visible_steps(step.subagent)):
        lines += _lines(nested[-1], cwd, depth + 1)
    return lines
