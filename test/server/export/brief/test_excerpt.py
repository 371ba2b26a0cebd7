"""Choosing the sentences of an answer or a plan that fit."""

from hypothesis import given
from hypothesis import strategies as st

from session_outline.export.brief.condensing import CUT, ENDING, sentences, without_layout
from session_outline.export.brief.excerpt import Excerpts

SECTIONS = ("Context", "Approach", "Checks", "Links")


def excerpt(markdown, limit, keeps_ending=True):
    return Excerpts(without_layout(markdown), keeps_ending).within(limit)


def document(sizes):
    return "\n".join(
        f"## {name}\n"
        + "".join(f"- {name} has a point {number} to make. {name} says more.\n" for number in range(size))
        for name, size in zip(SECTIONS, sizes, strict=True)
    )


def test_each_section_of_a_plan_keeps_its_start():
    text = excerpt(document([30, 30, 30, 30]), 500, keeps_ending=False)
    assert [name for name in SECTIONS if f"{name}:\n- {name} has a point 0 to make." in text] == list(SECTIONS)


@given(st.lists(st.integers(1, 9), min_size=4, max_size=4), st.integers(50, 1500))
def test_only_whole_sentences_are_kept_and_each_under_its_own_heading(sizes, limit):
    heading = None
    for line in excerpt(document(sizes), limit).split("\n"):
        if line.endswith(":"):
            heading = line.removesuffix(":")
        else:
            assert line.startswith(f"- {heading} has a point")
            assert line.removesuffix(f" {CUT}").endswith(".")


def test_closing_words_are_set_apart_from_the_section_that_was_cut():
    text = excerpt("It works.\n" + document([9, 9, 9, 9]) + "\nShall I commit?", 300)
    assert text.endswith(f"{CUT}\n{ENDING} Shall I commit?")


def test_words_that_introduce_something_do_not_stand_without_it():
    assert excerpt("It works. The changes:\n- " + "word " * 90, 100) == f"It works. {CUT}"


def test_a_list_of_benefits_goes_first():
    text = excerpt("Done.\n## Key benefits\n- It is clean\n- It is modern\n## Tests\n- One fails\n- Two pass", 60)
    assert text == f"Done. {CUT}\nTests:\n- One fails\n- Two pass"


def test_no_sentence_ends_inside_code_or_an_abbreviation():
    assert sentences("Run `go test ./... -v`, e.g. now. Then stop.") == [
        "Run `go test ./... -v`, e.g. now.",
        "Then stop.",
    ]
