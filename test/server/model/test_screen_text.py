"""The text that a filter matches is what the rendered page shows."""

import re
from html import unescape

import pytest

from session_outline.model.screen_text import answer_on_screen
from session_outline.render.text import TextRenderer


@pytest.mark.parametrize(
    "markdown",
    [
        "It **sums the prices** of a `cart`.",
        "See [the *old* notes](https://example.com/notes) first.",
        "Keep snake_case_names, and 2 * 3 * 4.",
        r"An escaped \*star\* &amp; an entity.",
        "In code, `**stars**` and `__init__` stay.",
        "## A heading",
        "Run it:\n```sh\nls *.py **/*.js\n```\nThen stop.",
        "A *# sign* in a slant.",
        "It was ~~wrong~~ _right_.",
    ],
)
def test_an_answer_reads_as_its_rendered_page(markdown):
    rendered = unescape(re.sub(r"<[^>]+>", "", TextRenderer().markdown(markdown)))
    assert answer_on_screen(markdown) == rendered.strip()
