"""Condensing a text, and keeping it text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from session_outline.export.brief.condensing import cut, run_together, without_filler, without_layout
from session_outline.export.brief.prose import quoted, standalone
from viewing import VIEWER, active_parts

MARKS = [*"\\*_~<>[]()!#-+=|:&;$. a1\n", "<b>", "&amp;", "](x)", "[a]: b", "1. ", "---", "[masked]", "http://a.b"]


def texts(*more):
    return st.lists(st.sampled_from([*MARKS, *more]), max_size=14).map("".join)


@settings(max_examples=600)
@given(texts())
def test_a_line_reads_as_it_was_typed(text):
    tokens = [child for block in VIEWER.parse(f"- {standalone(text)}") for child in block.children or ()]
    assert "".join(token.content for token in tokens) == " ".join(text.split())


@settings(max_examples=600)
@given(texts("`", "``", "```", "\n  - ", "\n    "))
def test_a_quote_has_nothing_active(text):
    assert active_parts("\n".join(quoted(text))) == []


@pytest.mark.parametrize(
    ("markdown", "plain"),
    [
        ("## Done\n\nIt is **fixed** in `a_b**c**`.", "Done:\nIt is fixed in `a_b**c**`."),
        ("A line that was\nwrapped.\n- An item\n  that goes on", "A line that was wrapped.\n- An item that goes on"),
        ("| A | B |\n|---|---|\n| 1 | 2 |", "A | B\n1 | 2"),
        ("See [it](https://a.b/1) and [a.py](src/a.py)", "See it (https://a.b/1) and a.py"),
        ("Run src/**/*.py, 2*3*4", "Run src/**/*.py, 2*3*4"),
        ("```sh\nmake\n```\nThen\n```\na\nb\nc\nd\ne\n```", "`make`\nThen (5 lines of code)"),
        ("```\na\nb\nc\nd\ne\n```", "`a`\n`b`\n`c`\n`d`\n`e`"),
    ],
)
def test_layout_is_dropped(markdown, plain):
    assert "\n".join(line.text for line in without_layout(markdown)) == plain


def test_lines_that_run_together_stay_apart():
    assert run_together("Changes:\n- Tax\n- Cards\nDone.") == "Changes: Tax; Cards; Done."


def test_a_cut_is_at_the_end_of_a_sentence_if_one_is_near():
    assert cut("The total is right now. It rounds once, at the end.", 28) == "The total is right now. […]"


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Perfect! It rounds once. Here's what I changed:\n- Tax", "It rounds once.\n- Tax"),
        ("Tests fail! Here is the cause: a race.", "Tests fail! Here is the cause: a race."),
    ],
)
def test_only_filler_is_dropped(text, rest):
    assert without_filler(text) == rest
