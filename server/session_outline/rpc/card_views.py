"""A turn's cards as the page shows them."""

from html import escape

from ..model.work import Exchange, Todo
from ..render.cards import Asked, Card, FailedSubagent, MissingSubagent, Plan, Refusal, TodoList
from ..render.text import TextRenderer
from . import protocol as wire
from .highlights import Highlights, Part

_TROUBLE_LINE = 1000


def card_views(cards: list[Card], renderer: TextRenderer, highlights: Highlights) -> list[wire.Card]:
    def plain(text: str, part: Part) -> str:
        return highlights.marked(escape(renderer.text(text)), part)

    views = []
    exchanges = 0
    for number, card in enumerate(cards):
        first, second = Part("card", number), Part("reply", number)
        match card:
            case Plan(call, text, outcome):
                html = highlights.marked(renderer.markdown(text), first)
                view = wire.Card(kind="plan", call=call, html=html, outcome=outcome)
                view["matched"] = highlights.is_current(first)
            case TodoList(_, todos):
                view = wire.Card(kind="todos", todos=todo_infos(todos, renderer))
            case Asked(_, question, answer, _):
                view = wire.Card(kind="question", html=plain(question, first))
                if answer is not None:
                    view["reply"] = plain(answer, second)
            case Refusal(_, what, feedback):
                view = wire.Card(kind="refusal", html=escape(renderer.line(what)), reply=plain(feedback or "", second))
            case Exchange(agent, typed, reply):
                view = wire.Card(kind="exchange", call=exchanges, agent=renderer.line(agent), html=plain(typed, first))
                if reply:
                    view["reply"] = highlights.marked(renderer.markdown(reply), second)
                exchanges += 1
            case FailedSubagent(_, agent, error):
                view = _trouble(f"Subagent “{agent}” failed: {error}", renderer)
            case MissingSubagent(_, agent, reason):
                view = _trouble(f"Subagent “{agent}” cannot be shown: {reason}", renderer)
        views.append(view)
    return views


def todo_infos(todos: list[Todo], renderer: TextRenderer) -> list[wire.TodoInfo]:
    return [wire.TodoInfo(text=renderer.line(text, 300), state=state) for text, state in todos]


def _trouble(message: str, renderer: TextRenderer) -> wire.Card:
    return wire.Card(kind="trouble", html=escape(renderer.line(message, _TROUBLE_LINE)))
