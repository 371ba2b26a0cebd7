"""A session's turns in the forms that `show` prints, once or as they come. Each form imports only what it needs."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..model.session import Turn
from ..render.text import TextRenderer
from ..sessions.open_session import OpenSession
from .output import iso

if TYPE_CHECKING:
    from .blocks import Block


class TurnForms:
    def __init__(self, session: OpenSession, renderer: TextRenderer, steps: bool) -> None:
        self.session, self._renderer = session, renderer
        self._steps = None
        if steps:
            from .steps import StepLoader

            self._steps = StepLoader(session)

    def json(self, index: int, turn: Turn) -> dict[str, object]:
        fields = _turn_json(index, turn, self._renderer)
        if self._steps:
            fields |= self._steps.load(turn).as_json(self._renderer)
        return fields

    def block(self, index: int, turn: Turn) -> "Block":
        from .blocks import steps_block, turn_block

        if self._steps:
            return steps_block(index, self._steps.load(turn), self._renderer)
        return turn_block(index, turn, self.session, self._renderer)


def print_blocks(title: str | None, blocks: Iterable["Block"], page: bool) -> None:
    if sys.stdout.isatty():
        from . import terminal

        terminal.print_blocks(title, blocks, page)
        return
    if title:
        print(title, end="\n\n")
    sys.stdout.writelines(block.as_plain_text() for block in blocks)
    sys.stdout.flush()


def _turn_json(index: int, turn: Turn, renderer: TextRenderer) -> dict[str, object]:
    """Its texts are exact, apart from masking."""
    masked = renderer.masked_keeping_controls
    answers = [masked(segment.text) for segment in turn.answers]
    error = next((segment.text for segment in turn.segments if segment.kind == "error"), None)
    fields: dict[str, object] = {
        "turn": index + 1,
        "prompt": masked(turn.prompt),
        "kind": turn.kind,
        "answer": answers[-1] if answers else None,
        "answers": answers,
        "rewound": turn.rewound,
        "time": iso(turn.time),
        "images": turn.images,
        "interrupted": any(segment.kind == "interrupted" for segment in turn.segments),
        "error": None if error is None else masked(error),
    }
    if turn.kind == "unprompted":
        fields["reason"] = turn.reason
    return fields
