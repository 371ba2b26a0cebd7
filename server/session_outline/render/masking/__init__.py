"""Hiding credentials, by their form, their name, their place and how random they are.

A rule runs only on text that has one of its cues, and looks a bounded distance around each, so the time is linear.
Most text has no cue, and the rules are not even imported for it.
"""

from collections.abc import Callable
from functools import cache, lru_cache

from ...model.matcher import merged
from .cues import Scan, Span, has_long_word

MASK = "[masked]"
NEAR, _FAR = 250, 20_000
_SHORT = 200


def mask_parts(parts: list[str], emails: bool = False) -> list[str]:
    """Mask consecutive parts of one text. A secret may run from one into the next."""
    return hide(parts, find_secrets("".join(parts), emails))


def find_secrets(text: str, emails: bool) -> list[Span]:
    """They may overlap. The list may be shared, and must not be changed."""
    return _remembered_secrets(text, emails) if len(text) < _SHORT else _secrets(text, emails)


def hide(parts: list[str], found: list[Span]) -> list[str]:
    """`found` are positions in the parts when they are joined."""
    if not found:
        return parts
    text = "".join(parts)
    spans, masked, end = merged(sorted(found))[::-1], [], 0
    for part in parts:
        at, end = end, end + len(part)
        pieces = []
        while spans and spans[-1][0] < end and at < end:
            start, stop = spans[-1]
            pieces += [text[at : max(at, start)], MASK]
            at = min(stop, end)
            if stop <= end:
                spans.pop()
        masked.append("".join(pieces) + text[at:end])
    return masked


def reach_of(start: str) -> int:
    """How much of what follows a text's start can show that it holds a secret.

    A private key may be told only by its closing line, and a Kubernetes secret by a `kind` below its data.
    """
    return _FAR if has_long_word(start) or "data:" in start else NEAR


def _secrets(text: str, emails: bool) -> list[Span]:
    scan = Scan(text)
    return _finder()(scan, emails) if scan.cues or (emails and "@" in text) else []


_remembered_secrets = lru_cache(64)(_secrets)
"""Titles, paths and the names of tools come again and again."""


@cache
def _finder() -> Callable[[Scan, bool], list[Span]]:
    from .rules import secret_spans

    return secret_spans
