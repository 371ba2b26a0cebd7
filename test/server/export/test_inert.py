"""The quick test for Markdown that needs no escaping."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from session_outline.export.inert import is_inert, is_plainly_inert

LINES = [
    *("```", "```", "```", "```py", "```a|b", "``` ", "````", " ```", "    ```", "> ```", "- ```", "~~~", "a ```"),
    *("", "text", "- item", "> quote", "    code", "a|b", "-|-", "`", "[a", "b]", "<b>", "![a](b)", "[a]: b", "(c)"),
]


@settings(max_examples=3000)
@given(st.lists(st.sampled_from(LINES), max_size=7).map("\n".join))
def test_it_passes_only_what_the_parser_passes(text):
    assert not is_plainly_inert(text) or is_inert(text)


@pytest.mark.parametrize("text", ["It is **done**, in `a[0]`.\n\n- One\n  - Two", "Run:\n```html\n<img src=x>\n```"])
def test_a_usual_answer_passes(text):
    assert is_plainly_inert(text)
