"""An open turn in words, for documents and the terminal."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from ..model.changes import FileChange
from ..model.commits import Commit
from ..model.paths import relative
from ..model.session import Segment
from ..model.work import Call, Exchange, Todo
from .cards import Asked, Card, FailedSubagent, MissingSubagent, Plan, Refusal, TodoList
from .facts import OUTCOMES, change_size, target_of
from .text import TextRenderer

_BOXES = {"done": "☑", "active": "◐", "pending": "☐"}
_PLAN_LABELS = {"ok": "Plan (approved)", "refused": "Plan (not approved)"}
_LINE = 300


class Passage(NamedTuple):
    style: Literal["markdown", "typed", "output", "lines", "note"]
    """`typed` is the user's own words, which are never cut short."""
    text: str
    """As recorded: whoever shows it masks it."""
    label: str = ""
    """One line, already masked."""


def of_cards(cards: Iterable[Card], renderer: TextRenderer) -> Iterator[Passage]:
    for card in cards:
        match card:
            case Plan():
                yield Passage("markdown", card.text, _PLAN_LABELS.get(card.outcome, "Plan"))
            case TodoList():
                yield of_todos(card.todos)
            case Asked():
                yield Passage("markdown", card.question, "Question")
                yield of_answer(card.answer)
            case Refusal():
                yield from _of_refusal(card, renderer)
            case FailedSubagent():
                yield Passage("output", card.error, f"Subagent failed: {renderer.line(card.agent)}")
            case MissingSubagent():
                yield Passage("note", f"The subagent “{renderer.line(card.agent)}” cannot be shown: {card.reason}.")
            case Exchange():
                yield from _of_exchange(card, renderer)


def of_segment(segment: Segment) -> Passage:
    match segment.kind:
        case "text" | "thinking":
            return Passage("markdown", segment.text)
        case "output":
            return Passage("output", segment.text)
        case "nudge":
            return Passage("note", f"Notification: {segment.text}")
        case "error" if not segment.text.lower().startswith("api error"):
            return Passage("note", f"Error: {segment.text}")
        case _:
            return Passage("note", segment.text)


def of_todos(todos: list[Todo]) -> Passage:
    done = sum(todo.state == "done" for todo in todos)
    lines = [f"{_BOXES[todo.state]} {todo.text}" for todo in todos]
    return Passage("lines", "\n".join(lines), f"To-do list ({done} of {len(todos)} done)")


def of_answer(answer: str | None) -> Passage:
    if answer is None:
        return Passage("note", "Not answered.")
    return Passage("typed", answer, "The user answered")


def call_line(call: Call, cwd: str | None, renderer: TextRenderer) -> str:
    words = [renderer.line(call.name), renderer.line(target_of(call, cwd)), f"({OUTCOMES[call.outcome]})"]
    return " ".join(word for word in words if word)


def change_line(change: FileChange, cwd: str | None, renderer: TextRenderer) -> str:
    return f"{renderer.line(relative(change.path, cwd), _LINE)} {change_size(change)}"


def commit_line(commit: Commit, renderer: TextRenderer) -> str:
    return f"{commit.hash} {renderer.line(commit.subject, _LINE)}"


def _of_refusal(refusal: Refusal, renderer: TextRenderer) -> Iterator[Passage]:
    yield Passage("note", f"Permission refused: {renderer.line(refusal.what, _LINE)}")
    if refusal.feedback:
        yield Passage("typed", refusal.feedback, "The user said")


def _of_exchange(exchange: Exchange, renderer: TextRenderer) -> Iterator[Passage]:
    agent = renderer.line(exchange.agent)
    yield Passage("typed", exchange.typed, f"The user said to “{agent}”")
    if exchange.reply:
        yield Passage("markdown", exchange.reply, f"“{agent}” replied")
    else:
        yield Passage("note", "No reply.")
