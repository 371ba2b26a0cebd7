"""What a document says of a turn, from values of the model."""

import html
import re

import pytest
from markdown_it import MarkdownIt

from hostile import HOSTILE
from session_outline.export.document import Export, Options
from session_outline.export.html import HtmlDocument
from session_outline.export.markdown import MarkdownDocument
from session_outline.export.tool_text import MAX_OUTPUT
from session_outline.model.session import UNREADABLE_PROMPT, Compaction, Outline, Segment, Turn
from session_outline.model.work import Call, Exchange, Image, Question, Todo, Work
from session_outline.render.html import MAX_PLAIN
from transcript import PNG

KEY = "ghp_" + "a1B2" * 9
PASSWORD = "Tr0ub4dor-horse9"
pytestmark = pytest.mark.parametrize("kind", ["md", "html"])


def work_of(*calls, prompt="Go", answer="Done", segments=None, key="one", **more):
    segments = [Segment("text", answer, 99)] if segments is None else segments
    return Work(Turn(prompt, "prompt", key, None, 0, segments=segments), list(calls), **more)


def page(kind, *works, compactions=(), **options):
    """As HTML. Markdown goes through a viewer that allows everything."""
    outline = Outline([work.turn for work in works], list(compactions), title="Title")
    export = Export(outline, works.__getitem__, "Agent", Options(kind, **options))
    if kind == "html":
        return "".join(HtmlDocument(export).write()).partition("<main>")[2]
    viewer = MarkdownIt("commonmark")
    viewer.validateLink = lambda _: True
    return viewer.render("".join(MarkdownDocument(export).write()))


def words(kind, *works, **options):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page(kind, *works, **options))).split())


def with_text_everywhere(text):
    subagent = work_of(Call("Bash", "rm", {}, 1, "refused", feedback=text))
    return work_of(
        Call("Plan", "", {}, 1, "refused", plan=text, feedback=text),
        Call("Ask", "", {}, 2, "ok", questions=[Question(text, text)]),
        Call("Todo", "", {}, 3, "ok", todos=[Todo(text, "done")]),
        Call("Agent", text, {}, 4, "failed", output=text, subagent=subagent, subagent_trouble=text),
        exchanges=[Exchange(text, text, text)],
        segments=[Segment("text", "First", 5, closing=True), Segment("nudge", text, 6), Segment("text", "Last", 7)],
    )


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (Call("Plan", "", {}, 1, "ok", plan="Add a field"), "Plan (approved) Add a field"),
        (
            Call("Plan", "", {}, 1, "refused", plan="Drop it", feedback="Keep it"),
            "Plan (not approved) Drop it Permission refused: Plan The user said Keep it",
        ),
        (
            Call("Ask", "", {}, 1, "ok", questions=[Question("Which?", "Yen")]),
            "Question Which? The user answered Yen",
        ),
        (Call("Ask", "", {}, 1, "pending", questions=[Question("Which?", None)]), "Question Which? Not answered."),
        (Call("Bash", "rm x", {}, 1, "refused"), "Permission refused: Bash rm x"),
        (
            Call("Todo", "", {}, 1, "ok", todos=[Todo("Model", "done"), Todo("Tests", "active")]),
            "To-do list (1 of 2 done) ☑ Model ◐ Tests",
        ),
        (
            Call("Agent", "Audit", {}, 1, "failed", output="Out of tokens", subagent=work_of()),
            "Subagent failed: Audit Out of tokens",
        ),
        (
            Call("Agent", "Audit", {}, 1, "ok", subagent=work_of(segments=[Segment("error", "Overloaded", 1)])),
            "Subagent failed: Audit Overloaded",
        ),
        (
            Call("Agent", "Audit", {}, 1, "ok", subagent_trouble="its file is gone"),
            "The subagent “Audit” cannot be shown: its file is gone.",
        ),
        (
            Call("Agent", "Audit", {}, 1, "ok", subagent=work_of(Call("Bash", "rm", {}, 1, "refused", feedback="No"))),
            "Permission refused: Bash rm The user said No",
        ),
    ],
)
def test_what_an_open_row_shows_is_there_by_default(kind, call, expected):
    assert words(kind, work_of(call)).endswith(f"Go {expected} Done")


def test_words_typed_to_a_subagent_come_with_the_reply(kind):
    exchanges = [Exchange("tester", "Also the cart", "It passes"), Exchange("tester", "Thanks", None)]
    first = "The user said to “tester” Also the cart “tester” replied It passes"
    second = "The user said to “tester” Thanks No reply."
    assert words(kind, work_of(exchanges=exchanges)).endswith(f"{first} {second} Done")


def test_every_answer_comes_with_what_drew_it(kind):
    segments = [
        Segment("text", "Looking", 1),
        Segment("text", "Green", 2, closing=True),
        Segment("nudge", "Check again", 3),
        Segment("text", "Red", 4),
    ]
    assert words(kind, work_of(segments=segments)).endswith("Go Green Notification: Check again Red")


def test_a_turn_with_no_prompt_says_why_and_is_not_called_a_prompt(kind):
    turn = Turn("", "unprompted", "one", None, 0, reason=UNREADABLE_PROMPT, segments=[Segment("text", "Done", 1)])
    shown = words(kind, Work(turn))
    assert shown.endswith(f"{UNREADABLE_PROMPT} Done")
    assert "Prompt 1" not in shown


def test_each_compaction_is_in_its_place_with_its_summary(kind):
    works = work_of(answer="First"), work_of(answer="Second", key="two")
    compactions = [Compaction(0, "Early"), Compaction(1, "Middle"), Compaction(2, "Late")]
    shown = words(kind, *works, compactions=compactions)
    assert re.findall("Early|First|Middle|Second|Late", shown) == ["Early", "First", "Middle", "Second", "Late"]


def test_typed_words_are_never_cut(kind):
    long = "word " * MAX_OUTPUT + "end"
    calls = [
        Call("Bash", "rm", {}, 1, "refused", feedback=long),
        Call("Ask", "", {}, 2, "ok", questions=[Question("Why?", long)]),
    ]
    assert words(kind, work_of(*calls, prompt=long, exchanges=[Exchange("a", long, None)])).count(long) == 4


def test_a_prompt_too_long_for_the_view_keeps_its_end(kind):
    assert "the very end" in page(kind, work_of(prompt="word " * (MAX_PLAIN // 5) + "the very end"))


def test_every_text_is_masked(kind):
    assert KEY not in words(kind, with_text_everywhere(f"Use {KEY}"), steps=True)


@pytest.mark.parametrize("hostile", [*HOSTILE, "```\nnever closed", "a\n===\n# b\n1. c"])
def test_every_text_stays_text(kind, hostile):
    markup = page(kind, with_text_everywhere(hostile), steps=True)
    assert re.findall(r"<(?:script|img|iframe|b|i|link)\b", markup) == []
    assert len(re.findall("<h[12]", markup)) == 2
    assert "<p>Last</p>" in markup


def test_an_image_is_left_out_with_a_note_unless_asked_for(kind):
    work = work_of(images=[Image(PNG)])
    assert PNG not in page(kind, work, reveal=True)
    assert "An image was left out here" in words(kind, work)
    assert PNG in page(kind, work, images=True)


def test_with_steps_a_question_is_not_json(kind):
    given = {"questions": [{"question": "Which?", "options": [{"label": "Euro"}, {"label": "Yen"}]}]}
    call = Call("Ask", "", given, 1, "ok", output='{"answers": ["Yen"]}', questions=[Question("Which?", "Yen")])
    shown = words(kind, work_of(call), steps=True)
    assert "question: Which? options: - label: Euro - label: Yen The user answered Yen" in shown
    assert "{" not in shown


def test_a_long_output_keeps_both_ends_and_counts_the_rest(kind):
    output = "\n".join(f"line {number:05}" for number in range(10_000))
    shown = words(kind, work_of(Call("Bash", "make", {}, 1, "ok", output=output)), steps=True)
    kept = re.findall(r"line (\d{5})", shown)
    left_out = int(re.search(r"([\d,]+) characters left out", shown)[1].replace(",", ""))
    assert kept[0] == "00000"
    assert kept[-1] == "09999"
    assert left_out == (10_000 - len(kept)) * len("line 00000\n") + 1


@pytest.mark.parametrize(
    ("answer", "headings"),
    [
        ("# A\n\n## B\n\n###### C", [("3", "A"), ("4", "B"), ("6", "C")]),
        ("## A\n\n### B", [("3", "A"), ("4", "B")]),
        ("#### A", [("4", "A")]),
        ("A\n===\n\nIn C #\n---", [("3", "A"), ("4", "In C #")]),
        ("> A\n> ===\n\n- ## B\n\n1. C\n   ---", [("3", "A"), ("4", "B"), ("4", "C")]),
        ("# A <b>\n\n```sh\n# comment\n```", [("3", "A &lt;b&gt;")]),
    ],
)
def test_headings_rank_below_that_of_the_prompt(kind, answer, headings):
    _title, _prompt, *found = re.findall(r"<h(\d)[^>]*>(.*?)</h", page(kind, work_of(answer=answer)))
    assert found == headings


def test_a_commands_output_is_not_taken_for_more_of_the_prompt(kind):
    assert words(kind, work_of(prompt="/model", segments=[Segment("output", "Set", 1)])).endswith("/model Output: Set")


def test_underscores_in_a_note_are_no_emphasis(kind):
    assert "Bash rm a_b_c __init__ _x_" in page(kind, work_of(Call("Bash", "rm a_b_c __init__ _x_", {}, 1, "refused")))


@pytest.mark.parametrize("told", [0, 1], ids=["earlier", "later"])
def test_a_value_masked_in_one_place_is_masked_in_all(kind, told):
    works = [with_text_everywhere(f"Try {PASSWORD}")]
    works.insert(told, work_of(prompt=f"DB_PASSWORD={PASSWORD}", key="two"))
    assert "Tr0ub" not in page(kind, *works, compactions=[Compaction(0, PASSWORD)], steps=True)


@pytest.mark.parametrize(
    "prompt", [f"{'a ' * 35}{PASSWORD}", f"```python\n{PASSWORD}\n```"], ids=["cut in the heading", "coloured"]
)
def test_no_part_of_a_repeated_value_is_left(kind, prompt):
    works = work_of(prompt=prompt), work_of(answer=f"DB_PASSWORD={PASSWORD}", key="two")
    assert "Tr0ub" not in page(kind, *works)


def test_a_password_that_is_a_word_stays_where_it_is_a_word(kind):
    work = work_of(prompt="DB_PASSWORD=postgres", answer="Restart postgres")
    assert words(kind, work).endswith("DB_PASSWORD=[masked] Restart postgres")


def test_revealing_shows_repeats_too(kind):
    assert words(kind, work_of(prompt=f"DB_PASSWORD={PASSWORD}", answer=PASSWORD), reveal=True).count(PASSWORD) == 2


@pytest.mark.parametrize("prompt", ["Fix it", "Fix `a` <b>\n", f"Fix {KEY}"])
def test_a_short_prompt_is_printed_once(kind, prompt):
    assert words(kind, work_of(prompt=prompt)).count("Fix") == 1


@pytest.mark.parametrize("prompt", ["Fix\nit", "Fix  it", "Fix " + "it " * 40 + "all"])
def test_a_prompt_that_its_heading_changes_is_printed_as_typed(kind, prompt):
    assert prompt in page(kind, work_of(prompt=prompt)).partition("</h2>")[2].replace("<br>", "")


@pytest.mark.parametrize("target", ["a && b <<EOF", "`a`", "a `` <b> ` c", "a\\", "**a** [b](c)", "`" * 90 + "<b>"])
def test_a_steps_title_has_its_target_as_it_is(kind, target):
    assert f"Bash {target} (" in words(kind, work_of(Call("Bash", target, {}, 1, "ok")), steps=True)


def test_a_long_turn_comes_in_small_pieces_also_inside_a_subagent(kind):
    calls = [Call("Bash", "make", {}, at, "ok", output="built\n" * 100) for at in range(200)]
    work = work_of(*calls, Call("Agent", "Build", {}, 200, "ok", subagent=work_of(*calls)))
    export = Export(Outline([work.turn]), lambda _: work, "Agent", Options(kind, steps=True))
    pieces = list((HtmlDocument if kind == "html" else MarkdownDocument)(export).write())
    assert "".join(pieces).count("built") == 40_000
    assert max(map(len, pieces)) < 10_000
