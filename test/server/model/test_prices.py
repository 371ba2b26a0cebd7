"""Our table and our arithmetic, against genai-prices itself."""

import random
import runpy
import sys
from datetime import UTC, datetime

import pytest

from project import ROOT
from session_outline.model.cost import tally_of
from session_outline.model.usage import Response

if sys.platform == "win32":
    pytest.importorskip("pydantic_core", exc_type=ImportError, reason="Wine lacks bcryptprimitives.dll")

import genai_prices
from genai_prices.data import providers

MODELS = [
    model.id
    for provider in providers
    if provider.id in ("anthropic", "openai")
    for model in provider.models
    if model.id.startswith(("claude-", "gpt-5", "gpt-6", "o3", "o4")) and model.is_match(model.id)
]
DATED = ["claude-sonnet-4-5-20250929", "claude-opus-4-20250514", "Claude-Haiku-4-5-20251001", "gpt-5.4-20260305"]
CONTEXTS = {"": None, "fast": {"speed": "fast", "service_tier": "fast"}, "priority": {"service_tier": "priority"}}


def test_the_table_is_that_of_the_locked_version():
    script = runpy.run_path(str(ROOT / "scripts" / "prices.py"))
    assert script["TABLE"].read_text("utf-8") == script["table"](), "run scripts/prices.py"


def their_price(response):
    usage = genai_prices.Usage(
        input_tokens=response.input_tokens,
        output_tokens=response.output_tokens,
        cache_read_tokens=response.cache_read_tokens,
        cache_write_tokens=response.cache_write_tokens,
        cache_write_1h_tokens=response.hour_write_tokens,
        web_searches=response.web_searches,
    )
    when = datetime.fromtimestamp(response.time, UTC)
    context = CONTEXTS[response.speed]
    price = genai_prices.calc_price(usage, response.model, genai_request_timestamp=when, price_context=context)
    return float(price.total_price)


@pytest.mark.parametrize("model", MODELS + DATED)
def test_a_model_costs_what_genai_prices_says_on_any_day_and_at_any_size(model):
    pick = random.Random(model)
    for _ in range(6):
        time, speed = pick.uniform(1.74e9, 1.8e9), pick.choice(list(CONTEXTS))
        run = []
        for number in range(3):
            fresh, read, written = pick.randrange(3000), pick.randrange(400_000), pick.randrange(20_000)
            counts = fresh + read + written, pick.randrange(9000), read, written, pick.randrange(written + 1), number
            run.append(Response(str(number), time, model, speed, *counts))
        assert tally_of(run).cost_usd == pytest.approx(sum(map(their_price, run)))


@pytest.mark.parametrize("model", ["", "claude-test", "claude-opus-99", "my-local-llama"])
def test_an_unknown_model_has_no_price(model):
    tally = tally_of([Response("a", 1.79e9, model, "", 1000, 10)])
    assert (tally.cost_usd, tally.unpriced_models) == (None, (model,))
