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
    unfinished: int = 0
    """1 if its end is not recorded, so that its output may have been more."""


Responses = dict[str, Response]
"""By id."""
COUNTS = slice(Response._fields.index("input_tokens"), None)
"""The fields of a response that add up."""


class Shrinkage(NamedTuple):
    """The context on both sides of a compaction. `after` is an estimate, since no response was made from just that."""

    before: int
    after: int


class Context(NamedTuple):
    """How much the session's own agent holds. Its subagents each have their own."""

    tokens: int | None = None
    """The input of the latest response, unless the history has shrunk since."""
    is_estimate: bool = False
    window: int | None = None
    """Only where the store records it."""
    compactions: Mapping[str, Shrinkage] = {}
    """By the key of the compaction."""


class ContextGauge:
    """Works out a `Context` from a transcript's responses and compactions, in their order."""

    def __init__(self) -> None:
        self._tokens: int | None = None
        self._is_estimate = False
        self._first_input = 0
        self._compactions: dict[str, Shrinkage] = {}
        self._unmeasured: tuple[str, int] | None = None
        """The key of a compaction that no response has followed, and the context before it."""

    def responded(self, input_tokens: int) -> None:
        self.estimated(input_tokens)
        self._first_input = self._first_input or input_tokens
        self._is_estimate, self._unmeasured = False, None

    def estimated(self, tokens: int) -> None:
        self._tokens, self._is_estimate = tokens, True
        if self._unmeasured:
            key, before = self._unmeasured
            self._compactions[key] = Shrinkage(before, tokens)

    def compacted(self, key: str, before: int = 0, messages_after: int = 0) -> None:
        """A count of 0 is not recorded. `messages_after` lacks the instructions and tools of the first input."""
        before = before or self._tokens or 0
        self._tokens, self._unmeasured = None, (key, before) if before else None
        if messages_after and self._first_input:
            estimate = messages_after + self._first_input
            self.estimated(min(estimate, before or estimate))

    def context(self, window: int | None) -> Context:
        return Context(self._tokens, self._is_estimate and self._tokens is not None, window, dict(self._compactions))
