"""Marking a query's matches in HTML."""

import re
from html import escape, unescape

from ..model.matcher import Matcher

_TAG = re.compile(r"""(<(?>(?:[^>"']|"[^"]*"|'[^']*')*)>)""")


def marked(html: str, matcher: Matcher, current: int | None = None) -> str:
    """A match may run across tags. The one with the number `current`, or else the last, gets that class."""
    if not matcher:
        return html
    pieces = _TAG.split(html)
    texts = [unescape(piece) for piece in pieces[::2]]
    spans = matcher.spans("".join(texts))
    if current is not None:
        current = min(current, len(spans) - 1)
    number = end = 0
    for index, text in enumerate(texts):
        base, at, end = end, 0, end + len(text)
        out = []
        while number < len(spans) and spans[number][0] < end:
            start, stop = max(spans[number][0] - base, 0), min(spans[number][1], end) - base
            if text[start:stop].strip():
                tag = '<mark class="current">' if number == current else "<mark>"
                out += [escape(text[at:start], False), tag, escape(text[start:stop], False), "</mark>"]
                at = stop
            if spans[number][1] > end:
                break
            number += 1
        if out:
            pieces[2 * index] = "".join(out) + escape(text[at:], False)
    return "".join(pieces)
