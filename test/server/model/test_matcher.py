import pytest

from session_outline.model.matcher import Matcher, fold


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("a total", "a cart's Total", "a cart's [Total]"),
        ("b c rounding", "a c b", "a c [b]"),
        ("total", "Größe ß total", "Größe ß [total]"),
        ("sse", "Größe", "Grö[ße]"),
        ("review", "a preview, a review", "a preview, a [review]"),
        ("code review", "review the code, then code\n  review", "review the code, then [code\n  review]"),
        ('no module "cart"', 'cart: no module "cart"', 'cart: [no module "cart]"'),
        ("rounding cent", f"rounding{'.' * 99} a cent of rounding", f"rounding{'.' * 99} a cent of [rounding]"),
    ],
)
def test_the_best_match_is_the_phrase_or_else_the_longest_term_among_most_others(query, text, marked):
    start, end = Matcher(query).best_span(text)
    assert f"{text[:start]}[{text[start:end]}]{text[end:]}" == marked


@pytest.mark.parametrize("query", ["total", ""])
def test_a_text_with_no_term_has_no_best_match(query):
    assert Matcher(query).best_span("none") is None


@pytest.mark.parametrize("space", ["\n", "\r\n", "\t", "\xa0", "\n    "])
def test_a_quoted_phrase_runs_across_any_space(space):
    assert Matcher('"off by"').holds_all(fold(f"off{space}by"))
