"""Which parts of an opened turn have to unfold, and where the match lies that the user has stepped to."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..model.matcher import Matcher, fold
from ..model.records import leaves
from ..model.screen_text import answer_on_screen, prompt_on_screen
from ..model.session import Call, Exchange, Segment, Work
from ..render.cards import Asked, Card, Plan, Refusal
from ..render.facts import shown_segments
from ..render.text import prompt_parts
from . import protocol as wire


class Part(NamedTuple):
    """A text of a turn. `reply` is the second text of the card with that number."""

    kind: Literal["prompt", "segment", "card", "reply"]
    number: int


class Highlights:
    def __init__(self, work: Work, cards: list[Card], matcher: Matcher, params: wire.TurnParams) -> None:
        self._matcher = matcher
        self._path, self._sought = params.get("path", []), params.get("call", [])
        self._searches_tools = params.get("tools", False)
        self._unfolds_all = params.get("unfold", True) and bool(matcher)
        self._segment_numbers = {id(segment): number for number, segment in enumerate(work.turn.segments)}
        self._call_numbers = {id(call): number for number, call in enumerate(work.calls)}
        self._current: dict[Part, int] = {}
        if "match" in params and not self._path:
            self._current = self._locate(params["match"], _texts_in_order(work, cards))

    def number_of(self, step: Segment | Call) -> int:
        """Its index among the turn's calls, or among its segments."""
        return self._call_numbers[id(step)] if isinstance(step, Call) else self._segment_numbers[id(step)]

    def current_in(self, part: Part) -> int | None:
        """The number, within this text, of the match that the user has stepped to."""
        return self._current.get(part)

    def unfolds_html(self, html: str) -> bool:
        return '<mark class="current">' in html or (self._unfolds_all and "<mark>" in html)

    def unfolds(self, step: Segment | Call) -> bool:
        if isinstance(step, Segment):
            if Part("segment", self.number_of(step)) in self._current:
                return True
        elif self._sought[: len(self._path) + 1] == [*self._path, self.number_of(step)]:
            return True
        return self._unfolds_all and self._has_match(step)

    def is_sought(self, call: Call) -> bool:
        return self._sought == [*self._path, self.number_of(call)]

    def _has_match(self, step: Segment | Call) -> bool:
        if isinstance(step, Segment):
            is_searched = step.kind in ("text", "thinking") and (self._searches_tools or not self._path)
            return is_searched and self._matcher.weight(step.text) > 0
        if not self._searches_tools:
            return False
        nested = step.subagent.steps if step.subagent else ()
        return any(map(self._matcher.weight, (*leaves(step.input), step.output))) or any(map(self._has_match, nested))

    def _locate(self, match: int, texts: Iterator[tuple[Part, str]]) -> dict[Part, int]:
        """Past the turn's last match, that one."""
        found: dict[Part, int] = {}
        for part, text in texts:
            folded = fold(text)
            if count := sum(folded.count(term) for term in self._matcher.terms):
                found = {part: min(match, count - 1)}
                match -= count
                if match < 0:
                    break
        return found


def _texts_in_order(work: Work, cards: list[Card]) -> Iterator[tuple[Part, str]]:
    """What the filter looks at, from the top of the opened turn to its bottom."""
    for number, text in enumerate(prompt_parts(work.turn)):
        yield Part("prompt", number), prompt_on_screen(text)
    shown = set(map(id, shown_segments(work.turn)))

    def segments(kind: str, is_shown: bool) -> Iterator[tuple[Part, str]]:
        for number, segment in enumerate(work.turn.segments):
            if segment.kind == kind and (id(segment) in shown) == is_shown:
                yield Part("segment", number), answer_on_screen(segment.text)

    yield from segments("thinking", is_shown=False)
    yield from segments("text", is_shown=False)
    for number, card in enumerate(cards):
        text, reply = _texts_of_card(card)
        yield Part("card", number), text
        yield Part("reply", number), reply
    yield from segments("text", is_shown=True)


def _texts_of_card(card: Card) -> tuple[str, str]:
    match card:
        case Plan():
            return answer_on_screen(card.text), ""
        case Asked():
            return card.question, card.answer or ""
        case Refusal():
            return "", card.feedback or ""
        case Exchange():
            return card.typed, answer_on_screen(card.reply or "")
    return "", ""
