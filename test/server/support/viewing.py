"""Markdown as a lenient viewer takes it."""

from markdown_it import MarkdownIt

VIEWER = MarkdownIt("commonmark", {"inline_definitions": True}).enable(["table", "strikethrough"])
_ACTIVE = ("html_block", "html_inline", "image", "link_open", "definition", "fence", "code_block", "table_open", "hr")


def active_parts(markdown):
    """The kinds of all that is more than headings, lists, quotes, emphasis and spans of code."""
    blocks = VIEWER.parse(markdown)
    tokens = [*blocks, *(child for block in blocks for child in block.children or ())]
    return [token.type for token in tokens if token.type in _ACTIVE]
