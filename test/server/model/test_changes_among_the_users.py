"""The user changes a file between two of the agent's edits. Each letter stands for a line."""

import random
from itertools import count, islice

import pytest

from repository import git
from session_outline.model.changes import FileChange, MadeEdit
from session_outline.model.changes.patch import patch_of
from session_outline.model.edits import Edit, whole_text


def text(letters):
    """A capital is a tweak of its small letter's line."""
    return "".join(f"{letter.lower() * 12}{' / 100' if letter.isupper() else ''}\n" for letter in letters)


def change_of(*turns):
    edits = [Edit("a", before=whole_text("a", text(old)), after=whole_text("a", text(new))) for old, new in turns]
    return FileChange("a", [MadeEdit(edit, str(at), (), 0, None, None, False, False) for at, edit in enumerate(edits)])


CASES = {
    "tweaked": ([("ab", "axb"), ("aXb", "aXbz")], "axbz"),
    "removed": ([("ab", "axb"), ("ab", "abz")], "axbz"),
    "split in two": ([("ab", "axb"), ("aXub", "aXubz")], "axbz"),
    "moved": ([("abc", "axbc"), ("abcx", "zabcx")], "zaxbc"),
    "tweaked twice": ([("ab", "axb"), ("aXb", "aXbz"), ("aubz", "yaubz")], "yaxbz"),
    "a replacement tweaked": ([("abc", "axc"), ("aXc", "aXcz")], "axcz"),
    "a replacement put back": ([("abc", "axc"), ("abc", "abcz")], "axcz"),
    "the agent replaces the tweak": ([("ab", "axb"), ("aXb", "ayb")], "ayb"),
    "the agent replaces one of two tweaks": ([("ab", "axyb"), ("aXYb", "azYb")], "azyb"),
    "the agent adds it again": ([("ab", "axb"), ("ab", "axb")], "axb"),
    "the agent removes all around it": ([("ab", "axyzb"), ("axzb", "aqb")], "aqb"),
    "the agent replaces a tweak of an old line": ([("abc", "abcz"), ("aBcz", "axcz")], "axcz"),
}


@pytest.mark.parametrize(("turns", "after"), CASES.values(), ids=CASES)
def test_the_diff_and_the_patch_have_the_agents_own_lines(tmp_path, turns, after):
    change, before = change_of(*turns), text(turns[0][0])
    assert change.sides == (before, text(after))
    (tmp_path / "a").write_bytes(before.encode())
    git(tmp_path, "apply", given=patch_of(change, str).text.encode())
    assert (tmp_path / "a").read_text() == text(after)
    assert change.is_still(text(turns[-1][1]))


def test_a_tweak_of_an_old_line_beside_the_agents_stays_on_both_sides():
    change = change_of(("abc", "abxc"), ("aBXc", "aBXcz"))
    assert change.sides == (text("aBc"), text("aBxcz"))
    assert change.interleaved


@pytest.mark.parametrize("seed", range(50))
def test_any_mix_of_edits_leaves_the_users_lines_out_and_the_agents_in(seed):
    chance, fresh = random.Random(seed), (chr(0x4E00 + number) for number in count())
    now = "".join(islice(fresh, 8))
    start, turns, agents, users = now, [], set(), set()

    def spliced(letters, authors):
        at, new = chance.randrange(len(letters) + 1), "".join(islice(fresh, chance.randint(1, 3)))
        authors.update(new)
        return letters[:at] + new + letters[at + chance.randrange(3) :]

    for _ in range(4):
        turns.append((now, spliced(now, agents)))
        now = spliced(turns[-1][1], users)
    change = change_of(*turns)
    before, after = ({line[0] for line in side.splitlines()} for side in change.sides)
    added = {line[1] for line in patch_of(change, str).text.splitlines()[3:] if line[0] == "+"}
    assert added == after - before
    assert agents & set(turns[-1][1]) <= added <= agents
    assert set(start) & set(turns[-1][1]) <= before & after
