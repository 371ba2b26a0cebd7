"""A file's change, from each of the forms in which stores record edits."""

import os
import random
import subprocess
import sys

import pytest

from session_outline.model.changes import GAP, changes, compare
from session_outline.model.changes.patch import patch_of
from session_outline.model.edits import Edit, Hunk, Replacement, whole_text
from session_outline.model.session import Turn
from session_outline.model.work import Call, Work
from session_outline.sources.formats.patches import edits_from_patch, hunks_of_diff


def changes_by(*edits, outcome="ok"):
    calls = [Call("tool", "", None, at, outcome, edits=[edit]) for at, edit in enumerate(edits)]
    return changes(Work(Turn("Go", "prompt", "key", None, 0), calls), "/shop")


def change_by(*edits, **more):
    [change] = changes_by(*edits, **more)
    return change


def text(lines):
    return whole_text("a", lines)


def diff(hunks):
    return Edit("a", hunks=hunks_of_diff(hunks))


def replacing(old, new, everywhere=False):
    return Edit("a", replacements=(Replacement(old, new, everywhere),))


def patched(*bodies):
    return [edit for body in bodies for edit in edits_from_patch(f"*** Begin Patch\n{body}*** End Patch")]


def counts(change):
    return change.added, change.removed


def test_a_created_file_counts_its_last_lines_and_has_no_before():
    change = change_by(Edit("a", "create", after=text("1\n2\n")), replacing("2", "3\n4"))
    assert counts(change) == (3, 0)
    assert change.before is None
    assert change.after == "1\n3\n4\n"
    assert change.whole


def test_a_created_file_removes_no_line_though_a_formatter_changed_it_between_edits():
    later = Edit("a", before=text("1\nother\n2\n"), after=text("1\n2\n3\n"))
    change = change_by(Edit("a", "create", after=text("1\n2\n")), later)
    assert change.sides == ("", "1\n2\n3\n")
    assert change.interleaved


def test_unknown_lines_are_marked_and_numbers_are_real():
    change = change_by(diff("@@ -3,2 +3,3 @@\n c\n+new\n d\n"), diff("@@ -7 +7 @@\n-f\n+F\n"))
    assert change.sides == (f"{GAP * 2}c\nd\n{GAP}f\n{GAP}", f"{GAP * 2}c\nnew\nd\n{GAP}F\n{GAP}")


def test_a_later_whole_text_fills_in_the_earlier_side():
    change = change_by(diff("@@ -2 +2 @@\n-b\n+B\n"), replacing("c", "C")._replace(before=text("a\nB\nc\n")))
    assert change.before == "a\nb\nc\n"
    assert change.after == "a\nB\nC\n"
    assert change.whole


@pytest.mark.parametrize(
    "edits",
    [
        [diff("@@ -5 +5 @@\n-a\n+b\n"), diff("@@ -5 +5 @@\n-b\n+a\n")],
        [Edit("a", "create", after=text("1\n")), Edit("a", "delete")],
        [Edit("a", "create"), Edit("a", "delete")],
        [Edit("a", before=text("1\n"), after=text("1\n"))],
    ],
)
def test_edits_that_cancel_out_are_no_change(edits):
    assert changes_by(*edits) == []


@pytest.mark.parametrize("kind", ["update", "create", "delete"])
def test_a_file_that_is_only_named_has_no_invented_lines(kind):
    change = change_by(Edit("a", kind))
    assert change.named_only
    assert not change.whole
    assert counts(change) == (0, 0)
    assert patch_of(change, os.path.basename).text == ""


def test_a_named_edit_shows_once_the_next_whole_text_does():
    first, last = replacing("1", "one")._replace(before=text("1\n2\n3\n")), replacing("3", "three")
    change = change_by(first, Edit("a"), last._replace(before=text("one\ntwo\n3\n")))
    assert change.before == "1\n2\n3\n"
    assert change.after == "one\ntwo\nthree\n"
    assert change.whole


def test_writing_over_an_unknown_file_is_incomplete():
    change = change_by(Edit("a", after=text("1\n")))
    assert counts(change) == (1, 0)
    assert change.incomplete
    assert not change.whole
    assert not change.created


def test_hunks_without_numbers_are_joined_where_they_overlap():
    first = "*** Update File: a\n@@\n def total(items):\n-    return 1\n+    return round(2)\n"
    second = "*** Update File: a\n@@\n-    return round(2)\n+    return 3\n print(total)\n"
    change = change_by(*patched(first, second))
    assert not change.numbered
    assert change.sides[1] == f"{GAP}def total(items):\n    return 3\nprint(total)\n{GAP}"
    assert counts(change) == (1, 1)


def test_a_hunk_without_numbers_goes_under_its_heading():
    created = "*** Add File: a\n+def one():\n+    pass\n+def two():\n+    pass\n"
    change = change_by(*patched(created, "*** Update File: a\n@@ def two():\n-    pass\n+    return\n"))
    assert change.after == "def one():\n    pass\ndef two():\n    return\n"


def test_a_move_takes_the_earlier_edits_along():
    edited = Edit("a", before=text("1\n2\n"), after=text("1\n3\n"))
    change = change_by(edited, *patched("*** Update File: a\n*** Move to: b\n@@\n-1\n+0\n"))
    assert (change.moved_from, change.path, change.sides) == ("/shop/a", "/shop/b", ("1\n2\n", "0\n3\n"))
    assert "rename from a\nrename to b\n" in patch_of(change, lambda path: path[-1]).text


def test_replacing_everywhere_keeps_the_files_endings():
    change = change_by(replacing("x", "y\nz", everywhere=True)._replace(before=text("x x\r\nb\r\nx\r\n")))
    assert change.after == "y\r\nz y\r\nz\r\nb\r\ny\r\nz\r\n"


def test_an_unconfirmed_edit_that_cannot_have_worked_is_left_out():
    change = change_by(Edit("a", "create", after=text("1\n")), replacing("absent", "2"), outcome="unrecorded")
    assert change.after == "1\n"
    assert change.unconfirmed


def test_a_commands_diff_that_repeats_a_subagents_edit_counts_once():
    appended = Edit("a", hunks=(Hunk((" 1\n", "+2\n"), start=0, at_end=True),))
    assert change_by(appended, appended).after == "1\n2\n"


def test_a_line_number_beyond_any_file_is_taken_as_none():
    change = change_by(Edit("a", hunks=(Hunk(("-a\n", "+b\n"), start=2**50),)))
    assert counts(change) == (1, 1)
    assert not change.numbered


@pytest.mark.parametrize(
    ("today", "still"), [("x\nB\ny\n", True), ("x\r\nB\r\n", True), ("B\n", False), ("x\nb\n", False), (None, False)]
)
def test_whether_the_disk_still_has_the_known_lines(today, still):
    assert change_by(diff("@@ -2 +2 @@\n-b\n+B\n")).is_still(today) is still


def shuffled(seed):
    chance = random.Random(seed)
    return [[chance.randrange(40) for _ in range(300)] for _ in range(2)]


def test_lists_too_long_for_one_table_are_compared_in_parts(monkeypatch):
    monkeypatch.setattr(compare, "_MAX_TABLE", 500)
    old, new = shuffled(1)
    lefts, rights = zip(*compare.common_pairs(old, new), strict=True)
    assert [old[index] for index in lefts] == [new[index] for index in rights]
    assert (list(lefts), list(rights)) == (sorted(set(lefts)), sorted(set(rights)))


def test_the_diff_is_the_same_without_the_compiled_library():
    lists = [shuffled(seed) for seed in range(5)]
    call = "[(compare.common_count(*pair), compare.common_pairs(*pair)) for pair in lists]"
    script = f"from session_outline.model.changes import compare; lists = {lists}; print({call})"
    env = os.environ | {"RAPIDFUZZ_IMPLEMENTATION": "python"}
    done = subprocess.run([sys.executable, "-"], input=script, env=env, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == str([(compare.common_count(*pair), compare.common_pairs(*pair)) for pair in lists])


def test_preparing_takes_an_edit_to_a_slice_and_is_done_once():
    change = change_by(Edit("a", "create", after=text("1\n2\n")), replacing("2", "3\n4"))
    assert len(list(change.prepare())) == 2
    assert list(change.prepare()) == []
    assert change.sides == ("", "1\n3\n4\n")
