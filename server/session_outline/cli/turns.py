"""A session's turns in the forms that `show` prints, once or as they come."""

import sys
from collections.abc import Iterable, Iterator

from ..model.changes import changes
from ..model.jobs import finish
from ..model.session import Turn, Work
from ..render import passages
from ..render.cards import TodoList, cards_of, is_dialog
from ..render.facts import prompt_line, shown_segments
from ..render.passages import Passage
from ..render.plain import local_time
from ..render.text import TextRenderer
from ..sessions.open_session import OpenSession
from .blocks import Block
from .output import iso
from .steps import StepLoader, Steps, steps_json


class TurnForms:
    def __init__(self, session: OpenSession, renderer: TextRenderer, steps: bool) -> None:
        self.session, self._renderer = session, renderer
        self._steps = StepLoader(session) if steps else None

    def json(self, index: int, turn: Turn) -> dict[str, object]:
        fields = _turn_json(index, turn, self._renderer)
        if self._steps:
            fields |= steps_json(self._steps.load(turn), self._renderer)
        return fields

    def block(self, index: int, turn: Turn) -> Block:
        if self._steps:
            parts = _with_steps(self._steps.load(turn), self._renderer)
        else:
            parts = [*self._dialogs(turn), *map(passages.of_segment, shown_segments(turn))]
        return _block(index, turn, parts, self._renderer)

    def _dialogs(self, turn: Turn) -> list[Passage]:
        """A turn's work is loaded only if words may have been typed in it."""
        if not turn.asides and not turn.delegates:
            return []
        cards = cards_of(finish(self.session.work(turn.key)), self.session.outline.cwd)
        return list(passages.of_cards(filter(is_dialog, cards), self._renderer))


def print_blocks(title: str | None, blocks: Iterable[Block], page: bool) -> None:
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


def _with_steps(steps: Steps, renderer: TextRenderer) -> list[Passage]:
    work, tasks, cwd = steps
    parts: list[Passage] = []
    if work.calls:
        parts.append(Passage("lines", "\n".join(_call_lines(work, cwd, renderer)), "Steps"))
    parts += passages.of_cards((card for card in cards_of(work, cwd) if not isinstance(card, TodoList)), renderer)
    parts += map(passages.of_segment, shown_segments(work.turn))
    if tasks:
        parts.append(passages.of_todos(tasks))
    if files := [passages.change_line(change, cwd, renderer) for change in changes(work, cwd)]:
        parts.append(Passage("lines", "\n".join(files), "Changed"))
    return parts


def _call_lines(work: Work, cwd: str | None, renderer: TextRenderer) -> Iterator[str]:
    for call in work.calls:
        yield passages.call_line(call, cwd, renderer)
        if call.subagent:
            yield from (f"  {line}" for line in _call_lines(call.subagent, cwd, renderer))


def _block(index: int, turn: Turn, parts: list[Passage], renderer: TextRenderer) -> Block:
    about = [str(index + 1)]
    if turn.time:
        about.append(local_time(turn.time))
    if turn.rewound:
        about.append("rewound")
    if turn.kind == "unprompted":
        opening = Passage("note", f"({turn.reason or 'No prompt'})")
    else:
        opening = Passage("typed", renderer.text(turn.prompt) or prompt_line(turn, renderer, 80))
    masked = [Passage(style, renderer.text(text), label) for style, text, label in parts]
    return Block(" · ".join(about), opening, masked)
