"""As much of a tool's input or output as the page shows."""

import re
from functools import partial

from ..model.matcher import Matcher, Span
from ..render.marks import marked_hit
from ..render.text import TextRenderer
from .protocol import Excerpt

EXCERPT_LINES = 40
EXCERPT_CHARACTERS = 4000
_MASKED_AHEAD = 20_000
"""Text past an excerpt's end that is masked with it, so that a key on the edge is still recognised."""
_LINES_BEFORE, _CHARACTERS_BEFORE = 4, 240
"""What an excerpt shows before a match."""


def excerpt(text: str, renderer: TextRenderer) -> Excerpt:
    """The start of a long text."""
    masked_size = EXCERPT_CHARACTERS + _MASKED_AHEAD
    shown = renderer.text(text[:masked_size])
    part = _part_from(shown, 0)
    html = renderer.preformatted(part) if part.strip() else ""
    return Excerpt(html=html, cut=len(part) < len(shown) or len(text) > masked_size)


def excerpt_of_hit(text: str, renderer: TextRenderer, keys: list[str]) -> Excerpt:
    """The part around its best match. `keys` are those of a tool's input, which search does not look at."""
    find = partial(_best_outside, keys, renderer.matcher)
    shown = renderer.near_match(text, find)
    best = find(shown)
    start = _start_before(shown, best[0]) if best else 0
    part = _part_from(shown, start)
    lead = "…\n" if start else ""
    if best:
        best = best[0] - start + len(lead), min(best[1] - start, len(part)) + len(lead)
    html = marked_hit(renderer.preformatted(lead + part), renderer.matcher, best)
    return Excerpt(html=html, cut=len(part) < len(shown))


def _part_from(shown: str, start: int) -> str:
    return "\n".join(shown[start : start + EXCERPT_CHARACTERS].split("\n")[:EXCERPT_LINES])


def _best_outside(keys: list[str], matcher: Matcher, shown: str) -> Span | None:
    if keys:
        names = "|".join([*map(re.escape, keys), r' *"\w+"'])
        values = re.sub(f"(?m)^(?:{names}): ", lambda key: "\0" * len(key[0]), shown)
        if matcher.fit_of(values) == matcher.fit_of(shown):
            return matcher.best_span(values)
    return matcher.best_span(shown)


def _start_before(shown: str, match: int) -> int:
    """At the start of a line, unless the match's own is too long."""
    earliest = max(match - _CHARACTERS_BEFORE, 0)
    lines = shown[earliest:match].split("\n")
    if earliest and len(lines) > 1:
        del lines[0]
    return match - len("\n".join(lines[-_LINES_BEFORE - 1 :]))
