"""What a running turn is doing, in a few lines."""

from ..model.changes import changes
from ..model.jobs import Job
from ..model.paths import file_name, relative
from ..model.session import Call, Segment, Work
from ..render.text import TextRenderer
from ..sessions.open_session import OpenSession
from .protocol import Activity, ActivityStep
from .rows import label

_LATEST = 3
_MOST_SUBAGENTS = 5
"""Of those that are still at work, but were started before the latest steps."""
_LINE = 200


def load_activity(session: OpenSession, key: str) -> Job[Activity]:
    work = yield from session.work(key)
    cwd = session.outline.cwd
    steps = _visible_steps(work)
    at_work = [step for step in steps[:-_LATEST] if _has_working_subagent(step)]
    lines = []
    for step in [*at_work[-_MOST_SUBAGENTS:], *steps[-_LATEST:]]:
        lines += _lines(step, cwd, depth=0)
        yield
    return Activity(turn=key, steps=lines, files=[label(file_name(change.path)) for change in changes(work, cwd)])


def in_one_line(activity: Activity) -> str | None:
    """The very latest step."""
    if not activity["steps"]:
        return None
    step = activity["steps"][-1]
    return f"{step['name']} {step['text']}".strip() if "name" in step else step["text"]


def _visible_steps(work: Work) -> list[Segment | Call]:
    return [step for step in work.steps if isinstance(step, Call) or step.kind == "text"]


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
        return [ActivityStep(depth=depth, text=renderer.line(step.text, _LINE))]
    target = renderer.line(relative(step.target, cwd), _LINE)
    lines = [ActivityStep(depth=depth, text=target, name=renderer.line(step.name, 60), outcome=step.outcome)]
    if step.subagent and _has_working_subagent(step) and (nested := _visible_steps(step.subagent)):
        lines += _lines(nested[-1], cwd, depth + 1)
    return lines
