"""Where a hunk's old lines lie among the known lines of a file."""

from collections import Counter
from typing import NamedTuple

from .compare import common_pairs
from .spelling import TELLING, substance
from .weave import Line, Weave

_TRIED = 50
_REPEATS = 3


class Overlap(NamedTuple):
    at: int
    """The index in the file of the first line that is on both."""
    wanted: range
    """The hunk's lines that are on both. The others reach into what is unknown."""


def fits(weave: Weave, at: int, wanted: list[Line]) -> bool:
    """Whether nothing known speaks against it."""
    if at < 0 or (weave.ends_here and at + len(wanted) > len(weave.lines)):
        return False
    return all(map(Line.may_be, weave.lines[at : at + len(wanted)], wanted))


def known_count(weave: Weave, at: int, size: int) -> int:
    return sum(line.text is not None for line in weave.lines[at : at + size])


def overlap(weave: Weave, wanted: list[Line], start: int) -> Overlap | None:
    """The best place at which the lines agree with known ones. Of equals, the first from `start` on."""
    places: dict[str, list[int]] = {}
    for index, line in enumerate(wanted):
        places.setdefault(_core(line), []).append(index)
    if len(places) > 1:
        places.pop("", None)
    votes: Counter[int] = Counter()
    anchors: dict[int, int] = {}
    for at, line in enumerate(weave.lines):
        if line.text is not None and (indexes := places.get(line.text.strip())):
            for index in indexes[:_REPEATS]:
                votes[at - index] += 1
                anchors.setdefault(at - index, index)
    for offset in sorted(votes, key=lambda offset: (-votes[offset], offset < start, offset))[:_TRIED]:
        if found := _grown(weave, wanted, offset, anchors[offset]):
            return found
    return None


def likeness(weave: Weave, wanted: list[Line]) -> range | None:
    """The lines of the file that have become the wanted ones, judged by telling lines that it has only once."""
    cores = [_core(line) for line in weave.lines]
    counts = Counter(cores)
    telling = [core if counts[core] == 1 and substance(core) >= TELLING else None for core in map(_core, wanted)]
    pairs = common_pairs(cores, telling)
    if not pairs or pairs[-1][0] - pairs[0][0] > 2 * len(wanted) + _TRIED:
        return None
    (first, first_wanted), (last, last_wanted) = pairs[0], pairs[-1]
    return range(max(first - first_wanted, 0), min(last + len(wanted) - last_wanted, len(cores)))


def _grown(weave: Weave, wanted: list[Line], offset: int, anchor: int) -> Overlap | None:
    def is_known(index: int) -> bool:
        return 0 <= offset + index < len(weave.lines) and weave.lines[offset + index].text is not None

    first, stop = anchor, anchor + 1
    while first > 0 and is_known(first - 1):
        first -= 1
    while stop < len(wanted) and is_known(stop):
        stop += 1
    shared = wanted[first:stop]
    passes_an_end = (first > 0 and offset + first == 0) or (stop < len(wanted) and not _goes_on(weave, offset + stop))
    if passes_an_end or not fits(weave, offset + first, shared):
        return None
    # An agent often comes back to a line that it has just written, so less speaks for that.
    is_agents = any(line.added_by == "agent" for line in weave.lines[offset + first : offset + stop])
    if len(shared) < len(wanted) and sum(substance(_core(line)) for line in shared) < (1 if is_agents else TELLING):
        return None
    return Overlap(offset + first, range(first, stop))


def _goes_on(weave: Weave, at: int) -> bool:
    return at < len(weave.lines) or not weave.ends_here


def _core(line: Line) -> str:
    return (line.text or "").strip()
