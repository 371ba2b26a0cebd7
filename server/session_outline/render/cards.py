"""What an open turn shows beside its text. The view, the terminal and exports all take it from here.

A card's text is as it was recorded, and `call` is the index of the turn's call that it comes from.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..model.records import mapping, mappings, string
from ..model.work import Call, Exchange, Outcome, Todo, Work
from .facts import target_of


class Plan(NamedTuple):
    call: int
    text: str
    outcome: Outcome


class TodoList(NamedTuple):
    call: int
    todos: list[Todo]


class Asked(NamedTuple):
    call: int
    question: str
    answer: str | None
    outcome: Outcome


class Refusal(NamedTuple):
    call: int
    what: str
    """The tool and its target."""
    feedback: str | None


class FailedSubagent(NamedTuple):
    call: int
    agent: str
    error: str


class MissingSubagent(NamedTuple):
    call: int
    agent: str
    reason: str


Card = Plan | TodoList | Asked | Refusal | FailedSubagent | MissingSubagent | Exchange


def cards_of(work: Work, cwd: str | None) -> list[Card]:
    """In the order of the calls, and then the words that were typed to subagents."""
    todo_list = last_todo_list(work)
    cards: list[Card] = []
    for index, call in enumerate(work.calls):
        if call.plan:
            cards.append(Plan(index, call.plan, call.outcome))
        cards += _dialogs(index, call, cwd)
        if todo_list and todo_list.call == index and todo_list.todos:
            cards.append(todo_list)
        cards += _troubles(index, call)
        if call.subagent:
            cards += _from_subagent(index, call.subagent, cwd)
    return [*cards, *work.exchanges]


def last_todo_list(work: Work) -> TodoList | None:
    """None if the turn left the list alone. One that it emptied has no items."""
    for index in reversed(range(len(work.calls))):
        call = work.calls[index]
        if call.todos is not None and call.outcome not in ("failed", "refused"):
            return TodoList(index, call.todos)
    return None


def meaning_of_choice(call: Call, card: Asked) -> str:
    """The description that was offered with the chosen option. Empty where the answer is not just one option."""
    for question in mappings(mapping(call.input).get("questions")):
        if question.get("question") == card.question:
            chosen = (option for option in mappings(question.get("options")) if option.get("label") == card.answer)
            return string(next(chosen, {}).get("description"))
    return ""


def is_dialog(card: Card) -> bool:
    """Whether it holds words of the user's, or asks for them."""
    if isinstance(card, Refusal):
        return bool(card.feedback)
    return isinstance(card, Plan | Asked | Exchange)


def _dialogs(index: int, call: Call, cwd: str | None) -> Iterator[Asked | Refusal]:
    for question, answer in call.questions:
        yield Asked(index, question, answer, call.outcome)
    has_own_card = bool(call.plan or call.questions)
    if call.feedback or (call.outcome == "refused" and not has_own_card):
        yield Refusal(index, f"{call.name} {target_of(call, cwd)}".strip(), call.feedback)


def _troubles(index: int, call: Call) -> Iterator[FailedSubagent | MissingSubagent]:
    agent = call.target or call.name
    if error := _subagent_error(call):
        yield FailedSubagent(index, agent, error)
    if call.subagent_trouble:
        yield MissingSubagent(index, agent, call.subagent_trouble)


def _subagent_error(call: Call) -> str | None:
    if call.subagent is None and not call.subagent_trouble:
        return None
    if call.outcome == "failed" and call.output:
        return call.output
    # A call that starts a subagent in the background succeeds, whatever becomes of the subagent.
    segments = call.subagent.turn.segments if call.subagent else []
    if segments and segments[-1].kind == "error":
        return segments[-1].text
    return None


def _from_subagent(index: int, subagent: Work, cwd: str | None) -> Iterator[Card]:
    """A subagent's dialogs are put to the user too, and what was typed in them must not lie in a fold."""
    for member in subagent.family():
        for call in member.calls:
            yield from filter(is_dialog, _dialogs(index, call, cwd))
