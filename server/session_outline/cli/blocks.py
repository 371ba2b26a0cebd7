"""A turn as `show` prints it for a reader, and its plain form."""

from collections.abc import Iterator
from typing import NamedTuple

from ..model.changes import changes
from ..model.jobs import finish
from ..model.session import Turn
from ..model.work import Work
from ..render import passages
from ..render.cards import TodoList, cards_of, is_dialog
from ..render.facts import prompt_line, shown_segments
from ..render.passages import Passage
from ..render.plain import local_time
from ..render.text import TextRenderer
from ..sessions.open_session import OpenSession
from .steps import Steps


class Block(NamedTuple):
    """Its texts are cleaned and masked."""

    about: str
    opening: Passage
    """The prompt, or why there is none."""
    parts: list[Passage]

    def as_plain_text(self) -> str:
        return f"[{self.about}]\n" + "".join(f"{_plain(part)}\n\n" for part in [self.opening, *self.parts])


def turn_block(index: int, turn: Turn, session: OpenSession, renderer: TextRenderer) -> Block:
    """The turn's work is loaded only if words may have been typed in it."""
    parts: list[Passage] = []
    if turn.asides or turn.delegates:
        cards = cards_of(finish(session.work(turn.key)), session.outline.cwd)
        parts += passages.of_cards(filter(is_dialog, cards), renderer)
    parts += map(passages.of_segment, shown_segments(turn))
    return _block(index, turn, parts, renderer)


def steps_block(index: int, steps: Steps, renderer: TextRenderer) -> Block:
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
    if commits := [passages.commit_line(commit, renderer) for commit in work.commits]:
        parts.append(Passage("lines", "\n".join(commits), "Committed"))
    return _block(index, work.turn, parts, renderer)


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


def _plain(passage: Passage) -> str:
    """The user's words are quoted. Other text with a label is indented under it."""
    style, text, label = passage
    if style == "typed":
        text = "> " + text.replace("\n", "\n> ")
    elif label:
        text = "\n".join(f"  {line}" if line else "" for line in text.rstrip("\n").split("\n"))
    return f"{label}:\n{text}" if label else text
