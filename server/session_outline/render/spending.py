"""Tokens, context and cost in words."""

from ..model.cost import Tally
from ..model.prices import price_date
from ..model.usage import Context, Shrinkage
from .plain import tokens
from .text import TextRenderer

_LONGEST_MODEL = 60


def dollars(tally: Tally) -> str:
    """Empty where no model has a price. A plus marks a sum that lacks something."""
    if tally.cost_usd is None:
        return ""
    amount = "<$0.01" if 0 < tally.cost_usd < 0.005 else f"≈${tally.cost_usd:,.2f}"
    return f"{amount}+" if tally.unpriced_models or tally.unfinished_responses else amount


def price_note(tally: Tally, renderer: TextRenderer) -> str:
    names = ", ".join(model_name(model, renderer) for model in tally.unpriced_models)
    if tally.cost_usd is None:
        return f"No price is known for {names}."
    notes = [f"An estimate at API prices of {price_date()}."]
    if names:
        notes.append(f"It leaves out {names}, for which no price is known.")
    if tally.unfinished_responses:
        notes.append("The agent did not record the end of every response, so the output may have been more.")
    return " ".join(notes)


def output(tally: Tally) -> str:
    return f"{'≥' if tally.unfinished_responses else ''}{tokens(tally.output_tokens)}"


def rounded(count: int) -> str:
    """For a context, where room is short and a tenth tells nothing."""
    return f"{round(count / 1000)}k" if 10_000 <= count < 999_500 else tokens(count)


def model_name(model: str, renderer: TextRenderer) -> str:
    return renderer.line(model, _LONGEST_MODEL) or "an unnamed model"


def fresh_input(tally: Tally) -> int:
    return max(tally.input_tokens - tally.cache_read_tokens - tally.cache_write_tokens, 0)


def split_of(tally: Tally) -> str:
    parts = {
        "new input": fresh_input(tally),
        "read from the cache": tally.cache_read_tokens,
        "written to the cache": tally.cache_write_tokens,
    }
    inputs = [f"{tokens(count)} {name}" for name, count in parts.items() if count]
    return f"Tokens: {', '.join([*inputs, f'{output(tally)} output'])}"


def context_in_use(context: Context) -> str:
    if context.tokens is None:
        return ""
    share = f" ({context.tokens / context.window:.0%})" if context.window else ""
    return f"{'≈' if context.is_estimate else ''}{rounded(context.tokens)} context{share}"


def context_note(context: Context) -> str:
    if context.tokens is None:
        return ""
    of_window = f" of {context.window:,}" if context.window else ""
    until = ", estimated until the next response" if context.is_estimate else ""
    return f"Context in use: {context.tokens:,}{of_window} tokens{until}"


def freed(shrinkage: Shrinkage) -> str:
    before, after = shrinkage
    return f"≈{rounded(before - after)} freed" if after < before else f"at {rounded(before)}"


def shrinkage_note(shrinkage: Shrinkage) -> str:
    return f"Context: {shrinkage.before:,} tokens before, and about {shrinkage.after:,} after"
