"""Markdown in which a text stays text, but for its code spans and lists."""

import re

from ..markdown import code_span, opening_no_block
from .condensing import CODE_SPAN, LIST_MARK

_CODE_SPAN = re.compile(CODE_SPAN)
# It escapes less than a document does, as a brief is mostly read as it is written.
_ACTIVE = re.compile(
    r"""
    [`*~$] | \\(?![^\W_]) | (?<![^\W_])_ | _(?![^\W_])
    | <(?!\s) | &(?=\#?\w+;)  # HTML
    | (?<=\])\(               # A link or an image
    """,
    re.VERBOSE,
)
_OPENS_BLOCK = re.compile(r"[-+=#>|:]|\d{1,9}[.)](?!\S)|\[(?!(?:masked|…)\](?!:))")


def inline(text: str) -> str:
    """One line. It must not be the start of a line."""
    line, parts, at = " ".join(text.split()), [], 0
    for span in _CODE_SPAN.finditer(line):
        parts += [_escaped(line[at : span.start()]), code_span(span["code"])]
        at = span.end()
    return "".join([*parts, _escaped(line[at:])])


def _escaped(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", text)


def standalone(text: str) -> str:
    """As `inline`, for the start of a line or of a list's item."""
    return opening_no_block(inline(text), _OPENS_BLOCK)


def quoted(text: str) -> list[str]:
    """A block quote that keeps the text's lines, and its lists to a depth of two."""
    lines: list[str] = []
    outer_mark = ""
    for line in filter(str.strip, text.split("\n")):
        words = line.strip()
        found = LIST_MARK.match(words)
        mark = f"{found[0].strip()} " if found else ""
        if lines and bool(mark) != bool(outer_mark):
            lines.append(">")
        elif lines and not mark:
            lines[-1] += "  "  # Or else the next line is joined to it.
        indent = " " * len(outer_mark) if mark and line.startswith("  ") else ""
        lines.append(f"> {indent}{mark}{standalone(words[found.end() if found else 0 :])}")
        if not indent:
            outer_mark = mark
    return lines
