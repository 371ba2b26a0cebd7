"""The tokens of a model's responses, and how full they left its context."""

from collections.abc import Mapping
from typing import NamedTuple


class Usage(NamedTuple):
    """Token counts. `input_tokens` includes both kinds of cached input."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0


class Response(NamedTuple):
    """One request to a model, and its reply."""

    id: str
    """The same in every copy of it."""
    time: float
    """0 where it is not recorded."""
    model: str
    """Empty where it is not recorded."""
    speed: str = ""
    """A class of service with prices of its own, such as `fast`. Empty for the usual one."""
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    hour_write_tokens: int = 0
    """Those of `cache_write_tokens` that are kept for an hour."""
    web_searches: int = 0


Responses = dict[str, Response]
"""By id."""
COUNTS = slice(Response._fields.index("input_tokens"), None)
"""The fields of a response that add up."""


class Shrinkage(NamedTuple):
    """The context on both sides of a compaction."""

    before: int
    after: int
    is_estimate: bool
    """The store does not record `after`, so the input of the next response stands in for it."""


class Context(NamedTuple):
    """How much the session's own agent holds. Its subagents each have their own."""

    tokens: int | None = None
    """The input of the latest response, or what a compaction has left since."""
    window: int | None = None
    """Only where the store records it."""
    compactions: Mapping[str, Shrinkage] = {}
    """By the key of the compaction."""


class ContextGauge:
    """Works out a `Context` from a transcript's responses and compactions, in their order."""

    def __init__(self) -> None:
        self.tokens: int | None = None
        self._compactions: dict[str, Shrinkage] = {}
        self._unmeasured: tuple[str, int] | None = None

    def responded(self, input_tokens: int) -> None:
        if self._unmeasured:
            key, before = self._unmeasured
            self._compactions[key] = Shrinkage(before, input_tokens, is_estimate=True)
        self.tokens, self._unmeasured = input_tokens, None

    def compacted(self, key: str, before: int = 0, after: int = 0) -> None:
        """A count of 0 is not recorded."""
        before = before or self.tokens or 0
        self.tokens, self._unmeasured = after or None, None
        if before and after:
            self._compactions[key] = Shrinkage(before, after, is_estimate=False)
        elif before:
            self._unmeasured = key, before

    def context(self, window: int | None) -> Context:
        return Context(self.tokens, window, dict(self._compactions))
