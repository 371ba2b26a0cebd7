"""Adding up responses, with their prices."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from .prices import Price, price_of
from .usage import COUNTS, Response, Usage

_QUARTER_HOUR = 900.0
"""Every time zone's day, and every price, begins at a multiple of it."""


class Tally(NamedTuple):
    """Tokens, and an estimate of their cost at API prices. `input_tokens` includes both kinds of cached input."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cost_usd: float | None = None
    """Of the models that have a price. None if none has."""
    unpriced_models: tuple[str, ...] = ()
    """Those whose tokens are counted here, and whose cost is not."""
    unfinished_responses: int = 0
    """Those whose end is not recorded. If there are any, the output and the cost may have been more."""

    def plus(self, other: "Tally") -> "Tally":
        costs = [cost for cost in (self.cost_usd, other.cost_usd) if cost is not None]
        return Tally(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cache_read_tokens + other.cache_read_tokens,
            self.cache_write_tokens + other.cache_write_tokens,
            sum(costs) if costs else None,
            tuple(sorted({*self.unpriced_models, *other.unpriced_models})),
            self.unfinished_responses + other.unfinished_responses,
        )

    def minus(self, part: "Tally") -> "Tally":
        cost = part.cost_usd and -part.cost_usd
        return self.plus(Tally(-part[0], -part[1], -part[2], -part[3], cost, (), -part.unfinished_responses))

    @property
    def usage(self) -> Usage:
        return Usage(self.input_tokens, self.output_tokens, self.cache_read_tokens, self.cache_write_tokens)


class UsageReport(NamedTuple):
    total: Tally
    days: dict[str, Tally]
    """By local date, as in 2027-01-31, oldest first."""
    models: dict[str, Tally]
    """The dearest first. The name is empty where the store does not record it."""
    sessions: dict[str, Tally]
    """By id, the dearest first."""


class Stretch(NamedTuple):
    """Responses of one model in a row, all on one day in any time zone."""

    model: str
    time: float
    tally: Tally


def tally_of(responses: Iterable[Response]) -> Tally | None:
    tallies = [stretch.tally for stretch in stretches(responses)]
    return total_of(tallies) if tallies else None


def total_of(tallies: Iterable[Tally]) -> Tally:
    total = Tally()
    for tally in tallies:
        total = total.plus(tally)
    return total


def stretches(responses: Iterable[Response]) -> Iterator[Stretch]:
    """Adding up a run before it is priced is many times faster than pricing each response."""
    for (model, speed, quarter), run in groupby(responses, _what_sets_the_price):
        time, columns = quarter * _QUARTER_HOUR, list(zip(*run, strict=True))[COUNTS]
        sums = list(map(sum, columns))
        price = price_of(model, speed, time)
        cost = _dollars(price, columns, sums) if price else None
        all_input, output, read, written, *_, unfinished = sums
        yield Stretch(model, time, Tally(all_input, output, read, written, cost, () if price else (model,), unfinished))


def _what_sets_the_price(response: Response) -> tuple[str, str, float]:
    return response.model, response.speed, response.time // _QUARTER_HOUR


def _dollars(price: Price, columns: list[tuple[int, ...]], sums: list[int]) -> float:
    if max(columns[0]) <= price.long_from:
        return price.usual.dollars(sums)
    dollars = 0.0
    for counts in zip(*columns, strict=True):
        rates = price.long if counts[0] > price.long_from else price.usual
        dollars += rates.dollars(counts)
    return dollars
