"""Text as Markdown shows it, where that joins what the rules would see apart: `ghp\\_…`, `&#95;`, `AKIA**…**`.

This follows no parser, since exports are read by many. It takes out whatever one of them might.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from html import unescape

from .cues import Span, compiled, matches

_INVISIBLE = "\xad\u200b-\u200f\u2060-\u2064\ufeff"
_BEFORE_JOINT = r"(?:(?<=[\w;)\]][*`~])|(?<=\w[.+/=:@-][*`~]))"
_AFTER_JOINT = r"(?=[\w&\\\[]|[.+/=:@-][\w*`~])"
# One class of first characters lets the search skip all others at speed.
_MARKUP = rf"""(?x)[\\&*`~\[{_INVISIBLE}](?:
    (?<=\\)(?P<escaped>[!-/:-@\[-`{{-~])
  | (?<=&)(?P<entity>\#?\w{{1,32}}+;)
  | (?<=\[)(?P<label>[^\[\]\s]{{1,300}}+)\](?:\([^()\n]{{0,600}}+\)|\[[\w -]{{0,40}}+\]%s)
  | (?<=\w`)`?\ (?P<padded>[^`\s]{{4,300}}+)\ `{{1,2}}
  | (?<=`)\ (?P<padded_start>[^`\s]{{4,300}}+)\ `{{1,2}}(?=\w)
  | {_BEFORE_JOINT}[*`~]{{0,7}}+{_AFTER_JOINT}
  | (?<=[{_INVISIBLE}])
)"""
_DEFINED_LABEL = "|(?<!\\s)"
_UNDERSCORE_EMPHASIS = r"(?<=[*`~])_{1,2}(?=[0-9A-Za-z])|(?<=[0-9A-Za-z])_{1,2}(?=[*`~])"


class Shown:
    """A text without its markup, and the way back."""

    def __init__(self, source: str, markup: list[re.Match[str]], pattern: str) -> None:
        self._starts = [0]
        """Where each piece starts in the shown text. Plain text and replaced markup come by turns."""
        self._source_starts = [0]
        pieces = []
        for match in markup:
            plain = source[self._source_starts[-1] : match.start()]
            replacement = _replacement(match, pattern)
            pieces += [plain, replacement]
            self._starts += [self._starts[-1] + len(plain), self._starts[-1] + len(plain) + len(replacement)]
            self._source_starts += match.span()
        self.text = "".join(pieces) + source[self._source_starts[-1] :]

    def source_span(self, span: Span) -> Span:
        """Markup that a span touches is inside it as a whole."""
        start, end = span
        first, last = bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1) - 1
        start = self._source_starts[first] + (0 if first % 2 else start - self._starts[first])
        end = self._source_starts[last + 1] if last % 2 else self._source_starts[last] + end - self._starts[last]
        return start, end


def shown_forms(text: str) -> Iterator[Shown]:
    """None if there is no such markup, and two if an underscore beside it may be a letter or emphasis."""
    pattern = _MARKUP % (_DEFINED_LABEL if "]:" in text and _has_definition(text) else "")
    if markup := list(matches(pattern, text)):
        yield Shown(text, markup, pattern)
        if any(text[match.start() - 1] == "_" or text.startswith("_", match.end()) for match in markup):
            emphasised = compiled(_UNDERSCORE_EMPHASIS).sub(lambda match: "*" * len(match[0]), text)
            if emphasised != text:
                yield Shown(emphasised, list(matches(pattern, emphasised)), pattern)


def _has_definition(text: str) -> bool:
    return any(matches(r"\[(?<![^\n]\[)[^\[\]\n]{1,300}+\]:", text))


def _replacement(match: re.Match[str], pattern: str) -> str:
    if match.lastgroup is None:
        return ""
    if match.lastgroup == "entity":
        return compiled(f"[\x00-\x08\x0b-\x1f\x7f-\x9f{_INVISIBLE}]").sub("", unescape(match[0]))
    if match.lastgroup == "label":
        return compiled(pattern).sub(lambda inner: _replacement(inner, pattern), match["label"]).strip("*`~")
    return match[match.lastgroup]
