"""The texts of a turn that search looks through, each with its place in the opened turn."""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from typing import Literal, NamedTuple

from .records import leaves
from .screen_text import answer_on_screen, prompt_on_screen, without_escapes
from .session import Turn
from .work import Call, Exchange, Work

PlacePart = Literal["title", "prompt", "card", "segment", "printed", "input", "output"]


class Voice(IntEnum):
    """Who wrote a text, in the order in which search ranks them."""

    TYPED = 0
    DIALOG = 1
    """Plans and questions, and what the user said to them."""
    AGENT = 2
    TOOL = 3
    """Also all that a subagent wrote."""


class Place(NamedTuple):
    part: PlacePart
    """`printed` is a segment that is no markdown. `card` is any dialog, or any exchange with a subagent."""
    number: int = 0
    """The index of the segment, or of the call."""
    path: tuple[int, ...] = ()
    """The calls that lead down to a subagent."""

    def on_screen(self, written: str) -> str:
        if self.part == "prompt":
            return prompt_on_screen(written)
        if self.part in ("segment", "card"):
            return answer_on_screen(written)
        return without_escapes(written)


class Text(NamedTuple):
    written: str
    place: Place
    voice: Voice


def conversation_of(turn: Turn, exchanges: Sequence[Exchange] = ()) -> Iterator[Text]:
    """In the order of their voices. Of equal matches the first is shown, so answers come before what is folded."""
    yield Text(turn.prompt, Place("prompt"), Voice.TYPED)
    for exchange in exchanges:
        yield Text(exchange.typed, Place("card"), Voice.TYPED)
    for aside in turn.asides:
        yield Text(aside, Place("card"), Voice.DIALOG)
    yield from _said(turn, (), Voice.AGENT)
    for exchange in exchanges:
        yield Text(exchange.reply or "", Place("card"), Voice.AGENT)


def work_of(work: Work, output_of: Callable[[Call], str], path: tuple[int, ...] = ()) -> Iterator[Text]:
    """All else. `output_of` reads the output that was spilled to a file."""
    for number, segment in enumerate(work.turn.segments):
        if segment.kind in ("output", "error"):
            yield Text(segment.text, Place("printed", number, path), Voice.TOOL)
    for number, call in enumerate(work.calls):
        # A subagent's task and report are its call's input and output too, but are shown as its own.
        if call.subagent:
            below, turn = (*path, number), call.subagent.turn
            yield Text(turn.prompt, Place("prompt", 0, below), Voice.TOOL)
            yield from (Text(aside, Place("card", 0, below), Voice.TOOL) for aside in turn.asides)
            yield from _said(turn, below, Voice.TOOL)
            yield from work_of(call.subagent, output_of, below)
        yield Text("\n".join(leaves(call.input)), Place("input", number, path), Voice.TOOL)
        yield Text(output_of(call) if call.spill else call.output, Place("output", number, path), Voice.TOOL)


def _said(turn: Turn, path: tuple[int, ...], voice: Voice) -> Iterator[Text]:
    numbered = list(enumerate(turn.segments))
    for kind in ("text", "thinking"):
        for number, segment in reversed(numbered):
            if segment.kind == kind:
                yield Text(segment.text, Place("segment", number, path), voice)
