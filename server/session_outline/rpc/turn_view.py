"""An opened turn, or a subagent in it, as the page shows it. It works on a snapshot, on any thread."""

import re
from functools import cached_property
from typing import Literal, TypeVar

from ..model.changes import changes
from ..model.cost import tally_of
from ..model.errors import ReplacedError
from ..model.records import mapping, pretty
from ..model.session import Segment
from ..model.work import Call, Work
from ..render.cards import Card, cards_of
from ..render.chapters import Group, outline_of
from ..render.facts import earlier_steps, effort, shown_segments
from ..render.text import TextRenderer
from . import protocol as wire
from .card_views import card_views
from .file_views import file_info
from .highlights import Highlights, Part
from .mentions import Mentions
from .row_details import commit_infos
from .step_views import StepViews
from .usage_views import cost_info

T = TypeVar("T")
MAX_PAGE = 2000
_WHOLE_IN_ROW = 100
"""A plain prompt shorter than this is shown by its row alone."""
_PLAIN = re.compile(r"(?:<p>(?:[^<\n]|</?mark[^>]*>)*</p>\s*)?")
FoldName = Literal["thinking", "earlier"]


class TurnView:
    def __init__(self, work: Work, mentions: Mentions, params: wire.TurnParams) -> None:
        self.work, self.cwd = work, mentions.cwd
        self._params = params
        self._is_subagent = bool(params.get("path"))
        self._renderer = TextRenderer(params.get("reveal", False), params.get("query", ""), is_file=mentions.is_file)

    @cached_property
    def _cards(self) -> list[Card]:
        return cards_of(self.work, self.cwd)

    @cached_property
    def _highlights(self) -> Highlights:
        return Highlights(self.work, self._cards, self._renderer.matcher, self._params)

    @cached_property
    def _steps(self) -> StepViews:
        return StepViews(self.cwd, self._renderer, self._highlights)

    def info(self) -> wire.TurnInfo:
        work, renderer = self.work, self._renderer
        info = wire.TurnInfo(
            prompt=self._prompt(),
            thinking=self._fold("thinking"),
            earlier=self._fold("earlier"),
            cards=card_views(self._cards, renderer, self._highlights),
            shown=list(map(self._steps.view, shown_segments(work.turn))),
            files=self._files(),
            commits=[] if self._is_subagent else commit_infos(work, renderer),
            effort=effort(work, renderer),
            hasSecrets=renderer.has_secrets,
        )
        if tally := tally_of(work.all_responses.values()):
            info["cost"] = cost_info(tally, renderer)
        if work.commit:
            info["commit"] = work.commit
        return info

    def page_of_steps(self, fold: FoldName, groups: list[int], start: int | None, count: int) -> wire.Steps:
        """With no `start`, from the beginning, or from just before the first match if that is not on the first page."""
        rows, count = self._rows_in(fold, groups), min(count, MAX_PAGE)
        if start is None:
            first = next((index for index, row in enumerate(rows) if self._steps.unfolds(row)), 0)
            start = first - 2 if first >= count else 0
        start = max(start, 0)
        page = [self._steps.view(row, place) for place, row in enumerate(rows[start : start + count], start)]
        return wire.Steps(start=start, total=len(rows), steps=page, hasSecrets=self._renderer.has_secrets)

    def call(self, index: int, whole_output: str | None = None) -> wire.CallInfo:
        """`whole_output` is what was spilled to a file, if the hit lies in that."""
        call = item_at(self.work.calls, index)
        given = self._steps.excerpt(pretty(call.input), Part("input", index), mapping(call.input))
        output = self._steps.excerpt(whole_output or call.output, Part("output", index))
        if call.spill:
            output["cut"] = True
        return wire.CallInfo(input=given, output=output, hasSecrets=self._renderer.has_secrets)

    def _prompt(self) -> list[wire.PromptPart]:
        turn, highlights = self.work.turn, self._highlights
        parts = []
        for index, (html, lines) in enumerate(self._renderer.prompt(turn)):
            part = Part("prompt", index)
            if html:
                marked, is_current = highlights.marked(html, part), highlights.is_current(part)
                parts.append(wire.PromptPart(index=index, html=marked, pastedLines=lines, matched=is_current))
        if self._renderer.reveal or self._is_subagent or highlights.is_hit(Part("prompt", 0)):
            return parts
        is_short = len(turn.prompt) < _WHOLE_IN_ROW and turn.prompt == " ".join(turn.prompt.split())
        is_whole_in_row = is_short and all(_PLAIN.fullmatch(part["html"]) for part in parts)
        return [] if is_whole_in_row else parts

    def _steps_in(self, fold: FoldName) -> list[Segment | Call]:
        if fold == "thinking":
            return [segment for segment in self.work.turn.segments if segment.kind == "thinking"]
        return earlier_steps(self.work)

    def _rows_in(self, fold: FoldName, groups: list[int]) -> list[Segment | Call | Group]:
        if fold == "thinking":
            return list(self._steps_in(fold))
        rows = outline_of(self._steps_in(fold))
        for place in groups:
            group = rows[place] if 0 <= place < len(rows) else None
            # A growing turn is divided anew as it passes a size, and the page may ask before it has heard of that.
            rows = group.rows if isinstance(group, Group) else []
        return rows

    def _fold(self, fold: FoldName) -> wire.Fold:
        steps = self._steps_in(fold)
        failures = sum(isinstance(step, Call) and step.outcome == "failed" for step in steps)
        return wire.Fold(size=len(steps), matched=any(map(self._highlights.unfolds, steps)), failures=failures)

    def _files(self) -> list[wire.FileInfo]:
        files = [] if self._is_subagent else changes(self.work, self.cwd)
        return [file_info(index, change, self.cwd, self._renderer) for index, change in enumerate(files)]


def item_at(items: list[T], index: int) -> T:
    """The page names a part by its index, which may have gone with a change of the transcript."""
    if not 0 <= index < len(items):
        raise ReplacedError("that is no longer in the transcript")
    return items[index]
