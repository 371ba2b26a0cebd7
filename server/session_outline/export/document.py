"""What an export says, in an order and with the nesting that both formats share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from ..model.changes import changes
from ..model.paths import relative
from ..model.records import pretty
from ..model.session import Call, Image, Outline, Segment, Turn, Work
from ..render.facts import NOTICES, OUTCOMES, cost, earlier_steps, prompt_line, shown_segments
from ..render.plain import local_time
from ..render.text import TextRenderer

MAX_OUTPUT = 20_000
_BOXES = {"done": "☑", "active": "◐", "pending": "☐"}


class Options(NamedTuple):
    format: Literal["md", "html"] = "md"
    only: str | None = None
    """The key of the one turn to export."""
    steps: bool = False
    thinking: bool = False
    reveal: bool = False


class Export(NamedTuple):
    outline: Outline
    work: Callable[[str], Work]
    """By the turn's key."""
    agent: str
    options: Options
    track: Callable[[list[int]], Iterable[int]] = iter
    """Goes through the turns, and may show progress."""


class Document(ABC):
    """Subclasses get text that is already masked, except where they are given a turn or markdown."""

    def __init__(self, export: Export) -> None:
        self.export = export
        self.renderer = TextRenderer(export.options.reveal, emails=True)

    @abstractmethod
    def page(self, title: str, about: str, contents: list[tuple[int, str]], body: Iterable[str]) -> Iterator[str]: ...

    @abstractmethod
    def heading(self, number: int, label: str) -> str: ...

    @abstractmethod
    def prompt(self, turn: Turn) -> str: ...

    @abstractmethod
    def image(self, image: Image) -> str: ...

    @abstractmethod
    def markdown(self, text: str) -> str: ...

    @abstractmethod
    def verbatim(self, text: str) -> str: ...

    @abstractmethod
    def note(self, line: str) -> str: ...

    @abstractmethod
    def fold(self, label: str, inside: list[str]) -> str: ...

    def write(self) -> Iterator[str]:
        outline, only = self.export.outline, self.export.options.only
        indexes = [index for index, turn in enumerate(outline.turns) if only in (None, turn.key)]
        labels = {index: prompt_line(outline.turns[index], self.renderer, 80) for index in indexes}
        about = [self.export.agent, *(self.renderer.line(branch) for branch in outline.branches)]
        contents = [(index + 1, label) for index, label in labels.items()]
        body = (part for index in self.export.track(list(labels)) for part in self._turn(index, labels[index]))
        return self.page(self.renderer.line(outline.name) or "Session", " · ".join(about), contents, body)

    def _turn(self, index: int, label: str) -> Iterator[str]:
        export, renderer = self.export, self.renderer
        work = export.work(export.outline.turns[index].key)
        turn = work.turn
        yield self.heading(index + 1, label)
        about = [local_time(turn.time)] if turn.time else []
        if turn.rewound:
            about.append("rewound")
        about += cost(work, renderer)
        if about:
            yield self.note(" · ".join(about))
        yield self.prompt(turn)
        yield from map(self.image, work.images)
        yield from self._work(work)
        for change in changes(work, export.outline.cwd):
            path = renderer.line(relative(change.path, export.outline.cwd), 300)
            yield self.note(f"Changed {path} +{change.added} −{change.removed}")
        for compaction in export.outline.compactions:
            if compaction.before == index + 1 and export.options.only is None:
                yield self.note("The conversation was compacted here.")

    def _work(self, work: Work) -> Iterator[str]:
        thinking = [self.markdown(item.text) for item in work.turn.segments if item.kind == "thinking"]
        if thinking and self.export.options.thinking:
            yield self.fold("Thinking", thinking)
        earlier = earlier_steps(work)
        if earlier and self.export.options.steps:
            yield self.fold("Earlier steps", [self._step(step) for step in earlier])
        for segment in shown_segments(work.turn):
            yield self._step(segment)

    def _step(self, step: Segment | Call) -> str:
        renderer = self.renderer
        if isinstance(step, Segment):
            if step.kind == "output":
                return self._cut(step.text)
            if step.kind == "interrupted":
                return self.note(renderer.line(step.text))
            if step.kind in NOTICES:
                return self.note(f"{NOTICES[step.kind]}: {renderer.line(step.text, 500)}")
            return self.markdown(step.text)
        inside = [self.markdown(step.plan)] if step.plan else [self._cut(pretty(step.input))]
        inside += [self.note(f"{_BOXES[state]} {renderer.line(text, 300)}") for text, state in step.todos or ()]
        if step.subagent:
            inside += self._work(step.subagent)
        elif step.output:
            inside.append(self._cut(step.output))
        if step.subagent_trouble:
            inside.append(self.note(f"The subagent cannot be shown: {renderer.line(step.subagent_trouble, 500)}."))
        return self.fold(f"{renderer.line(step.name)} {renderer.line(step.target)} ({OUTCOMES[step.outcome]})", inside)

    def _cut(self, text: str) -> str:
        shown = self.renderer.text(text)
        rest = len(shown) - MAX_OUTPUT
        return self.verbatim(shown if rest <= 0 else f"{shown[:MAX_OUTPUT]}\n… {rest:,} more characters")
