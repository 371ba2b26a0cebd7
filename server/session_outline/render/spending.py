"""Tokens, context and cost in words."""

from ..model.cost import Tally
from ..model.prices import price_date
from ..model.usage import Context, Shrinkage
from .plain import tokens
from .text import TextRenderer

_LONGEST_MODEL = 60


def dollars(tally: Tally) -> str:
    """Empty where no model has a price. A plus marks a sum that lacks one."""
    if tally.cost_usd is None:
        return ""
    amount = "<$0.01" if 0 < tally.cost_usd < 0.005 else f"≈${tally.cost_usd:,.2f}"
    return f"{amount}+" if tally.unpriced_models else amount


def price_note(tally: Tally, renderer: TextRenderer) -> str:
    names = ", ".join(model_name(model, renderer) for model in tally.unpriced_models)
    if tally.cost_usd is None:
        return f"No price is known for {names}."
    estimate = f"An estimate at API prices of {price_date()}."
    return f"{estimate} It leaves out {names}, for which no price is known." if names else estimate


def model_name(model: str, renderer: TextRenderer) -> str:
    return renderer.line(model, _LONGEST_MODEL) or "an unnamed model"


def fresh_input(tally: Tally) -> int:
    return max(tally.input_tokens - tally.cache_read_tokens - tally.cache_write_tokens, 0)


def split_of(tally: Tally) -> str:
    parts = {
        "new input": fresh_input(tally),
        "read from the cache": tally.cache_read_tokens,
        "written to the cache": tally.cache_write_tokens,
        "output": tally.output_tokens,
    }
    return "Tokens: " + ", ".join(
        f"{tokens(count)} {name}" for name, count in parts.items() if count or name == "output"
    )


def context_in_use(context: Context) -> str:
    if context.tokens is None:
        return ""
    share = f" ({context.tokens / context.window:.0%})" if context.window else ""
    return f"{tokens(context.tokens)} context{share}"


def context_note(context: Context) -> str:
    if context.tokens is None:
        return ""
    of_window = f" of {context.window:,}" if context.window else ""
    return f"Context in use: {context.tokens:,}{of_window} tokens"


def freed(shrinkage: Shrinkage) -> str:
    before, after, is_estimate = shrinkage
    if after >= before:
        return ""
    return f"{'≈' if is_estimate else ''}{tokens(before - after)} freed"


def shrinkage_note(shrinkage: Shrinkage) -> str:
    after = "at the next response" if shrinkage.is_estimate else "after"
    return f"Context: {shrinkage.before:,} tokens before, {shrinkage.after:,} {after}"
