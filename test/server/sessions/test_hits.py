"""The best hit of a query in one turn."""

import pytest

from session_outline.model.jobs import finish
from session_outline.model.matcher import Matcher
from session_outline.model.places import Place, Text, Voice
from session_outline.model.session import Segment, Turn
from session_outline.model.work import Exchange
from session_outline.sessions.hits import BEST, Rank, best_among, best_in_turn


def turn_of(prompt, *said):
    return Turn(prompt, "prompt", "key", None, 0, segments=[Segment("text", text, 0) for text in said])


def best(query, prompt="", answer="", output=""):
    texts = [
        Text(prompt, Place("prompt"), Voice.TYPED),
        Text(answer, Place("segment"), Voice.AGENT),
        Text(output, Place("output"), Voice.TOOL),
    ]
    return finish(best_among(Matcher(query), texts))


def test_phrases_come_first_then_whole_words_and_then_what_was_typed():
    best_first = [
        {"prompt": "Do a code review"},
        {"prompt": "Review the code", "answer": "Code\nreview done"},
        {"output": "code review"},
        {"prompt": "barcode reviewer"},
        {"prompt": "Review the code"},
        {"prompt": "The code", "answer": "A review"},
        {"prompt": "The code", "output": "review"},
        {"prompt": "Preview the code"},
        {"answer": "Preview the code"},
    ]
    ranks = [best("code review", **texts).rank for texts in best_first]
    assert ranks == sorted(set(ranks))


def test_every_word_must_be_in_the_turn():
    assert best("code review", "code", "code", "code") is None


@pytest.mark.parametrize(
    ("query", "texts"),
    [
        ("src/pay.ts:12:5", {"output": "\x1b[96msrc/pay.ts\x1b[0m:\x1b[93m12\x1b[0m:\x1b[93m5\x1b[0m - error"}),
        ("not found", {"output": "not\x1b(B\x1b[m found"}),
        ('"use banker\'s rounding"', {"answer": "Use **banker's** rounding"}),
        ("call total() once", {"answer": "Call `total()` [once](https://example.com)"}),
        ("call total() once", {"prompt": "Call `total()` once"}),
        ("first step second step", {"answer": "- first step\n- second step"}),
        ("Use **banker's** rounding", {"answer": "Use **banker's** rounding"}),
        ("example.com/notes", {"answer": "See [this](https://example.com/notes)"}),
        ('module "cart" is missing', {"output": 'Error: module "cart" is missing'}),
    ],
)
def test_a_phrase_is_found_as_it_reads_on_screen_and_as_it_was_written(query, texts):
    assert best(query, **texts).rank[:2] == (False, False)


def test_the_text_with_the_phrase_is_shown_and_of_equals_the_last():
    turn = turn_of("review code", "code review", "a code review", "code and review")
    assert best_in_turn(Matcher("code review"), turn).text.place == Place("segment", 1)


def test_what_was_typed_to_a_subagent_counts_as_typed():
    assert best_in_turn(Matcher("tax"), turn_of("Go"), [Exchange("Fixer", "Add tax", "Done")]).rank == BEST


def test_prompts_can_be_searched_alone():
    assert best_in_turn(Matcher("tax"), turn_of("Go", "tax"), last=Voice.TYPED) is None


@pytest.mark.parametrize(("prompt", "is_found"), [("Add tax", True), ("Go", False)])
def test_only_a_better_match_beats_a_rank(prompt, is_found):
    in_an_answer = Rank(is_scattered=False, is_partial=False, voice=Voice.AGENT)
    assert bool(best_in_turn(Matcher("tax"), turn_of(prompt, "tax"), to_beat=in_an_answer)) == is_found
