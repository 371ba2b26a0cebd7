"""Marking a query's matches in HTML."""

import re
from html import escape, unescape

from ..model.matcher import Matcher, Span, merged

CURRENT = '<mark class="current">'
_TAG = re.compile(r"""(<(?>(?:[^>"']|"[^"]*"|'[^']*')*)>)""")


def marked(html: str, matcher: Matcher, current: int | None = None) -> str:
    """Every match. The one with the number `current`, or else the last, gets that class."""
    if not matcher:
        return html
    spans = matcher.spans(_text_of(html))
    return _with_marks(html, spans, None if current is None else min(current, len(spans) - 1))


def marked_hit(html: str, matcher: Matcher, best: Span | None = None) -> str:
    """The matches that make a text a hit, with the best one as current, unless `best` says which that is.

    A match that does not show, being masked or in a link's address, gets an empty mark at the text's start.
    """
    text = _text_of(html)
    if best is None:
        matcher = max(matcher, matcher.as_rendered(), key=lambda each: each.fit_of(text))
        best = matcher.best_span(text)
    if best is None:
        return f"{CURRENT}</mark>{html}"
    spans = merged(sorted([*matcher.best_spans(text), best]))
    return _with_marks(html, spans, next(number for number, (_, end) in enumerate(spans) if end > best[0]))


def _text_of(html: str) -> str:
    return "".join(map(unescape, _TAG.split(html)[::2]))


def _with_marks(html: str, spans: list[Span], current: int | None) -> str:
    """A match may run across tags."""
    pieces = _TAG.split(html)
    texts = [unescape(piece) for piece in pieces[::2]]
    number = end = 0
    for index, text in enumerate(texts):
        base, at, end = end, 0, end + len(text)
        out = []
        while number < len(spans) and spans[number][0] < end:
            start, stop = max(spans[number][0] - base, 0), min(spans[number][1], end) - base
            if text[start:stop].strip():
                tag = CURRENT if number == current else "<mark>"
                out += [escape(text[at:start], False), tag, escape(text[start:stop], False), "</mark>"]
                at = stop
            if spans[number][1] > end:
                break
            number += 1
        if out:
            pieces[2 * index] = "".join(out) + escape(text[at:], False)
    return "".join(pieces)
