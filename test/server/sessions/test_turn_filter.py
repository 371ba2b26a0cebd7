"""Queries that overlap share one folding of the session's text."""

from outlines import reader_of
from session_outline.model.jobs import finish
from session_outline.model.matcher import Matcher
from session_outline.sessions.turn_filter import TurnFilter
from session_outline.sources.reader import Exchanges
from transcript import Transcript


def queries(*words):
    outline = reader_of(Transcript().turn("cart", "a").turn("car", "b").turn("cat", "cart")).outline
    shared = TurnFilter()
    return [shared.apply(outline, Exchanges({}, {}), Matcher(word)) for word in words]


def test_a_query_that_overtakes_another_leaves_both_right():
    first, second = queries("cart", "cat")
    next(first)
    assert finish(second).counts == [0, 0, 1]
    assert finish(first).counts == [1, 0, 1]


def test_a_query_that_is_dropped_while_it_folds_does_no_harm():
    first, second = queries("cart", "car")
    next(first)
    first.close()
    assert finish(second).counts == [1, 1, 1]


def test_one_letter_is_counted_like_any_word():
    letter, absent = queries("A", "z")
    assert finish(letter).counts == [2, 1, 2]
    assert finish(absent).counts == [0, 0, 0]
