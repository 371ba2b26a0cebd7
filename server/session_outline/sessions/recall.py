"""Finding what was typed but is in no transcript: the prompts of deleted sessions, and inputs that leave no record."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..model.errors import UnreadableError
from ..model.matcher import Matcher
from ..model.places import Place, Text, Voice
from ..sources.interface import Input, Source
from .catalogue import SourceCatalogue
from .hits import Rank, best_among
from .listing import Listing
from .query import Trouble
from .ranking import Order

_SAME_MOMENT = 10.0
"""Seconds within which a turn of another session, such as a fork, can be a copy of an input."""


class Recalled(NamedTuple):
    source: Source
    input: Input
    is_deleted: bool
    """Its session has no transcript."""
    rank: Rank

    @property
    def order(self) -> Order:
        return Order.of(self.rank, self.input.time or 0.0)

    @property
    def mark(self) -> str:
        return "prompt history, no transcript" if self.is_deleted else "prompt history"


class Typed(NamedTuple):
    """What the user wrote in a turn that may match."""

    time: float
    text: str


class Recall:
    """An input that matches and is in a transcript is in a turn that may match. So it is told of all those first."""

    def __init__(self, matcher: Matcher, admits: Callable[[str, float], bool]) -> None:
        """`admits` is asked of an input's directory and time."""
        self._matcher, self._admits = matcher, admits
        self._typed: defaultdict[str, list[Typed]] = defaultdict(list)

    def note(self, listing: Listing, typed: Typed) -> None:
        for id in (listing.id, *listing.former_ids):
            self._typed[id].append(typed)

    def among(self, catalogue: SourceCatalogue) -> Iterator[Recalled | Trouble | None]:
        """Newest first, with None after each slice."""
        contents, workspace = catalogue.contents, catalogue.workspace

        def is_wanted(folder: str) -> bool:
            return catalogue.all_projects or (bool(folder) and workspace.place(folder) is not None)

        def is_stored(session: str) -> bool:
            listing = contents.get(session)
            return listing is not None and listing.entry is not None

        try:
            inputs = yield from catalogue.source.inputs(self._matcher, is_wanted, is_stored)
        except UnreadableError as error:
            yield Trouble(str(error))
            return
        if not inputs:
            return
        by_time = sorted(typed for of_session in list(self._typed.values()) for typed in of_session)
        seen = set()
        for item in reversed(inputs):
            if (item.session, item.text) not in seen and self._admits(item.folder, item.time or 0.0):
                texts = [Text(part, Place("prompt"), Voice.TYPED) for part in item.parts]
                match = yield from best_among(self._matcher, texts)
                if match and not self._is_in_a_turn(item, by_time):
                    yield Recalled(catalogue.source, item, not is_stored(item.session), match.rank)
            seen.add((item.session, item.text))
            yield None

    def _is_in_a_turn(self, item: Input, by_time: list[Typed]) -> bool:
        time = item.time or 0.0
        first, last = (bisect_left(by_time, (time + step,)) for step in (-_SAME_MOMENT, _SAME_MOMENT))
        parts = [_plain(part).removeprefix("!").strip() for part in item.parts]
        for typed in [*by_time[first:last], *self._typed.get(item.session, ())]:
            text = _plain(typed.text)
            if all(part in text for part in parts):
                return True
        return False


def _plain(text: str) -> str:
    return " ".join(text.split())
