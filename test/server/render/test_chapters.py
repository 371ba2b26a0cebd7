"""A long turn's steps as chapters and runs."""

from hypothesis import given
from hypothesis import strategies as st

from session_outline.model.session import Segment
from session_outline.model.work import Call, Todo
from session_outline.render.chapters import Group, outline_of


def call(name, target="", outcome="ok", **more):
    return Call(name, target, {}, 0, outcome, **more)


def said(text):
    return Segment("text", text, 0)


def mixed(count):
    """Calls of which no two neighbours fold together."""
    return [call("Read" if index % 2 else "Bash", f"target {index}") for index in range(count)]


def labels(rows):
    return [row.title if isinstance(row, Group) else row.name for row in rows]


def longest_list(rows):
    return max([len(rows), *(longest_list(row.rows) for row in rows if isinstance(row, Group))])


def test_a_run_counts_each_file_once():
    steps = [call("Read", "a.py"), call("Read", "b.py"), call("Grep", "total"), call("Read", "a.py")]
    assert labels(outline_of(steps)) == ["Read 2 files, searched once"]


def test_a_failure_is_not_folded_away():
    steps = [call("Bash")] * 3 + [call("Bash", outcome="failed")] + [call("Bash")] * 4
    assert labels(outline_of(steps)) == ["Ran 3 commands", "Bash", "Ran 4 commands"]


def test_chapters_follow_the_active_to_do_item():
    def start(item):
        return call("TodoWrite", todos=[Todo(item, "active")])

    steps = [start("Find it"), *mixed(8), said("Now the fix."), start("Fix it"), *mixed(8), call("Bash", "", "failed")]
    chapters = outline_of(steps)
    assert labels(chapters) == ["Find it", "Fix it"]
    assert [chapter.failures for chapter in chapters] == [0, 1]


def test_without_a_to_do_list_chapters_follow_the_narration():
    steps = [said("First the cart."), *mixed(8), said("Then the tax."), *mixed(8)]
    assert labels(outline_of(steps)) == ["First the cart.", "Then the tax."]


def test_finished_chapters_stay_as_they_are_while_the_turn_grows():
    steps = [step for part in range(6) for step in (said(f"Part {part}"), *mixed(7))]
    assert outline_of(steps)[:2] == outline_of(steps[:20])[:2]


STEPS = [said("Words"), call("Read"), call("Bash"), call("Bash", outcome="failed"), call("mcp__shop__price")]


@given(st.lists(st.sampled_from(STEPS), max_size=60), st.integers(1, 40))
def test_every_step_is_there_once_and_in_order(steps, repeats):
    assert list(Group("chapter", "", outline_of(steps * repeats)).steps()) == steps * repeats


def test_no_list_is_long_however_long_the_turn_is():
    assert longest_list(outline_of(mixed(20_000))) <= 20
