"""Token counts."""

from collections.abc import Iterable
from typing import NamedTuple


class Usage(NamedTuple):
    """Token counts. `input_tokens` includes both kinds of cached input."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0


def total_usage(parts: Iterable[Usage | None]) -> Usage | None:
    known = [part for part in parts if part]
    return Usage(*map(sum, zip(*known, strict=True))) if known else None
