import pytest

from session_outline.model.matcher import Matcher


@pytest.mark.parametrize(
    ("query", "text", "place"),
    [
        ("a total", "a cart's Total", 9),
        ("b c rounding", "a c b", 2),
        ("total", "Größe ß total", 8),
        ("sse", "Größe", 3),
        ("total", "none", 0),
        ("", "none", 0),
    ],
)
def test_a_text_is_shown_from_its_longest_term_or_else_from_any(query, text, place):
    assert Matcher(query).place_in(text) == place
