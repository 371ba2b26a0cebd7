"""What Claude Code's store has of edits, beyond the plain result of a tool."""

import os

import pytest

from editing import Editor
from outlines import reader_of, work_at
from session_outline.model.changes import changes
from systems import needs_symlinks
from transcript import CWD, Transcript, name_of, path_to

LARGE = "".join(f"\tline {number} of a large file\r\n" for number in range(600))


def changes_in(transcript):
    return changes(work_at(reader_of(transcript), 0), CWD)


def paths_in(transcript):
    return [name_of(change.path) for change in changes_in(transcript)]


@pytest.fixture
def editor(machine):
    editor = Editor(machine, machine.folder / "shop").put("a.go", LARGE)
    return editor.prompt("Go").edit("a.go", "line 7 of", "LINE 7 of").save()


def change_of(editor):
    [change] = changes(work_at(editor.machine.reader(editor.folder), 0), str(editor.folder))
    return change


def backup_of(editor):
    return next((editor.machine.claude / "file-history" / editor.id).iterdir())


def test_a_backup_gives_the_whole_file_with_its_tabs_and_endings(editor):
    change = change_of(editor)
    assert change.whole
    assert change.before == LARGE
    assert change.after == editor.read("a.go")


@pytest.mark.parametrize("content", [b"another file\n", b"\xff\xfe"])
def test_a_backup_that_does_not_fit_is_not_used(editor, content):
    backup_of(editor).write_bytes(content)
    change = change_of(editor)
    assert not change.whole
    assert change.added == 1
    assert change.removed == 1


def test_a_backup_is_taken_only_from_the_sessions_own_folder(editor):
    backup, path = backup_of(editor), editor.transcript.path
    backup.rename(backup.parent.parent / "elsewhere")
    path.write_bytes(path.read_bytes().replace(backup.name.encode(), b"../elsewhere"))
    assert not change_of(editor).whole


@needs_symlinks
def test_a_backup_that_is_a_link_is_not_followed(editor):
    backup = backup_of(editor)
    os.symlink(backup.rename(editor.folder / "private"), backup)
    assert not change_of(editor).whole


def test_files_that_a_commands_diff_only_names():
    diff = {"files": [], "changedFiles": [path_to("long.txt"), path_to("a.py.tmp.207.fcbc0eb228da")]}
    details = {"bashEditDiff": diff | {"createdFiles": [path_to("long.txt")]}}
    [change] = changes_in(Transcript().user("Go").bash("seq 3000 > long.txt", details=details))
    assert change.path == path_to("long.txt")
    assert change.created
    assert change.named_only


def test_files_that_the_agent_was_told_its_command_changed():
    hint = "[This command modified 2 files you've previously read: a.py, src/b.py. Call Read before editing.]"
    transcript = Transcript().user("Go").bash("make format", details={"staleReadFileStateHint": hint})
    assert paths_in(transcript) == ["a.py", "src/b.py"]


@pytest.mark.parametrize(
    ("path", "is_change"),
    [
        ("/etc/claude/plans/lazy-candle.md", False),
        (path_to("docs/lazy-candle-agent-a1.md"), False),
        ("/home/dev/.claude/plans/older.md", False),
        (path_to("plans/roadmap.md"), True),
        (path_to(".claude/plans/ours.md"), True),
    ],
)
def test_plan_modes_own_file_is_no_change(path, is_change):
    transcript = Transcript(slug="lazy-candle").user("Plan").call("Write", {"file_path": path, "content": "# Plan\n"})
    assert bool(changes_in(transcript.result("Created.", {"type": "create"}))) == is_change


def test_the_patch_is_believed_where_the_tool_did_more_than_it_was_asked():
    hunk = {"oldStart": 1, "oldLines": 3, "newStart": 1, "newLines": 2, "lines": [" a", "-b", " c"]}
    transcript = Transcript().user("Go").call("Edit", {"file_path": "a", "old_string": "b", "new_string": ""})
    [change] = changes_in(transcript.result("ok", {"originalFile": "a\nb\nc\n", "structuredPatch": [hunk]}))
    assert change.after == "a\nc\n"


def test_an_edit_that_a_crash_cut_off_is_unconfirmed():
    transcript = Transcript().user("Go").call("Edit", {"file_path": "a", "old_string": "b", "new_string": "c"})
    [change] = changes_in(transcript.result("Unknown.", error=True, toolCallEnded="end_unknown"))
    assert change.unconfirmed
