"""Edits with their places in a session, in the order in which they were made."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..edits import Edit
from ..paths import join
from ..work import Work


class MadeEdit(NamedTuple):
    edit: Edit
    """Its paths are absolute, if the session's directory is known."""
    turn: str
    """The turn's key."""
    subagent: tuple[int, ...]
    """The indexes of the calls that lead from the turn to the subagent that made it. Empty for the agent itself."""
    call: int
    """The index of its call, among those of the turn or of that subagent."""
    time: float | None
    """Its own, or else the last one known before it."""
    said: str | None
    """The last thing that its maker said before it, in this turn."""
    unconfirmed: bool
    """The store has the call, but not its result."""
    rewound: bool
    at: int = 0
    """The position of its call. Unlike `call`, it is the same in work that has only some of the calls."""


def edits_of(work: Work, cwd: str | None) -> list[MadeEdit]:
    """A turn's edits, with those of its subagents."""
    return in_order(_edits_under(work, work, (), work.turn.time, cwd))


def in_order(edits: Iterable[MadeEdit]) -> list[MadeEdit]:
    """Subagents work side by side, so their edits are merged by time. Each maker's own keep their order."""
    latest: dict[object, float] = {}
    timed = []
    for made in edits:
        maker = (made.turn, made.subagent) if made.subagent else None
        latest[maker] = max(latest.get(maker, 0.0), made.time or latest.get(None, 0.0))
        timed.append((latest[maker], made))
    timed.sort(key=lambda pair: pair[0])
    return [made for _, made in timed]


def _edits_under(
    top: Work, work: Work, subagent: tuple[int, ...], time: float | None, cwd: str | None
) -> Iterator[MadeEdit]:
    texts = [segment for segment in work.turn.segments if segment.kind == "text"]
    for index, call in enumerate(work.calls):
        for edit in call.edits:
            time = edit.time or time
            spoken = bisect_right(texts, call.at, key=lambda segment: segment.at)
            yield MadeEdit(
                edit._replace(path=join(cwd, edit.path), moved_from=edit.moved_from and join(cwd, edit.moved_from)),
                top.turn.key,
                subagent,
                index,
                time,
                said=texts[spoken - 1].text if spoken else None,
                unconfirmed=call.outcome != "ok",
                rewound=top.turn.rewound,
                at=call.at,
            )
        if call.subagent:
            yield from _edits_under(top, call.subagent, (*subagent, index), time, cwd)
