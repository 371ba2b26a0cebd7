"""One session's tokens, cost and context, kept up to date at the cost of what is new."""

from collections.abc import Callable
from typing import NamedTuple

from ..model.cost import Tally, tally_of
from ..model.errors import ReplacedError
from ..model.jobs import Job
from ..model.usage import Context, Responses
from ..sources.meter import Meter

_RECENT = 4000
"""Responses that are kept whole, since a later line may correct them."""


class Spending(NamedTuple):
    tally: Tally | None
    """With its subagents, and a fork with the history that it copied. None where the store records no tokens."""
    context: Context


class SpendingCounter:
    """One update runs at a time."""

    def __init__(self, new_meter: Callable[[], Meter]) -> None:
        self._new_meter = new_meter
        self._begin()

    def _begin(self) -> None:
        self._meter = self._new_meter()
        self._recent: Responses = {}
        self._settled: set[int] = set()
        """The hashes of the earlier responses' ids. If one of them comes again, it is a copy."""
        self._tally: Tally | None = None

    def update(self) -> Job[Spending]:
        try:
            return (yield from self._read_on())
        except ReplacedError:
            self._begin()
            return (yield from self._read_on())

    def _read_on(self) -> Job[Spending]:
        for new in self._meter.new_responses():
            if new:
                self._add(new)
            yield
        return Spending(self._tally, (yield from self._meter.context()))

    def _add(self, new: Responses) -> None:
        if not self._settled.isdisjoint(map(hash, new)):
            new = {id: response for id, response in new.items() if hash(id) not in self._settled}
        outdated = tally_of(self._recent.pop(id) for id in new if id in self._recent) or Tally()
        self._tally = (self._tally or Tally()).plus(tally_of(new.values()) or Tally()).minus(outdated)
        self._recent |= new
        if len(self._recent) > 2 * _RECENT:
            ids = list(self._recent)
            self._settled.update(map(hash, ids[:-_RECENT]))
            self._recent = {id: self._recent[id] for id in ids[-_RECENT:]}
