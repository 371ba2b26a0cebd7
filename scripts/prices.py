"""Write the table of API prices from the installed genai-prices. Its date moves only when its version does."""

import json
from dataclasses import astuple, fields
from datetime import UTC, date, datetime, time
from decimal import Decimal
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from genai_prices import types
from genai_prices.data import providers

TABLE = Path(__file__).parent.parent / "server" / "session_outline" / "model" / "prices.json"
_SPEED_KEYS = ("speed", "service_tier")
_NEVER = 10**12
"""More input than any response has."""
_RATES = (
    ("input_mtok",),
    ("output_mtok",),
    ("cache_read_mtok", "input_mtok"),
    ("cache_write_mtok", "input_mtok"),
    ("cache_write_1h_mtok", "cache_write_mtok", "input_mtok"),
    ("web_searches_kcount",),
)
"""In the order of `Rates`. Each is the first of its keys that the model has."""


def table() -> str:
    package = distribution("genai-prices")
    source = f"{package.name} {package.version}"
    old = json.loads(TABLE.read_bytes()) if TABLE.exists() else {}
    about = {
        "source": source,
        "date": old["date"] if old.get("source") == source else datetime.now(UTC).date().isoformat(),
        "licence": package.read_text("licenses/LICENSE"),
    }
    listed = [_provider(provider) for provider in providers if provider.model_match]
    text = json.dumps(about | {"providers": listed}, separators=(",", ":"))
    return text.replace('{"match"', '\n{"match"') + "\n"


def _provider(provider: types.Provider) -> dict[str, object]:
    models = [{"match": _clause(model.match), "prices": _by_speed(model)} for model in provider.models]
    return {"match": _clause(provider.model_match), "models": models}


def _clause(clause: Any) -> list[object]:
    (field,) = fields(clause)
    if field.name in ("or_", "and_"):
        return [field.name.rstrip("_"), *map(_clause, getattr(clause, field.name))]
    (text,) = astuple(clause)
    return [field.name, text if field.name == "regex" else text.lower()]


def _by_speed(model: types.ModelInfo) -> dict[str, list[object]]:
    """A model whose price is not set by the day and the tokens alone gets none."""
    variants = [variant for variant in model.price_variants or () if set(variant.when) <= set(_SPEED_KEYS)]
    dated = [] if isinstance(model.prices, types.ModelPrice) else model.prices
    constraints = [item.constraint for item in dated] + [variant.constraint for variant in variants]
    if any(isinstance(constraint, types.TimeOfDateConstraint) for constraint in constraints):
        return {"": []}
    days = {date(1970, 1, 1)} | {item.start_date for item in constraints if isinstance(item, types.StartDateConstraint)}
    starts = [datetime.combine(day, time(), UTC) for day in sorted(days)]
    contexts = {speed: variant.when for variant in variants for speed in variant.when.values()}
    contexts[""] = {}
    return {speed: _periods(model, starts, context) for speed, context in contexts.items()}


def _periods(model: types.ModelInfo, starts: list[datetime], context: dict[str, str]) -> list[object]:
    periods: list[object] = []
    last = None
    for start in starts:
        price = model.get_prices(start, context)
        if price.input_mtok is None:
            return []
        if price != last:
            periods.append([int(start.timestamp()), *_tiers(price)])
        last = price
    return periods


def _tiers(price: types.ModelPrice) -> tuple[list[float], int, list[float]]:
    usual, long, thresholds = [], [], set()
    for keys in _RATES:
        rate = next((getattr(price, key) for key in keys if getattr(price, key) is not None), Decimal(0))
        if isinstance(rate, types.TieredPrices):
            (tier,) = rate.tiers
            thresholds.add(tier.start)
            usual.append(float(rate.base))
            long.append(float(tier.price))
        else:
            usual.append(float(rate))
            long.append(float(rate))
    (threshold,) = thresholds or {_NEVER}
    return usual, threshold, long


if __name__ == "__main__":
    TABLE.write_text(table(), "utf-8", newline="\n")
