"""What a model's tokens cost at API prices. `scripts/prices.py` writes the table."""

import os
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from .records import Record, decode


class Rates(NamedTuple):
    """Dollars for a million tokens of each kind, and for a thousand searches."""

    input: float
    output: float
    cache_read: float
    cache_write: float
    hour_write: float
    web_search: float

    def dollars(self, counts: Sequence[int]) -> float:
        """`counts` are a response's `COUNTS`, or the sums of many."""
        all_input, output, read, written, written_for_an_hour, searches, *_ = counts
        per_million = (
            max(all_input - read - written, 0) * self.input
            + output * self.output
            + read * self.cache_read
            + max(written - written_for_an_hour, 0) * self.cache_write
            + written_for_an_hour * self.hour_write
        )
        return per_million / 1e6 + searches * self.web_search / 1e3


class Price(NamedTuple):
    start: float
    """When it came into force."""
    usual: Rates
    long_from: float
    """A response with more input than this is charged wholly at the `long` rates."""
    long: Rates


def price_of(model: str, speed: str, time: float) -> Price | None:
    """None for a model that the table lacks. Without a time, the latest price."""
    prices = _prices(model, speed)
    in_force = [price for price in prices if price.start <= time or not time]
    return in_force[-1] if in_force else None


def price_date() -> str:
    """The day on which the prices were taken, as in 2027-01-31."""
    return str(_table()["date"])


@cache
def _table() -> Record:
    with open(os.path.join(os.path.dirname(__file__), "prices.json"), "rb") as file:
        return decode(file.read()) or {}


@lru_cache(maxsize=256)
def _prices(model: str, speed: str) -> list[Price]:
    name = model.lower()
    provider = next((provider for provider in _table()["providers"] if _matches(provider["match"], name)), None)
    if provider is None:
        return []
    # A date in a name can also be written with dashes, and the table often has only that form.
    for spelling in (name, re.sub(r"-(20\d\d)(\d\d)(\d\d)(?=[-:]|$)", r"-\1-\2-\3", name)):
        for entry in provider["models"]:
            if _matches(entry["match"], spelling):
                rows = entry["prices"].get(speed, entry["prices"][""])
                return [Price(start, Rates(*usual), long_from, Rates(*long)) for start, usual, long_from, long in rows]
    return []


def _matches(clause: list[Any], name: str) -> bool:
    match clause:
        case ["or", *clauses]:
            return any(_matches(inner, name) for inner in clauses)
        case ["and", *clauses]:
            return all(_matches(inner, name) for inner in clauses)
        case ["equals", text]:
            return bool(name == text)
        case ["starts_with", text]:
            return name.startswith(text)
        case ["ends_with", text]:
            return name.endswith(text)
        case ["contains", text]:
            return text in name
    return re.search(clause[1], name) is not None
