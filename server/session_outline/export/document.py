"""What an export says, in an order and with the nesting that both formats share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ..model.changes import changes
from ..model.paths import relative
from ..model.records import pretty
from ..model.session import Call, Image, Outline, Segment, Turn, Work
from ..render.facts import NOTICES, OUTCOMES, cost, earlier_steps, prompt_line, shown_segments
from ..render.plain import local_time
from ..render.text import TextRenderer

MAX_OUTPUT = 20_000
_BOXES = {"done": "☑", "active": "◐", "pending": "☐"}


class Export(NamedTuple):
    outline: Outline
    work: Callable[[int], Work]
    agent: str
    only: int | None = None
    steps: bool = False
    thinking: bool = False
    reveal: bool = False
    track: Callable[[list[int]], Iterable[int]] = iter
    """Goes through the turns, and may show progress."""


class Document(ABC):
    """Subclasses get text that is already masked, except where they are given a turn or markdown."""

    def __init__(self, export: Export) -> None:
        self.export = export
        self.renderer = TextRenderer(export.reveal, emails=True)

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
        outline, only = self.export.outline, self.export.only
        indexes = range(len(outline.turns)) if only is None else [only]
        labels = {index: prompt_line(outline.turns[index], self.renderer, 80) for index in indexes}
        about = [self.export.agent, *(self.renderer.line(branch) for branch in outline.branches)]
        contents = [(index + 1, label) for index, label in labels.items()]
        body = (part for index in self.export.track(list(labels)) for part in self._turn(index, labels[index]))
        return self.page(self.renderer.line(outline.name) or "Session", " · ".join(about), contents, body)

    def _turn(self, index: int, label: str) -> Iterator[str]:
        export, renderer = self.export, self.renderer
        turn, work = export.outline.turns[index], export.work(index)
        yield self.heading(index + 1, label)
        about = [local_time(turn.time)] if turn.time else []
        if about := about + ["rewound"] * turn.rewound + cost(work, renderer):
            yield self.note(" · ".join(about))
        yield self.prompt(turn)
        yield from map(self.image, work.images)
        yield from self._work(work)
        for change in changes(work, export.outline.cwd):
            path = renderer.line(relative(change.path, export.outline.cwd), 300)
            yield self.note(f"Changed {path} +{change.added} −{change.removed}")
        for compaction in export.outline.compactions if export.only is None else ():
            if compaction.before == index + 1:
                yield self.note("The conversation was compacted here.")

    def _work(self, work: Work) -> Iterator[str]:
        thinking = [self.markdown(item.text) for item in work.turn.segments if item.kind == "thinking"]
        if thinking and self.export.thinking:
            yield self.fold("Thinking", thinking)
        earlier = earlier_steps(work)
        if earlier and self.export.steps:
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
        inside += self._work(step.subagent) if step.subagent else [self._cut(step.output)] * bool(step.output)
        return self.fold(f"{renderer.line(step.name)} {renderer.line(step.target)} ({OUTCOMES[step.outcome]})", inside)

    def _cut(self, text: str) -> str:
        shown = self.renderer.text(text)
        rest = len(shown) - MAX_OUTPUT
        return self.verbatim(shown if rest <= 0 else f"{shown[:MAX_OUTPUT]}\n… {rest:,} more characters")
