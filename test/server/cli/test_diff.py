"""`diff`, `blame`, and the changes in other commands."""

import subprocess

import pytest

from editing import Editor
from repository import Repository, git
from sidecar import COMMAND

TOKEN = "ghp_" + "a8Kd02LmQz7XwB4nV6cR1tY9uE3sH5jF0gPi"


@pytest.fixture
def editor(machine):
    return Editor(machine, Repository(machine.folder / "shop").folder)


def diff(editor, *words):
    """Its bytes, and its warnings."""
    line = [*COMMAND, "diff", editor.id, *words, "--cwd", str(editor.folder)]
    done = subprocess.run(line, capture_output=True, check=True)
    return done.stdout, done.stderr.decode()


def assert_git_undoes(editor, patch, **files):
    git(editor.folder, "apply", "--reverse", given=patch)
    assert {name: editor.read(name) for name in files} == files


def test_git_applies_the_patch_of_a_turn_and_of_the_session(editor):
    editor.put("a", "1\r\n2\r\n").put("b", "no end").put("größe 1", "x\n")
    editor.prompt("One").edit("a", "2", "two").edit("b", "end", "End").shell({"größe 1": None, "empty": ""})
    editor.prompt("Two").write("c", "new\n").save()
    patch, warnings = diff(editor)
    assert warnings == ""
    assert_git_undoes(editor, patch, a="1\r\n2\r\n", b="no end", c=None, empty=None, **{"größe 1": "x\n"})
    git(editor.folder, "apply", given=diff(editor, "--turn", "2")[0])
    assert (editor.read("a"), editor.read("c")) == ("1\r\n2\r\n", "new\n")


def test_a_session_in_a_subfolder_of_the_checkout(machine, editor):
    inner = Editor(machine, editor.folder / "src").put("a", "1\n").prompt("Go").edit("a", "1", "2").save()
    assert_git_undoes(inner, diff(inner)[0], a="1\n")


def test_json(machine, editor):
    editor.prompt("Go").write("a", "1\n").save()
    [file] = machine.json("diff", cwd=editor.folder)
    keys = "path", "added", "removed", "whole", "before", "after"
    assert [file[key] for key in keys] == ["a", 1, 0, True, None, "1\n"]


def test_masking_is_told_and_can_be_revealed(editor):
    editor.put("a", "key = 1\n").prompt("Go").edit("a", "1", TOKEN).save()
    patch, warnings = diff(editor)
    assert TOKEN.encode() not in patch
    assert "masked" in warnings
    assert_git_undoes(editor, diff(editor, "--reveal")[0], a="key = 1\n")


def test_a_credential_far_from_the_change_is_no_obstacle(editor):
    before = f"key = {TOKEN}\r\n" + "\r\n" * 9 + "old\r\n"
    patch, warnings = diff(editor.put("a", before).prompt("Go").edit("a", "old", "new").save())
    assert warnings == ""
    assert_git_undoes(editor, patch, a=before)


def test_control_codes_are_escaped_unless_revealed(editor):
    patch, warnings = diff(editor.prompt("Go").write("a", "\x1b[2J\n").save())
    assert b"\x1b" not in patch
    assert "control codes" in warnings
    assert_git_undoes(editor, diff(editor, "--reveal")[0], a=None)


def test_files_that_can_have_no_patch_are_named(machine, editor):
    details = {"bashEditDiff": {"changedFiles": [str(editor.folder / "long.txt")]}}
    editor.prompt("Go").write("../outside", "1\n").transcript.bash("make", details=details)
    patch, warnings = diff(editor.save())
    assert patch == b""
    assert "outside: it lies outside the project" in warnings
    assert "long.txt: it was changed, but the transcript does not have the lines" in warnings


def test_blame(machine, editor):
    editor.put("a", "first line\n").prompt("Add a key").shell({"a": f"first line\nkey = {TOKEN}\n"}).save()
    lines = machine.json("blame", "a", cwd=editor.folder)
    assert [(line["line"], line["session"], line["turn"]) for line in lines] == [(1, None, None), (2, editor.id, 1)]
    first, second = machine.run("blame", "a", cwd=editor.folder).stdout.splitlines()
    assert first.split() == ["1", "first", "line"]
    assert second.startswith(f"{editor.id[:8]} turn 1")
    assert TOKEN not in second


def test_blame_from_a_subfolder_finds_the_checkouts_sessions(editor):
    (editor.folder / "src").mkdir()
    editor.prompt("Go").write("src/a", "written here\n").save()
    done = subprocess.run([*COMMAND, "blame", "a"], cwd=editor.folder / "src", capture_output=True, check=True)
    assert done.stdout.decode().startswith(editor.id[:8])


def test_blame_of_no_file(machine):
    assert "there is no file" in machine.run("blame", "absent").stderr


def test_search_finds_a_shell_edit(machine, editor):
    editor.put("a", "1\n").prompt("Go").shell({"a": "2\n"}).save()
    [hit] = machine.json("search", "--file", "a", cwd=editor.folder)
    assert hit["diff"].endswith("@@ -1 +1 @@\n-1\n+2")


@pytest.mark.parametrize("words", [["export"], ["show", "--steps"]])
def test_commits_and_rewound_changes_are_listed(machine, editor, words):
    fork = editor.prompt("Start").say("Ready.").transcript.last
    editor.prompt("Regret").write("a", "1\n").prompt("Commit", parent=fork)
    editor.transcript.bash("git commit -m Tax", "[main 3f2a1c9] Tax\n 1 file changed")
    output = machine.run(*words, cwd=editor.save().folder).stdout.replace("\\", "")
    assert "a +1 −0 (rewound)" in output
    assert "3f2a1c9 Tax" in output


def test_commands_that_wrote_files_without_a_recorded_diff_are_counted(editor):
    editor.prompt("One").shell({"a": "1\n"}, "echo 1 > a").transcript.bash("ls")
    editor.transcript.call("Bash", {"command": "rm missing"}).result("No such file", error=True)
    editor.prompt("Two").transcript.bash("rm old.txt").bash("echo more >> README.md")
    editor.save()
    assert "2 commands may have changed other files that the agent did not record" in diff(editor)[1]
    assert diff(editor, "--turn", "1")[1] == ""
    patch, warnings = diff(editor, "--turn", "2")
    assert patch == b""
    assert "2 commands may" in warnings
