"""What is marked in an opened turn, and what has to unfold for a search's hit or the filter's current match."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..model.matcher import Matcher, fold
from ..model.screen_text import answer_on_screen, prompt_on_screen
from ..model.session import Segment
from ..model.work import Call, Exchange, Work
from ..render.cards import Asked, Card, Plan, Refusal
from ..render.facts import shown_segments
from ..render.marks import marked, marked_hit
from ..render.text import prompt_parts
from . import protocol as wire


class Part(NamedTuple):
    """A text of a turn. `reply` is the second text of the card with that number."""

    kind: Literal["prompt", "segment", "card", "reply", "input", "output"]
    number: int


class Highlights:
    """For one turn, or one subagent in it. A hit is marked in its own text alone, and a filter in all that it reads."""

    def __init__(self, work: Work, cards: list[Card], matcher: Matcher, params: wire.TurnParams) -> None:
        self._matcher = matcher
        self._path, self._sought = params.get("path", []), params.get("call", [])
        self._segment_numbers = {id(segment): number for number, segment in enumerate(work.turn.segments)}
        self._call_numbers = {id(call): number for number, call in enumerate(work.calls)}
        self._is_filtered = "place" not in params
        self._way_down = self._sought
        self._current: Part | None = None
        self._match = 0
        if "place" in params:
            self._way_down = params["place"]["path"]
            if self._way_down == self._path:
                self._current = self._part_at(params["place"], _texts_in_order(work, cards))
        elif "match" in params and not self._path:
            self._locate(params["match"], _texts_in_order(work, cards))

    def number_of(self, step: Segment | Call) -> int:
        """Its index among the turn's calls, or among its segments."""
        return self._call_numbers[id(step)] if isinstance(step, Call) else self._segment_numbers[id(step)]

    def is_current(self, part: Part) -> bool:
        return part == self._current

    def is_hit(self, part: Part) -> bool:
        return part == self._current and not self._is_filtered

    def marked(self, html: str, part: Part) -> str:
        if self._is_filtered:
            return marked(html, self._matcher, self._match if self.is_current(part) else None)
        return marked_hit(html, self._matcher) if self.is_current(part) else html

    def unfolds(self, step: Segment | Call) -> bool:
        number = self.number_of(step)
        if isinstance(step, Segment):
            return self.is_current(Part("segment", number))
        return self.holds_hit(step) or self._way_down[: len(self._path) + 1] == [*self._path, number]

    def holds_hit(self, call: Call) -> bool:
        """In its own input or output, and not in its subagent."""
        return self._current in (Part("input", self.number_of(call)), Part("output", self.number_of(call)))

    def is_sought(self, call: Call) -> bool:
        return self._sought == [*self._path, self.number_of(call)]

    def _part_at(self, place: wire.PlaceInfo, texts: Iterator[tuple[Part, str]]) -> Part | None:
        match place["part"]:
            case "input" | "output":
                return Part(place["part"], place["number"])
            case "segment" | "printed":
                return Part("segment", place["number"])
        kinds = ("card", "reply") if place["part"] == "card" else (place["part"],)
        fits = {part: self._matcher.fit_of(text) for part, text in texts if part.kind in kinds and text}
        return max(fits, key=lambda part: fits[part], default=None)

    def _locate(self, match: int, texts: Iterator[tuple[Part, str]]) -> None:
        """Past the turn's last match, that one."""
        for part, text in texts:
            folded = fold(text)
            if count := sum(folded.count(term) for term in self._matcher.terms):
                self._current, self._match = part, min(match, count - 1)
                match -= count
                if match < 0:
                    break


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
