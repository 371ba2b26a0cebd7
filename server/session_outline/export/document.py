"""What an export says, in an order and with the nesting that both formats share."""

from abc import ABC, abstractmethod
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Literal, NamedTuple

from ..model.changes import changes
from ..model.session import Compaction, Outline, Segment, Turn
from ..model.work import Call, Image, Work
from ..render import passages
from ..render.cards import cards_of
from ..render.facts import earlier_steps, effort, image_uri, prompt_line, shown_segments
from ..render.passages import Passage
from ..render.plain import local_time
from .renderer import DocumentRenderer, Seen
from .tool_text import both_ends, indented

_LABEL = 80
_IMAGE_LEFT_OUT = "An image was left out here, because images cannot be masked."


class Options(NamedTuple):
    format: Literal["md", "html"] = "md"
    only: str | None = None
    """The key of the one turn to export."""
    steps: bool = False
    thinking: bool = False
    images: bool = False
    reveal: bool = False


class Export(NamedTuple):
    outline: Outline
    work: Callable[[int], Work]
    """By the turn's index."""
    agent: str
    options: Options
    track: Callable[[list[int]], Iterable[int]] = iter
    """Goes through the turns, and may show progress."""
    output: Callable[[Call], str] = attrgetter("output")
    """All of a call's output, also where the transcript has only its start."""
    skipped: str = ""
    """The lines that could not be read, in words."""


class Heading(NamedTuple):
    number: int
    label: str
    has_prompt: bool


_Section = Callable[[], Iterator[str]]
"""Writes a turn or a compaction."""


class _Draft(NamedTuple):
    section: _Section
    parts: list[str]
    texts: list[Seen]


class Document(ABC):
    """Subclasses get text that is already masked, except where they are given a turn, a call or markdown."""

    def __init__(self, export: Export) -> None:
        self.export = export
        self.renderer = DocumentRenderer(export.options.reveal)

    @abstractmethod
    def page(self, title: str, notes: list[str], contents: list[Heading], body: Iterable[str]) -> Iterator[str]: ...

    @abstractmethod
    def heading(self, heading: Heading) -> str: ...

    @abstractmethod
    def prompt(self, turn: Turn, heading: Heading, /) -> str: ...

    @abstractmethod
    def typed(self, label: str, text: str) -> str:
        """Words of the user's other than a prompt."""

    @abstractmethod
    def image(self, uri: str) -> str: ...

    @abstractmethod
    def markdown(self, text: str) -> str: ...

    @abstractmethod
    def verbatim(self, text: str) -> str: ...

    @abstractmethod
    def lines(self, text: str) -> str: ...

    @abstractmethod
    def note(self, text: str) -> str: ...

    @abstractmethod
    def card(self, label: str, inside: list[str]) -> str:
        """Set apart from the answer, and always on show."""

    @abstractmethod
    def fold(self, label: str, inside: Iterable[str]) -> Iterator[str]:
        """Closed at first, if the format can do that. In pieces, as joining megabytes holds up other threads."""

    def call(self, call: Call, inside: Iterable[str]) -> Iterator[str]:
        return self.fold(passages.call_line(call, self.export.outline.cwd, self.renderer), inside)

    def write(self) -> Iterator[str]:
        """A late turn can show that an early word is a secret, so the pieces are empty until all turns are drafted."""
        only = self.export.options.only
        indexes = [index for index, turn in enumerate(self.export.outline.turns) if only in (None, turn.key)]
        front, front_texts = self._front(indexes), self.renderer.take_seen()
        drafts: deque[_Draft] = deque()
        for section in self._sections(indexes):
            parts = []
            for part in section():
                parts.append(part)
                yield ""
            drafts.append(_Draft(section, parts, self.renderer.take_seen()))
        self.renderer.mask_repeats()
        if any(map(self.renderer.has_repeat, front_texts)):
            front = self._front(indexes)
        yield from self.page(*front, self._body(drafts))

    def _front(self, indexes: list[int]) -> tuple[str, list[str], list[Heading]]:
        export, renderer = self.export, self.renderer
        notes = [" · ".join([export.agent, *map(renderer.line, export.outline.branches)])]
        if export.skipped:
            notes.append(f"Some lines of the transcript could not be read, and were skipped: {export.skipped}.")
        return renderer.line(export.outline.name) or "Session", notes, list(map(self._heading, indexes))

    def _heading(self, index: int) -> Heading:
        turn = self.export.outline.turns[index]
        return Heading(index + 1, prompt_line(turn, self.renderer, _LABEL), turn.kind != "unprompted")

    def _sections(self, indexes: list[int]) -> Iterator[_Section]:
        export = self.export
        compactions_before: dict[int, list[_Section]] = defaultdict(list)
        if export.options.only is None:
            for compaction in export.outline.compactions:
                compactions_before[compaction.before].append(partial(self._compaction, compaction))
        yield from compactions_before[0]
        for index in export.track(indexes):
            yield partial(self._turn, index)
            yield from compactions_before[index + 1]

    def _body(self, drafts: deque[_Draft]) -> Iterator[str]:
        """A section that repeats a secret is made anew, as markup or a cut may have split the secret in its draft."""
        while drafts:
            section, parts, texts = drafts.popleft()  # Freed all at once, they would hold up every other thread.
            yield from section() if any(map(self.renderer.has_repeat, texts)) else parts

    def _compaction(self, compaction: Compaction) -> Iterator[str]:
        if compaction.summary:
            summary = self.markdown(compaction.summary)
            yield from self.fold("The conversation was compacted here, to this summary", [summary])
        else:
            yield self.note("The conversation was compacted here.")

    def _turn(self, index: int) -> Iterator[str]:
        cwd, heading = self.export.outline.cwd, self._heading(index)
        work = self.export.work(index)
        yield self.heading(heading)
        if about := self._about(work):
            yield self.note(" · ".join(about))
        if work.turn.prompt:
            yield self.prompt(work.turn, heading)
        yield from map(self._image, work.images)
        yield from self._work(work)
        if not shown_segments(work.turn):
            yield self.note("No answer.")
        for change in changes(work, cwd):
            yield self.note(f"Changed {passages.change_line(change, cwd, self.renderer)}")
        for commit in work.commits:
            yield self.note(f"Committed {passages.commit_line(commit, self.renderer)}")

    def _about(self, work: Work) -> list[str]:
        about = []
        if work.turn.time:
            about.append(local_time(work.turn.time))
        if work.turn.rewound:
            about.append("rewound")
        about += effort(work, self.renderer)
        if work.commit:
            about.append(f"commit {self.renderer.line(work.commit)[:7]}")
        return about

    def _image(self, image: Image) -> str:
        uri, reason = image_uri(image)
        if uri is None:
            return self.note(reason)
        return self.image(uri) if self.export.options.images else self.note(_IMAGE_LEFT_OUT)

    def _work(self, work: Work) -> Iterator[str]:
        options = self.export.options
        if options.thinking:
            thinking = [self.markdown(segment.text) for segment in work.turn.segments if segment.kind == "thinking"]
            if thinking:
                yield from self.fold("Thinking", thinking)
        if options.steps and (earlier := earlier_steps(work)):
            yield from self.fold(f"Earlier steps ({len(earlier)})", self._steps(earlier))
        yield from map(self._passage, passages.of_cards(cards_of(work, self.export.outline.cwd), self.renderer))
        yield from self._steps(shown_segments(work.turn))

    def _steps(self, steps: Iterable[Segment | Call]) -> Iterator[str]:
        for step in steps:
            if isinstance(step, Segment):
                shown = self._passage(passages.of_segment(step))
                yield self.note("Output:") + shown if step.kind == "output" else shown
            else:
                yield from self.call(step, chain(self._input(step), self._result(step)))

    def _input(self, call: Call) -> Iterator[str]:
        if call.plan:
            yield self.markdown(call.plan)
        elif call.todos:
            yield self._passage(passages.of_todos(call.todos)._replace(label=""))
        elif call.input:
            yield self._passage(Passage("output", indented(call.input)))

    def _result(self, call: Call) -> Iterator[str]:
        if call.subagent:
            yield from self._work(call.subagent)
            if call.outcome == "ok" and call.subagent.turn.answer:
                return  # The output only repeats its report, or says that it has started.
        answers = [answer for _, answer in call.questions if answer is not None]
        if answers and call.output.startswith(("{", "[")):
            yield from (self._passage(passages.of_answer(answer)) for answer in answers)
        elif output := self.export.output(call):
            yield self._passage(Passage("output", output))

    def _passage(self, passage: Passage) -> str:
        style, text, label = passage
        match style:
            case "typed":
                return self.typed(label, self.renderer.text(text))
            case "markdown":
                inside = self.markdown(text)
            case "output":
                inside = self.verbatim(both_ends(self.renderer.text(text)))
            case "lines":
                inside = self.lines(self.renderer.text(text))
            case "note":
                inside = self.note(self.renderer.text(text))
        return self.card(label, [inside]) if label else inside
