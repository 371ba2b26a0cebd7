"""Keeping the best hits of a search that goes from the newest to the oldest."""

from bisect import insort
from typing import NamedTuple

from .hits import Rank


class Order(NamedTuple):
    """The least comes first: the best, and then the newest."""

    rank: Rank
    age: float

    @classmethod
    def of(cls, rank: Rank, time: float) -> "Order":
        return cls(rank, -time)


class Ranking:
    """It holds one more than its limit, so that it can tell whether there are more."""

    def __init__(self, limit: int | None) -> None:
        self._limit = limit
        self._held: list[Order] = []

    @property
    def is_full(self) -> bool:
        return self._limit is not None and len(self._held) > self._limit

    def to_beat(self, time: float) -> Rank | None:
        """A hit of that time, or of an earlier one, is left out unless its rank comes before this."""
        if self.is_full and -time >= self._held[-1].age:
            return self._held[-1].rank
        return None

    def admit(self, order: Order) -> bool:
        """Whether it is within the limit so far."""
        if self._limit is None:
            return True
        insort(self._held, order)
        del self._held[self._limit + 1 :]
        return not self.is_full or order < self._held[-1]
