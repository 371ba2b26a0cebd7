"""Searching many sessions."""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, Literal, NamedTuple

from ..model.errors import RefusalError
from ..model.matcher import Matcher
from ..render.plain import clean, one_line
from ..sessions.catalogue import Catalogue
from ..sessions.query import Query
from .session import as_datetime

if TYPE_CHECKING:
    from ..sessions.hits import Hit
    from ..sessions.recall import Recalled
    from ..sessions.search import Found

Where = Literal["prompt", "dialog", "answer", "tool", "title", "history"]
_BY_VOICE: tuple[Where, ...] = ("prompt", "dialog", "answer", "tool")


class SearchHit(NamedTuple):
    session: str
    turn: int | None
    """From 1. None for an input that only the agent's prompt history has."""
    agent: str
    title: str
    time: datetime | None
    text: str
    """The whole text with the best match, as it was written."""
    where: Where
    """How far down one must read to match that well. `answer` includes thinking, and `tool` all of a subagent's."""


def search_in(
    catalogue: Catalogue, query: str, tools: bool, limit: int | None, admits: Callable[[str, float], bool]
) -> tuple[list[SearchHit], list[str]]:
    """The hits, and what could not be searched."""
    from ..sessions.search import Found, Search, best_first  # Slow to import, and most programs never need it.

    if limit is not None and limit < 0:
        raise RefusalError("the limit is less than 0")
    search = Search(Query(Matcher(query), tools), catalogue.by_source, limit=limit, admits=admits)
    hits, troubles = best_first(search.run(catalogue.by_source))
    return [_in_turn(hit) if isinstance(hit, Found) else _in_history(hit) for hit in hits[:limit]], troubles


def _in_turn(found: "Found") -> SearchHit:
    listing, hit = found
    title, time = one_line(clean(hit.title), 200), as_datetime(hit.time)
    return SearchHit(listing.id, hit.turn_index + 1, listing.source.agent, title, time, hit.text, _where(hit))


def _where(hit: "Hit") -> Where:
    return "title" if hit.in_title else _BY_VOICE[hit.rank.voice]


def _in_history(recalled: "Recalled") -> SearchHit:
    item = recalled.input
    return SearchHit(item.session, None, recalled.source.agent, "", as_datetime(item.time), item.text, "history")
