"""A damaged or foreign store can hold edits that contradict each other. The model must still give an answer."""

import random

import pytest

from session_outline.model.changes import MadeEdit, changes_of
from session_outline.model.changes.authors import History, Lines
from session_outline.model.changes.patch import patch_of
from session_outline.model.edits import Doubt, Edit, Hunk, Replacement, Text

LINES = ["\n", "}\n", "}\r\n", "", "end", "\tfirst_telling_line\n", "  first_telling_line\n", "second telling line\n"]


def any_edit(chance):
    def lines(most=5):
        return tuple(chance.choices([*LINES, f"telling_{chance.randrange(9)}\n"], k=chance.randrange(most)))

    def perhaps(make):
        return make() if chance.random() < 0.25 else None

    def text():
        return Text(tuple(filter(None, lines(9))), chance.choice([Doubt.NONE, Doubt.ENDING]))

    def hunk():
        signed = tuple(chance.choice(" -+") + line for line in ("x\n", *lines()))[chance.randrange(2) :] or ("+\n",)
        start = chance.choice([None, 0, chance.randrange(12)])
        return Hunk(signed, start, chance.choice(list(Doubt)), chance.random() < 0.3, chance.choice(["", "}"]))

    def replacement():
        return Replacement("".join(lines(3)).strip(" "), "".join(lines(3)), chance.random() < 0.3)

    return Edit(
        chance.choice("aaab"),
        chance.choice(["update"] * 6 + ["create", "delete"]),
        tuple(hunk() for _ in range(chance.randrange(3))),
        tuple(replacement() for _ in range(chance.randrange(2))),
        perhaps(text),
        perhaps(text),
        copied=chance.random() < 0.2,
        moved_from=chance.choice([None] * 9 + ["b"]),
    )


@pytest.mark.parametrize("seed", range(4))
def test_counts_agree_with_the_sides_and_authors_lie_within_the_text(seed):
    chance = random.Random(seed)
    for _ in range(1000):
        edits = [
            MadeEdit(any_edit(chance), str(at // 2), (), at, None, None, chance.random() < 0.1, chance.random() < 0.1)
            for at in range(chance.randint(1, 6))
        ]
        for change in changes_of(edits):
            before, after = (side.splitlines() for side in change.sides)
            assert change.added - change.removed == len(after) - len(before)
            assert patch_of(change, str).text[-1:] in ("", "\n")
            assert all(0 <= index < len(after) for index, _ in History(change.edits).authors(Lines(after)))
