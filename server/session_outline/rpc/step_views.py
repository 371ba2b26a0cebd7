"""A turn's steps as the page shows them: calls, text, and the chapters and runs that hold them."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

from ..model.paths import file_name
from ..model.screen_text import answer_on_screen
from ..model.session import Segment
from ..model.work import Call
from ..render.chapters import Group, doing
from ..render.facts import target_of
from ..render.text import TextRenderer
from . import protocol as wire
from .excerpts import excerpt, excerpt_of_hit
from .highlights import Highlights, Part

_LINE = 200
_TOOLTIP = 1000


class Target(NamedTuple):
    """Masked, on one line. Of a file, `text` is its name and `folder` the rest."""

    text: str
    folder: str = ""


def split_target(call: Call, cwd: str | None, renderer: TextRenderer) -> Target:
    active = next((todo.text for todo in call.todos or () if todo.state == "active"), "")
    target = renderer.line(target_of(call, cwd) or active, _TOOLTIP)
    is_one_file = doing(call) in ("read", "edit") and len(call.edits) <= 1 and not call.name.lower().startswith("bash")
    if is_one_file and (name := file_name(target)):
        return Target(name, target.removesuffix(name)[:-1])
    return Target(renderer.line(target, _LINE))


class StepViews:
    def __init__(self, cwd: str | None, renderer: TextRenderer, highlights: Highlights) -> None:
        self._cwd, self._renderer, self._highlights = cwd, renderer, highlights

    def unfolds(self, row: Segment | Call | Group) -> bool:
        steps = row.steps() if isinstance(row, Group) else [row]
        return any(map(self._highlights.unfolds, steps))

    def view(self, row: Segment | Call | Group, place: int = 0) -> wire.Step:
        """`place` is its index in the list that it stands in."""
        if isinstance(row, Group):
            return self._group(row, place)
        return self._call(row) if isinstance(row, Call) else self._segment(row)

    def _group(self, group: Group, place: int) -> wire.Step:
        title = self._renderer.line(answer_on_screen(self._renderer.text(group.title)), _TOOLTIP)
        return wire.Step(
            index=place,
            kind=group.kind,
            matched=self.unfolds(group),
            html=escape(self._renderer.line(title, _LINE)),
            title=title,
            size=sum(1 for _ in group.steps()),
            failures=group.failures,
        )

    def _call(self, call: Call) -> wire.Step:
        renderer = self._renderer
        text, folder = split_target(call, self._cwd, renderer)
        return wire.Step(
            index=self._highlights.number_of(call),
            kind="call",
            matched=self._highlights.unfolds(call),
            sought=self._highlights.is_sought(call),
            html=escape(text),
            folder=folder,
            title=renderer.line(call.target, _TOOLTIP),
            name=renderer.line(call.name, 60),
            outcome=call.outcome,
            subagent=call.subagent is not None,
            holdsHit=self._highlights.holds_hit(call),
        )

    def _segment(self, segment: Segment) -> wire.Step:
        renderer, highlights = self._renderer, self._highlights
        part = Part("segment", highlights.number_of(segment))
        step = wire.Step(index=part.number, kind=segment.kind, matched=highlights.unfolds(segment))
        if segment.kind in ("text", "thinking"):
            step["html"] = highlights.marked(renderer.markdown(segment.text), part)
        elif segment.kind == "output":
            shown = self.excerpt(segment.text, part)
            step["html"], step["cut"] = shown["html"], shown["cut"]
        elif highlights.is_hit(part):
            step["html"] = highlights.marked(escape(renderer.near_match(segment.text)), part)
        else:
            step["html"] = escape(renderer.line(segment.text, _TOOLTIP))
        return step

    def excerpt(self, text: str, part: Part, keys: Iterable[str] = ()) -> wire.Excerpt:
        if self._highlights.is_hit(part):
            return excerpt_of_hit(text, self._renderer, list(keys))
        return excerpt(text, self._renderer)
