"""An opened turn, or a subagent in it, as the page shows it. It works on a snapshot, on any thread."""

import re
from html import escape
from typing import Literal, TypeVar

from ..model.changes import FileChange, changes
from ..model.errors import ReplacedError
from ..model.paths import file_name, relative
from ..model.records import leaves, pretty
from ..model.session import Call, Segment, Work
from ..render.cards import Asked, Plan, Refusal, TodoList, cards_of
from ..render.facts import cost, earlier_steps, shown_segments
from ..render.text import TextRenderer
from . import protocol as wire
from .mentions import Mentions
from .rows import ROW

T = TypeVar("T")
EXCERPT_LINES = 40
EXCERPT_CHARACTERS = 4000
MAX_PAGE = 2000
_MASKED_AHEAD = 20_000
"""Text past an excerpt's end that is masked with it, so that a key on the edge is still recognised."""
_BEFORE_MATCH = 200
"""Characters of its line that an excerpt shows before a match."""
_PLAIN = re.compile(r"(?:<p>(?:[^<]|</?mark>)*</p>\s*)?")


class TurnView:
    def __init__(self, work: Work, number: int, mentions: Mentions, params: wire.TurnParams) -> None:
        self.work, self.cwd = work, mentions.cwd
        self._number = number
        self._is_subagent = bool(params.get("path"))
        self._searches_tools = params.get("tools", False)
        self._renderer = TextRenderer(params.get("reveal", False), params.get("query", ""), is_file=mentions.is_file)

    def info(self) -> wire.TurnInfo:
        work, renderer = self.work, self._renderer
        info = wire.TurnInfo(
            prompt=self._prompt(),
            thinking=self._fold("thinking"),
            earlier=self._fold("earlier"),
            cards=self._cards(),
            shown=self._steps(list(shown_segments(work.turn))),
            files=[] if self._is_subagent else list(map(self._file_info, self.changes())),
            cost=cost(work, renderer),
            hasSecrets=renderer.has_secrets,
        )
        if work.commit:
            info["commit"] = work.commit
        return info

    def page_of_steps(self, fold: Literal["thinking", "earlier"], start: int | None, count: int) -> wire.Steps:
        """With no `start`, from the beginning, or from just before the first match if that is not on the first page."""
        steps, count = self._steps_in(fold), min(count, MAX_PAGE)
        if start is None:
            first = next((index for index, step in enumerate(steps) if self._matches(step)), 0)
            start = first - 2 if first >= count else 0
        start = max(start, 0)
        page = self._steps(steps[start : start + count])
        return wire.Steps(start=start, total=len(steps), steps=page, hasSecrets=self._renderer.has_secrets)

    def call(self, index: int) -> wire.CallInfo:
        call = item_at(self.work.calls, index)
        given, output = self._excerpt(pretty(call.input)), self._excerpt(call.output)
        if call.spill:
            output["cut"] = True
        info = wire.CallInfo(input=given, output=output, hasSecrets=self._renderer.has_secrets)
        if call.subagent_trouble:
            info["trouble"] = self._renderer.line(call.subagent_trouble, 500)
        return info

    def changes(self) -> list[FileChange]:
        return changes(self.work, self.cwd)

    def diff(self, file: int) -> wire.Diff:
        change, renderer = item_at(self.changes(), file), self._renderer
        before, after = change.sides if renderer.reveal else map(renderer.masked_keeping_controls, change.sides)
        name = renderer.line(file_name(change.path), 300)
        return wire.Diff(number=self._number, name=name, before=before, after=after, whole=bool(change.whole))

    def _prompt(self) -> list[wire.PromptPart]:
        parts = self._renderer.prompt(self.work.turn)
        # The row has all of a prompt that is short and has no markup.
        if len(self.work.turn.prompt) < ROW and not self._renderer.reveal and not self._is_subagent:
            parts = [(html, lines) for html, lines in parts if not _PLAIN.fullmatch(html)]
        return [wire.PromptPart(html=html, pastedLines=lines, matched="<mark>" in html) for html, lines in parts]

    def _steps_in(self, fold: Literal["thinking", "earlier"]) -> list[Segment | Call]:
        if fold == "thinking":
            return [segment for segment in self.work.turn.segments if segment.kind == "thinking"]
        return earlier_steps(self.work)

    def _fold(self, fold: Literal["thinking", "earlier"]) -> wire.Fold:
        steps = self._steps_in(fold)
        return wire.Fold(size=len(steps), matched=any(map(self._matches, steps)))

    def _matches(self, step: Segment | Call) -> bool:
        matcher = self._renderer.matcher
        if not matcher:
            return False
        if isinstance(step, Segment):
            is_searched = step.kind in ("text", "thinking") and (self._searches_tools or not self._is_subagent)
            return is_searched and matcher.weight(step.text) > 0
        if not self._searches_tools:
            return False
        nested = step.subagent.steps if step.subagent else ()
        return any(map(matcher.weight, (*leaves(step.input), step.output))) or any(map(self._matches, nested))

    def _steps(self, steps: list[Segment | Call]) -> list[wire.Step]:
        places = {id(segment): index for index, segment in enumerate(self.work.turn.segments)}
        places |= {id(call): index for index, call in enumerate(self.work.calls)}
        return [
            self._call_step(step, places[id(step)]) if isinstance(step, Call) else self._segment(step, places[id(step)])
            for step in steps
        ]

    def _call_step(self, call: Call, index: int) -> wire.Step:
        renderer = self._renderer
        target = escape(renderer.line(relative(call.target, self.cwd), 200))
        return wire.Step(
            index=index,
            kind="call",
            matched=self._matches(call),
            html=renderer.marked(target) if self._searches_tools else target,
            name=renderer.line(call.name, 60),
            outcome=call.outcome,
            subagent=call.subagent is not None,
        )

    def _segment(self, segment: Segment, index: int) -> wire.Step:
        step = wire.Step(index=index, kind=segment.kind, matched=self._matches(segment))
        if segment.kind in ("text", "thinking"):
            step["html"] = self._renderer.markdown(segment.text)
        elif segment.kind == "output":
            excerpt = self._excerpt(segment.text)
            step["html"], step["cut"] = excerpt["html"], excerpt["cut"]
        else:
            step["html"] = escape(self._renderer.line(segment.text, 500))
        return step

    def _cards(self) -> list[wire.Card]:
        renderer, cards = self._renderer, []
        for card in cards_of(self.work, self.cwd):
            match card:
                case Plan(call, text, outcome):
                    cards.append(wire.Card(call=call, html=renderer.markdown(text), outcome=outcome))
                case Asked(call, question, answer, outcome):
                    cards.append(wire.Card(call=call, question=renderer.text(question), outcome=outcome))
                    if answer is not None:
                        cards[-1]["reply"] = renderer.text(answer)
                case Refusal(call, what, feedback):
                    cards.append(wire.Card(call=call, refused=renderer.line(what), reply=renderer.text(feedback or "")))
                case TodoList(call, todos):
                    items = [wire.TodoInfo(text=renderer.line(text, 300), state=state) for text, state in todos]
                    cards.append(wire.Card(call=call, todos=items))
        return cards

    def _file_info(self, change: FileChange) -> wire.FileInfo:
        name = self._renderer.line(file_name(change.path), 300)
        path = self._renderer.line(relative(change.path, self.cwd), 300)
        return wire.FileInfo(name=name, path=path, added=change.added, removed=change.removed)

    def _excerpt(self, text: str) -> wire.Excerpt:
        """The start of a long text, or the part around its first match."""
        renderer, masked_size = self._renderer, EXCERPT_CHARACTERS + _MASKED_AHEAD
        shown = renderer.text(text if self._searches_tools else text[:masked_size])
        start = self._start_of_excerpt(shown) if self._searches_tools else 0
        part = "\n".join(shown[start : start + EXCERPT_CHARACTERS].split("\n")[:EXCERPT_LINES])
        html = renderer.preformatted(part) if self._searches_tools else TextRenderer().preformatted(part)
        return wire.Excerpt(html=html if part.strip() else "", cut=len(part) < len(shown) or len(text) > masked_size)

    def _start_of_excerpt(self, shown: str) -> int:
        spans = self._renderer.matcher.spans(shown)
        if not spans:
            return 0
        match_at, _ = spans[0]
        start = max(shown.rfind("\n", 0, match_at) + 1, match_at - _BEFORE_MATCH)
        is_near_the_top = start <= EXCERPT_CHARACTERS // 2 and shown.count("\n", 0, start) <= EXCERPT_LINES // 2
        return 0 if is_near_the_top else start


def item_at(items: list[T], index: int) -> T:
    """The page names a part by its index, which may have gone with a change of the transcript."""
    if not 0 <= index < len(items):
        raise ReplacedError("that is no longer in the transcript")
    return items[index]
