"""Patches, in the forms that agents record, as edits."""

import re

from ...model.records import leaves
from ...model.session import Edit

BEGIN_PATCH = "*** Begin Patch"
_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)\n?", re.MULTILINE)
_MOVE = re.compile(r"\*\*\* Move to: (.+)")


def edit_from_hunks(path: str, hunks: list[list[str]]) -> Edit:
    """Each line of a hunk starts with a space, `-` or `+`."""
    signs = [line[:1] for lines in hunks for line in lines]
    sides = tuple((_side(lines, "-"), _side(lines, "+")) for lines in hunks if lines)
    return Edit(path, sides, counts=(signs.count("+"), signs.count("-")))


def edit_from_diff(path: str, diff: str) -> Edit:
    """One file's unified diff, with or without its header."""
    parts = re.split(r"^@@.*\n?", diff, flags=re.MULTILINE)
    hunks = parts[1:] if parts[0].startswith(("--- ", "diff ")) else parts
    return edit_from_hunks(path, [hunk.removesuffix("\n").split("\n") for hunk in hunks if hunk])


def edits_from_patch(text: str) -> list[Edit]:
    """The `*** Begin Patch` form. The text may have a shell command around it."""
    parts = _FILE.split(text.partition(BEGIN_PATCH)[2].partition("*** End Patch")[0])
    edits = []
    for action, path, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        moved = _MOVE.match(body)
        edit = edit_from_diff((moved[1] if moved else path).strip(), body)
        edits.append(edit._replace(whole=edit.hunks[0]) if action == "Add" and edit.hunks else edit)
    return edits


def edits_in(arguments: object) -> list[Edit]:
    """The edits of every `*** Begin Patch` text in a JSON value."""
    return [edit for text in leaves(arguments) if BEGIN_PATCH in text for edit in edits_from_patch(text)]


def _side(lines: list[str], sign: str) -> str:
    return "".join(line[1:] + "\n" for line in lines if line[:1] in (sign, " ", ""))
