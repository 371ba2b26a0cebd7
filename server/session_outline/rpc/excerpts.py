"""As much of a tool's input or output as the page shows."""

from ..render.text import TextRenderer
from .protocol import Excerpt

EXCERPT_LINES = 40
EXCERPT_CHARACTERS = 4000
_MASKED_AHEAD = 20_000
"""Text past an excerpt's end that is masked with it, so that a key on the edge is still recognised."""
_BEFORE_MATCH = 200
"""Characters of its line that an excerpt shows before a match."""


def excerpt(text: str, renderer: TextRenderer, is_searched: bool) -> Excerpt:
    """The start of a long text, or the part around its first match."""
    masked_size = EXCERPT_CHARACTERS + _MASKED_AHEAD
    shown = renderer.text(text if is_searched else text[:masked_size])
    start = _start_near_match(shown, renderer) if is_searched else 0
    part = "\n".join(shown[start : start + EXCERPT_CHARACTERS].split("\n")[:EXCERPT_LINES])
    html = renderer.preformatted(part) if is_searched else TextRenderer().preformatted(part)
    return Excerpt(html=html if part.strip() else "", cut=len(part) < len(shown) or len(text) > masked_size)


def _start_near_match(shown: str, renderer: TextRenderer) -> int:
    spans = renderer.matcher.spans(shown)
    if not spans:
        return 0
    match_at, _ = spans[0]
    start = max(shown.rfind("\n", 0, match_at) + 1, match_at - _BEFORE_MATCH)
    is_near_the_top = start <= EXCERPT_CHARACTERS // 2 and shown.count("\n", 0, start) <= EXCERPT_LINES // 2
    return 0 if is_near_the_top else start
