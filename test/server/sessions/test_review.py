"""A session's net changes, as it goes on."""

import pytest

from editing import Editor
from repository import Repository
from rollout import Rollout
from session_outline.model.jobs import finish
from session_outline.sessions.open_session import OpenSession
from session_outline.sessions.review import also_touched, changed_on_disk, other_live_sessions, review_of
from session_outline.system.workspace import Workspace


@pytest.fixture
def editor(machine):
    editor = Editor(machine, machine.folder / "shop").put("a.py", "1\n2\n")
    return editor.prompt("One").edit("a.py", "1", "one").write("b.py", "b\n").say("Done.").save()


@pytest.fixture
def session(machine, editor):
    return machine.listings(editor.folder)[0].open()


def review(session):
    return finish(review_of(session))


def totals(session):
    found = review(session)
    return len(found.files), found.added, found.removed


def test_turns_without_edits_are_not_loaded_and_change_nothing(editor, session, monkeypatch):
    first = review(session)
    editor.prompt("Two").transcript.bash("ls").say("Listed.")
    editor.save()
    review(session)  # The first turn has grown by the lines before the new prompt.
    monkeypatch.delattr(OpenSession, "work")
    editor.prompt("Three").say("Nothing.").save()
    assert review(session) is first


def test_a_new_edit_leaves_the_other_files_as_they_were(editor, session):
    kept = review(session).files[1]
    editor.edit("a.py", "one", "ONE\nmore").save()
    assert totals(session) == (2, 3, 1)
    assert review(session).files[1] is kept


def test_a_subagent_that_edits_after_its_turn(editor, session):
    subagent = editor.start_subagent()
    editor.prompt("Two").save()
    review(session)
    with editor.acting_as(subagent):
        editor.write("c.py", "c\n").save()
    assert totals(session) == (3, 3, 1)


def test_a_commands_result_that_comes_after_the_next_prompt(editor, session):
    editor.prompt("Two").shell({"c.py": "c\n"})
    result = editor.transcript.records.pop()
    editor.transcript.user("Typed meanwhile", parent=result["parentUuid"]).save()
    assert totals(session) == (2, 2, 1)
    editor.transcript.raw(**result).save()
    assert totals(session) == (3, 3, 1)


def test_a_codex_patch_that_is_reported_in_a_later_turn(machine):
    rollout = Rollout(machine.codex).user("One").call("exec", "Script running", input="patch()")
    first = rollout.task
    rollout.done().turn("Two", "2").save()
    session = machine.listings()[0].open()
    assert totals(session) == (0, 0, 0)
    change = {"a.js": {"type": "add", "content": "1\n"}}
    rollout.item("FileChange", task=first, changes=change, status="completed").save()
    assert totals(session) == (1, 1, 0)


def test_a_shell_edit_in_an_entire_checkpoint(machine):
    repository = Repository(machine.folder / "shop")
    transcript = Editor(machine, repository.folder).prompt("Go").shell({"a": "1\n"}).transcript
    repository.checkpoint("s1", {"full.jsonl": bytes(transcript)})
    assert totals(machine.listings(repository.save().folder)[0].open()) == (1, 1, 0)


def test_the_users_edit_between_turns_is_left_out(editor, session):
    editor.put("a.py", "mine\none\n2\n").prompt("Two").edit("a.py", "2", "two").save()
    change = review(session).files[0]
    assert change.sides == ("mine\n1\n2\n", "mine\none\ntwo\n")
    assert change.interleaved
    assert not change.whole


def test_a_rewound_turn_is_marked_and_drops_out_once_it_is_seen_restored(editor, session):
    fork = editor.transcript.last
    editor.prompt("Regret").edit("a.py", "2", "oops").say("Done.").save()
    assert not review(session).files[0].rewound
    editor.put("a.py", "one\n2\n").prompt("Again", parent=fork).save()
    assert review(session).files[0].rewound
    editor.edit("a.py", "one", "ONE").save()
    assert (review(session).files[0].before, review(session).files[0].after) == ("1\n2\n", "ONE\n2\n")


@pytest.mark.parametrize(("text", "changed"), [("one\n2\n", False), ("one\n3\n", True), (None, True)])
def test_changed_on_disk_since(editor, session, text, changed):
    editor.put("a.py", text)
    assert changed_on_disk(review(session).files[0], Workspace([str(editor.folder)]), None) is changed


def test_a_file_outside_the_workspace_is_not_looked_at(machine, session):
    assert changed_on_disk(review(session).files[0], Workspace([str(machine.home)]), None) is None


def test_files_that_another_live_session_touched(machine, editor, session):
    live = Editor(machine, editor.folder).prompt("Other").shell({"b.py": "B\n", "c.py": "c\n"}).save()
    Editor(machine, editor.folder).prompt("Ended").edit("a.py", "2", "3").save()
    machine.agent(live.id, cwd=str(editor.folder))
    [other] = other_live_sessions(machine.listings(editor.folder), editor.id)
    assert finish(also_touched(other, review(session).files)) == {str(editor.folder / "b.py")}
