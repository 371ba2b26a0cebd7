"""Markdown that a transcript holds, made safe for any viewer with as few changes as will do."""

import re
from typing import TYPE_CHECKING

from ..model.lazy import lazy_module, lazy_pattern
from .headings import lowered_in_markdown

if TYPE_CHECKING:
    from ..render import markdown
else:
    markdown = lazy_module("..render.markdown", __package__)

_ACTIVE = lazy_pattern(
    r"""
    (?P<keep> \\. | (?P<ticks>`++) [^\n]{0,1000}? (?<!`)(?P=ticks)(?!`) )  # Escaped already, or a span of code
    | <                                                                    # HTML
    | !(?=\[)                                                              # An image
    | (?<=\]) \( (?!https?://)                                             # A link to anything but the web
    | (?<=\]) :                                                            # The definition of a link
    """,
    re.VERBOSE,
)
_SHORT = 20_000
_FEW_BRACKETS = 16
_MAY_BE_ACTIVE = ("<", "](", "]:", "```", "~~~")
_MAY_BE_DEEP = re.compile(r"^[-+*>\d.) \t]{13}", re.MULTILINE)
_LANGUAGE = re.compile(r"[\w+#.-]*+\n")


def made_inert(text: str) -> str | None:
    """None if escaping is not enough, or the text is too intricate to tell. `text` must be clean."""
    try:
        as_written = lowered_in_markdown(text)
        if is_plainly_inert(as_written) or is_inert(as_written):
            return as_written
        defused = lowered_in_markdown(_defused(text))
        return defused if is_inert(defused) else None
    except markdown.OverBudgetError:
        return None


def _defused(text: str) -> str:
    """Escape what would become HTML, an image or a link to anything but the web, outside code."""
    blocks = [token.map for token in markdown.parse(text) if token.type in ("fence", "code_block") and token.map]
    code = {number for start, end in blocks for number in range(start, end)}
    return "\n".join(
        line if number in code else _ACTIVE.sub(lambda match: match["keep"] or "\\" + match[0], line)
        for number, line in enumerate(text.split("\n"))
    )


def is_inert(text: str) -> bool:
    """Whether a lenient viewer would find nothing active in it, and no open fence to swallow what follows."""
    blocks = markdown.parse_leniently(text + "\n\n---")
    for token in (*blocks, *(child for block in blocks for child in block.children or ())):
        if token.type in ("html_block", "html_inline", "image", "definition"):  # A definition reaches other turns.
            return False
        if token.type == "link_open" and not markdown.WEB.match(str(token.attrs["href"])):
            return False
    return blocks[-1].type == "hr"


def is_plainly_inert(text: str) -> bool:
    """True only where `is_inert` is, for most answers, and at a hundredth of its cost.

    A fence at the very start of a line is one wherever it stands, unless HTML or another fence is open.
    """
    if len(text) > _SHORT:
        return False
    parts = f"\n{text}\n".split("\n```")
    prose, code = parts[::2], parts[1::2]
    is_closed = len(prose) > len(code) and all(after.startswith("\n") for after in prose[1:])
    if not is_closed or not all(_LANGUAGE.match(f"{block}\n") and "```" not in block for block in code):
        return False
    words = "".join(prose)
    if any(mark in words for mark in _MAY_BE_ACTIVE):
        return False
    return words.count("[") <= _FEW_BRACKETS and not _MAY_BE_DEEP.search(words)
