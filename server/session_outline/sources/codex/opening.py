"""A thread's first prompt, which may be in a rollout that it inherits from."""

from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ...model.errors import UnreadableError
from ...system.files import Stamp
from ...system.lines import END, forward, positioned
from ..formats.opening import first_prompt, has_its_opening
from .rollouts import Rollout
from .skimming import SkimmingParser
from .store import Store


class Opening(NamedTuple):
    name: str = ""
    has_turns: bool = False
    tracks_tasks: bool = False
    prompt_ordinal: int | None = None
    """None if no prompt was found."""


_known: WeakKeyDictionary[Rollout, tuple[Stamp, Opening]] = WeakKeyDictionary()
"""Kept, so that any number of forks cost one reading of what they share."""


def opening_of(rollouts: list[Rollout], store: Store) -> Opening:
    """`rollouts` are one thread's, oldest first."""
    header = rollouts[0].header()
    opening = _with_inherited(rollouts[0], store) if header and header.base else _own(rollouts[0])
    for rollout in rollouts[1:]:
        if opening.prompt_ordinal is None:
            opening = _joined(opening, _own(rollout))
    return opening


def _with_inherited(rollout: Rollout, store: Store) -> Opening:
    unread, opening = [], Opening()
    for item in store.lineage(rollout):
        stamp, known = _known.get(item, (None, Opening()))
        if stamp == item.stamp:
            opening = known
            break
        unread.append(item)
    for item in reversed(unread):
        header = item.header()
        cut = header.base[1] if header and header.base else 0
        if opening.prompt_ordinal is None or opening.prompt_ordinal >= cut:
            opening = Opening()
            if item is rollout:
                opening = _own(item)
            else:
                with suppress(UnreadableError):  # A base that cannot be read is as good as gone.
                    opening = _own(item)
        _known[item] = item.stamp, opening
    return opening


def _joined(earlier: Opening, later: Opening) -> Opening:
    return later._replace(has_turns=earlier.has_turns or later.has_turns)


def _own(rollout: Rollout) -> Opening:
    parser = SkimmingParser()
    outline, parser.header, parser.bare = parser.outline, rollout.header(), rollout.bare
    with rollout.streamed() as file:
        for at, line in positioned(forward(file, rollout.body, END, 32 << 10)):
            parser.skim([line], at)
            if has_its_opening(outline, at):
                break
    prompt = first_prompt(outline)
    ordinal = parser.turns.origins[outline.turns.index(prompt)].ordinal if prompt else None
    return Opening(outline.name, bool(outline.turns), parser.tracks_tasks, ordinal)
