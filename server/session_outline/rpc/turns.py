"""An open turn, as the view asks for it. These run in the session's lane."""

import os
import re
from html import escape
from typing import TypeVar

from ..model.changes import FileChange, changes
from ..model.errors import UnreadableError
from ..model.paths import is_local, is_windows, relative
from ..model.records import leaves, pretty
from ..model.session import Call, Segment, Turn, Work
from ..render.facts import cost, earlier_steps, image_uri, prompt_line, shown_segments
from ..render.text import TextRenderer, prompt_parts
from ..sources.interface import Reader
from ..system.workspace import Workspace
from . import protocol as wire
from .rows import ROW

T = TypeVar("T")
EXCERPT_LINES = 40
EXCERPT_CHARACTERS = 4000
MAX_PAGE = 2000
_MASKED_AHEAD = 20_000
"""Text past an excerpt's end that is masked with it, so that a key on the edge is still recognised."""
_LATEST = 3
_PLAIN = re.compile(r"(?:<p>(?:[^<]|</?mark>)*</p>\s*)?")
_MENTION = re.compile(r"(.*?)(?:(?::|#L)(\d{1,7})(?:[-:]L?\d{1,7})?)?", re.DOTALL)


class TurnView:
    def __init__(self, reader: Reader, workspace: Workspace, params: wire.OfWork) -> None:
        self._reader, self._workspace, self._params = reader, workspace, params
        self._cwd = reader.outline.cwd
        self._renderer = TextRenderer(params.get("reveal", False), params.get("query", ""), is_file=self._is_file)

    def body(self, _: wire.OfWork) -> wire.Body:
        turn, renderer = self._turn(), self._renderer
        thinking = [segment for segment in turn.segments if segment.kind == "thinking"]
        parts = renderer.prompt(turn)
        # The row has all of a prompt that is short and has no markup.
        if len(turn.prompt) < ROW and not renderer.reveal and not self._params.get("path"):
            parts = [part for part in parts if not _PLAIN.fullmatch(part[0])]
        return wire.Body(
            prompt=[wire.PromptPart(html=html, pastedLines=size, matched="<mark>" in html) for html, size in parts],
            shown=self._steps(Work(turn), list(shown_segments(turn))),
            thinking=wire.Fold(size=len(thinking), matched=any(map(self._matches, thinking))),
            hasSecrets=renderer.has_secrets,
        )

    def work(self, _: wire.OfWork) -> wire.WorkInfo:
        work, renderer = self._work(), self._renderer
        earlier = earlier_steps(work)
        latest = [step for step in work.steps if isinstance(step, Call) or step.kind == "text"][-_LATEST:]
        info = wire.WorkInfo(
            earlier=wire.Fold(size=len(earlier), matched=any(map(self._matches, earlier))),
            files=[self._file_info(change) for change in changes(work, self._cwd)],
            cards=self._cards(work),
            cost=cost(work, renderer),
            latest=self._steps(work, latest, brief=True),
            unsettled=any(call.outcome == "pending" or call.subagent is not None for call in work.calls),
            hasSecrets=renderer.has_secrets,
        )
        if work.commit:
            info["commit"] = work.commit
        return info

    def steps(self, params: wire.OfFold) -> wire.Steps:
        """With no `start`, from just before the first match."""
        steps: list[Segment | Call]
        if params["fold"] == "thinking":
            work = Work(self._turn())
            steps = [segment for segment in work.turn.segments if segment.kind == "thinking"]
        else:
            steps = earlier_steps(work := self._work())
        start, count = params["start"], min(params["count"], MAX_PAGE)
        if start is None:
            first = next((index for index, step in enumerate(steps) if self._matches(step)), 0)
            start = first - 2 if first >= count else 0
        page = self._steps(work, steps[max(start, 0) : start + count])
        return wire.Steps(start=max(start, 0), total=len(steps), steps=page, hasSecrets=self._renderer.has_secrets)

    def call(self, params: wire.OfPart) -> wire.CallInfo:
        call = _item(self._work().calls, params.get("index", 0))
        given, output = self._excerpt(pretty(call.input)), self._excerpt(call.output)
        output["cut"] |= call.spill is not None
        return wire.CallInfo(input=given, output=output, hasSecrets=self._renderer.has_secrets)

    def images(self, _: wire.OfTurn) -> list[wire.ImageInfo]:
        return [wire.ImageInfo(uri=uri, reason=reason) for uri, reason in map(image_uri, self._work().images)]

    def summary(self, params: wire.OfTurn) -> str:
        """`turn` counts compactions here."""
        text = _item(self._reader.outline.compactions, params["turn"]).summary
        return self._renderer.markdown(text or "No summary was recorded.")

    def text(self, params: wire.OfPart) -> str:
        """With `reveal`, the exact text."""
        text = self._part(params["part"], params.get("index"))
        if "block" in params:
            from ..render.markdown import code_blocks

            text = _item(code_blocks(text), params["block"])
        return text if self._renderer.reveal else self._renderer.text(text)

    def _part(self, part: str, index: int | None) -> str:
        match part:
            case "prompt":
                return self._turn().prompt if index is None else _item(prompt_parts(self._turn()), index)
            case "answer":
                return self._turn().answer or ""
            case "segment":
                return _item(self._turn().segments, index or 0).text
            case "summary":
                return _item(self._reader.outline.compactions, self._params["turn"]).summary
            case "commit":
                return self._reader.commit(self._work())
        call = _item(self._work().calls, index or 0)
        return (
            pretty(call.input) if part == "input" else call.plan or "" if part == "plan" else self._reader.output(call)
        )

    def diff(self, params: wire.OfFile) -> wire.Diff:
        change = _item(changes(self._work(), self._cwd), params.get("file", 0))
        before, after = (
            side if self._renderer.reveal else self._renderer.masked_keeping_controls(side) for side in change.sides
        )
        return wire.Diff(name=self._file_info(change)["name"], before=before, after=after, whole=bool(change.whole))

    def file(self, params: wire.OfFile) -> wire.Location:
        """A file that an answer names must be in the workspace. One that the turn changed may be anywhere local."""
        if "mention" in params:
            name, line = _mention(params["mention"])
            path = self._workspace.file(name, self._cwd)
        else:
            name, line = _item(changes(self._work(), self._cwd), params.get("file", 0)).path, None
            local = is_local(name) and os.path.isfile(name)
            path = self._workspace.file(name, self._cwd) or (name if local else None)
        if path is None:
            raise UnreadableError(f"{self._renderer.line(name, 300)} is not on this machine any more")
        return wire.Location(path=path, line=line)

    def mark(self) -> str:
        return self._renderer.marked(escape(prompt_line(self._turn(), self._renderer, ROW), quote=False))

    def file_count(self) -> int:
        return len(changes(self._work(), self._cwd))

    def _turn(self) -> Turn:
        return (
            self._work().turn if self._params.get("path") else _item(self._reader.outline.turns, self._params["turn"])
        )

    def _work(self) -> Work:
        _item(self._reader.outline.turns, self._params["turn"])
        work = self._reader.work(self._params["turn"])
        for index in self._params.get("path", ()):
            work = _item([nested] if (nested := _item(work.calls, index).subagent) else [], 0)
        return work

    def _is_file(self, mention: str) -> bool:
        return self._workspace.file(_mention(mention)[0], self._cwd) is not None

    def _matches(self, step: Segment | Call) -> bool:
        matcher, tools = self._renderer.matcher, self._params.get("tools", False)
        if isinstance(step, Segment):
            searched = step.kind in ("text", "thinking") and (tools or not self._params.get("path"))
            return searched and matcher.weight(step.text) > 0
        if not tools:
            return False
        nested = step.subagent.steps if step.subagent else ()
        return any(map(matcher.weight, (*leaves(step.input), step.output))) or any(map(self._matches, nested))

    def _steps(self, work: Work, steps: list[Segment | Call], brief: bool = False) -> list[wire.Step]:
        renderer = self._renderer
        places = {id(item): index for items in (work.turn.segments, work.calls) for index, item in enumerate(items)}
        made = []
        for step in steps:
            info = wire.Step(index=places[id(step)], kind="call", matched=self._matches(step))
            if isinstance(step, Call):
                target = renderer.line(relative(step.target, self._cwd), 200)
                info |= {"name": renderer.line(step.name, 60), "outcome": step.outcome, "subagent": bool(step.subagent)}
                info["html"] = renderer.marked(escape(target)) if self._params.get("tools") else escape(target)
            elif step.kind in ("text", "thinking") and not brief:
                info |= {"kind": step.kind, "html": renderer.markdown(step.text)}
            elif step.kind == "output":
                excerpt = self._excerpt(step.text)
                info |= {"kind": step.kind, "html": excerpt["html"], "cut": excerpt["cut"]}
            else:
                info |= {"kind": step.kind, "html": escape(renderer.line(step.text, 500))}
            made.append(info)
        return made

    def _cards(self, work: Work) -> list[wire.Card]:
        renderer, cards = self._renderer, []
        last_list = next((call for call in reversed(work.calls) if call.todos), None)
        for index, call in enumerate(work.calls):
            if call.plan:
                cards.append(wire.Card(call=index, html=renderer.markdown(call.plan), outcome=call.outcome))
            for question, answer in call.questions:
                card = wire.Card(call=index, question=renderer.line(question, 1000), outcome=call.outcome)
                cards.append(card if answer is None else card | wire.Card(reply=renderer.line(answer, 1000)))
            if call.outcome == "refused" and (call.feedback or not (call.plan or call.questions)):
                refused = renderer.line(f"{call.name} {relative(call.target, self._cwd)}")
                cards.append(wire.Card(call=index, refused=refused, reply=renderer.line(call.feedback or "", 1000)))
            if call is last_list:
                todos = [wire.TodoInfo(text=renderer.line(text, 300), state=state) for text, state in call.todos or ()]
                cards.append(wire.Card(call=index, todos=todos))
        return cards

    def _file_info(self, change: FileChange) -> wire.FileInfo:
        path = self._renderer.line(relative(change.path, self._cwd), 300)
        name = re.split(r"[\\/]" if is_windows(change.path) else "/", path)[-1]
        return wire.FileInfo(name=name, path=path, added=change.added, removed=change.removed)

    def _excerpt(self, text: str) -> wire.Excerpt:
        """The start of a long text, or the part around its first match."""
        renderer, searched = self._renderer, self._params.get("tools", False)
        shown = renderer.text(text if searched else text[: EXCERPT_CHARACTERS + _MASKED_AHEAD])
        spans = renderer.matcher.spans(shown) if searched else []
        start = max(shown.rfind("\n", 0, spans[0][0]) + 1, spans[0][0] - 200) if spans else 0
        start = start if start > EXCERPT_CHARACTERS // 2 or shown.count("\n", 0, start) > EXCERPT_LINES // 2 else 0
        part = "\n".join(shown[start : start + EXCERPT_CHARACTERS].split("\n")[:EXCERPT_LINES])
        cut = len(part) < len(shown) or len(text) > EXCERPT_CHARACTERS + _MASKED_AHEAD
        html = renderer.preformatted(part) if searched else TextRenderer().preformatted(part)
        return wire.Excerpt(html=html if part.strip() else "", cut=cut)


def _item(items: list[T], index: int) -> T:
    if not 0 <= index < len(items):
        raise UnreadableError("that is no longer in the transcript")
    return items[index]


def _mention(text: str) -> tuple[str, int | None]:
    match = _MENTION.fullmatch(text)
    return (match[1], int(match[2]) if match[2] else None) if match else (text, None)
