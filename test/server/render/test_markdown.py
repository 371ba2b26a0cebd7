"""Hardened markdown, and each of its first two defences alone."""

import pytest

from hostile import HOSTILE, assert_inert
from session_outline.model.session import Turn
from session_outline.render import html, markdown
from session_outline.render.sanitise import sanitise
from session_outline.render.text import TextRenderer


def shown(text, **more):
    renderer = TextRenderer(**more)
    return renderer.marked(renderer.markdown(text))


@pytest.mark.parametrize("text", HOSTILE)
@pytest.mark.parametrize("with_bleach", [True, False])
def test_nothing_active_gets_through(text, with_bleach, monkeypatch):
    html._hardened.cache_clear()
    if not with_bleach:
        monkeypatch.setattr(html, "sanitise", str)
    assert_inert(shown(text, query="a b", is_file=lambda _: True))
    html._hardened.cache_clear()


def test_the_allow_list_holds_alone():
    assert_inert(
        sanitise('<img src=x><a href="command:x" onclick="y" style="z">a</a><input type=image><svg/><a href=/x>')
    )


def test_raw_html_shows_as_text():
    assert shown("<b>naïve</b> & co") == "<p>&lt;b&gt;naïve&lt;/b&gt; &amp; co</p>\n"


def test_tables_task_lists_links_and_colours():
    assert '<td class="align-right">1</td>' in shown("| a |\n|--:|\n| 1 |")
    assert 'type="checkbox" checked' in shown("- [x] done")
    assert (
        shown("(See https://example.com/a.)")
        == '<p>(See <a href="https://example.com/a">https://example.com/a</a>.)</p>\n'
    )
    assert '<span class="code-keyword">return</span> <span class="code-string">"&lt;"</span>' in shown(
        '```py\nreturn "<"\n```'
    )


def test_an_address_without_a_dot_is_a_link():
    assert '<a href="http://localhost:5173">' in shown("**http://localhost:5173**")


def test_a_match_is_marked_across_tags_and_never_inside_one():
    assert (
        shown("a **strong** b &amp;", query='"a str" amp')
        == "<p><mark>a </mark><strong><mark>str</mark>ong</strong> b &amp;</p>\n"
    )


@pytest.mark.parametrize(
    "text",
    [
        "![" * 32_000 + "end",
        ("|a" * 200 + "|\n" + "|-" * 200 + "|\n" + "|\n" * 300 + "\n") * 10 + "end",
        "> " * 30 + "end",
        "x" * (markdown.MAX_CHARACTERS + 1) + "end",
        "*a* " * 20_000 + "end",
    ],
    ids=["brackets", "sparse tables", "nesting", "length", "emphasis"],
)
def test_past_a_budget_text_is_plain_and_whole(text):
    markup = shown(text)
    assert "Shown as plain text, because" in markup
    assert markup.endswith(text.replace(">", "&gt;") + "</div>")


def test_a_long_paste_is_a_part_of_its_own():
    paste = "\n".join(f"line {number}" for number in range(20))
    parts = TextRenderer().prompt(Turn(f"See {paste} ok", "prompt", "k", None, 0, pastes=((4, 4 + len(paste)),)))
    assert [lines for _, lines in parts] == [0, 20, 0]


def test_a_line_has_no_control_or_override_but_keeps_joiners():
    assert TextRenderer().line("a\x1b]0;title\x07\x1b[31m\x00b\u202e\u2066\r\n👩‍💻 می‌خواهم\x9b") == "ab 👩‍💻 می‌خواهم"
