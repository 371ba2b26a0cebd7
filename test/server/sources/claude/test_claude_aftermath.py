"""What a command did to a file that its result only names."""

import pytest

from editing import Editor
from session_outline import Sessions
from session_outline.model.changes import changes
from session_outline.model.jobs import finish
from session_outline.sessions.review import review_of

OLD = "".join(f"setting_{number} = {number}\n" for number in range(60))
NEW = OLD.replace("= 20\n", "= 0.25\nextra = 1\n").replace("setting_45 = 45\n", "")
HINT = "[This command modified 1 file you've previously read: tax.py. Call Read before editing.]"


@pytest.fixture
def editor(machine):
    editor = Editor(machine, machine.folder / "shop").prompt("One").write("tax.py", OLD).say("Done.")
    return sed(editor.prompt("Two"), NEW)


def sed(editor, text):
    editor.transcript.bash("sed -i -f script tax.py", details={"staleReadFileStateHint": HINT})
    return editor.put("tax.py", text)


def excerpt(text, start, stop, number=None):
    lines = text.splitlines()[start:stop]
    return "\n".join(f"{at}\t{line}" for at, line in enumerate(lines, number or start + 1))


def notify(editor, snippet):
    attachment = {"type": "edited_text_file", "filename": str(editor.folder / "tax.py"), "snippet": snippet}
    attachment["rereadEntry"] = {"contentLength": len(editor.read("tax.py"))}
    editor.transcript.raw(type="attachment", attachment=attachment)
    return editor


def session_of(editor):
    return editor.save().machine.listings(editor.folder)[0].open()


def second_turn(editor):
    session = session_of(editor)
    outline = finish(session.read())
    [change] = changes(finish(session.work(outline.turns[1].key)), outline.cwd)
    return change


@pytest.mark.parametrize("number", [38, 39])
def test_excerpts_that_follow_the_command(editor, number):
    notify(editor, excerpt(NEW, 12, 30) + "\n...\n" + excerpt(NEW, 38, 54, number))
    assert second_turn(editor).sides == (OLD, NEW)


def test_a_snippet_of_the_whole_file(editor):
    assert second_turn(notify(editor, excerpt(NEW, 0, 99))).sides == (OLD, NEW)


@pytest.mark.parametrize("rest", ["", "\n\n... [16 lines truncated] ..."])
def test_a_snippet_that_lacks_a_change_gives_no_diff(editor, rest):
    assert second_turn(notify(editor, excerpt(NEW, 12, 30) + rest)).named_only


def test_a_file_whose_earlier_text_is_unknown_gives_no_diff(machine):
    editor = Editor(machine, machine.folder / "shop").prompt("One").say("Done.").prompt("Two")
    assert second_turn(notify(sed(editor, NEW), excerpt(NEW, 0, 99))).named_only


def test_the_next_prompts_backup_has_what_several_commands_did(editor):
    change = second_turn(sed(sed(editor, "x\n"), NEW + "y\n").prompt("Three").say("Done."))
    assert change.sides == (OLD, NEW + "y\n")
    assert not change.incomplete


def test_the_backup_is_not_used_if_the_user_changed_the_file(editor):
    editor.put("tax.py", NEW + "mine\n").prompt("Three")
    assert second_turn(notify(editor, "61\tmine").say("Done.")).named_only


def test_a_live_review_and_blame_catch_up_at_the_next_prompt(editor):
    session = session_of(editor.say("Done."))
    assert finish(review_of(session)).files[0].incomplete
    editor.prompt("Three").say("Done.").save()
    assert finish(review_of(session)).files[0].after == NEW
    assert [line.turn for line in Sessions(editor.folder).blame("tax.py")][19:23] == [1, 2, 2, 1]
