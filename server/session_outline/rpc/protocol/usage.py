"""Tokens, context and cost."""

from typing import NotRequired, TypedDict


class CostInfo(TypedDict):
    amount: str
    """Empty where no model has a price."""
    note: str
    """What the amount is, and what it leaves out."""
    split: str
    """The tokens by kind."""


class Figure(TypedDict):
    text: str
    note: str
    """For its tooltip."""


class SpendingInfo(TypedDict):
    context: NotRequired[Figure]
    cost: NotRequired[CostInfo]
    freed: list[Figure | None]
    """For each compaction."""


class UsageParams(TypedDict):
    since: NotRequired[str]
    """As `--since` takes it."""
    all: bool
    money: bool
