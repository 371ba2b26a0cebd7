"""A turn's changes, told from the lines of its edits alone, are those of its whole work."""

import pytest

from session_outline.model.changes import changes
from session_outline.model.jobs import finish
from transcript import CWD, Transcript, path_to

EDIT = {"file_path": path_to("a.py"), "old_string": "1", "new_string": "2"}
SHELL_EDIT = {"staleReadFileStateHint": "you've previously read: b.py. Call Read"}


def among_other_calls(transcript):
    transcript.bash("ls").write("b.py", "new\n").say("Now the Edit").edit("a.py", "1\n", "1", "2").bash("pytest")


def with_a_failed_edit(transcript):
    transcript.call("Edit", EDIT).result("No", error=True).write("b.py", "new\n")


def with_a_shell_edit(transcript):
    transcript.bash("sed -i s/1/2/ b.py", details=SHELL_EDIT).edit("a.py", "1\n", "1", "2")


def answered_in_the_next_turn(transcript):
    transcript.call("Edit", EDIT).user("Meanwhile").result("Updated.")


def with_a_late_shell_edit_after_a_stray_result(transcript):
    transcript.call("Bash", {"command": "ls"}).user("Meanwhile").result("a.py").edit("a.py", "1\n", "1", "2")
    transcript.call("Bash", {"command": "sed -i s/1/2/ b.py"}).user("And again").result("", SHELL_EDIT)


def repeated_in_a_later_turn(transcript):
    transcript.say("At once").edit("a.py", "1\n", "1", "2")
    copies = transcript.records[1:]
    transcript.user("Again").write("b.py", "new\n").records.extend(copies)


def with_a_subagents_edit_inline(transcript):
    transcript.write("b.py", "new\n").call("Edit", EDIT, isSidechain=True).result("Updated.", isSidechain=True)


def editing_works(machine, write):
    transcript = Transcript().user("Go")
    write(transcript)
    machine.put(transcript.say("Done"))
    session = machine.listings()[0].open()
    keys = [turn.key for turn in finish(session.read()).turns]
    return finish(session.works(keys, only_edits=True))


@pytest.mark.parametrize(
    ("write", "names"),
    [
        (among_other_calls, [["b.py", "a.py"]]),
        (with_a_failed_edit, [["b.py"]]),
        (with_a_shell_edit, [["b.py", "a.py"]]),
        (answered_in_the_next_turn, [["a.py"], []]),
        (with_a_late_shell_edit_after_a_stray_result, [[], ["a.py", "b.py"], []]),
        (repeated_in_a_later_turn, [["a.py"], ["b.py"]]),
        (with_a_subagents_edit_inline, [["b.py"]]),
    ],
)
def test_each_turn_has_all_its_files_in_order(machine, write, names):
    paths = [[change.path for change in changes(work, CWD)] for work in editing_works(machine, write)]
    assert paths == [list(map(path_to, of_turn)) for of_turn in names]


def test_other_calls_are_left_out(machine):
    [work] = editing_works(machine, among_other_calls)
    assert [call.name for call in work.calls] == ["Write", "Edit"]
