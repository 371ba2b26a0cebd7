"""Patches, in the forms that agents record, as edits."""

import re

from ...model.edits import Doubt, Edit, Hunk, Text, side_of
from ...model.lazy import lazy_pattern
from ...model.records import leaves

BEGIN_PATCH = "*** Begin Patch"
_FILE = lazy_pattern(r"^\*\*\* (Add|Update|Delete) File: (.+)\n?", re.MULTILINE)
_MOVE = lazy_pattern(r"\*\*\* Move to: (.+)")
_HEADER = lazy_pattern(r"^@@(.*)\n?", re.MULTILINE)
_RANGES = lazy_pattern(r" -(\d{1,9})(?:,\d+)? \+\d+(?:,\d+)? @@")
_NO_NEWLINE = "\\ "
_END_OF_FILE = "*** End of File"


def hunk_of(lines: list[str], first: int | None = None, doubt: Doubt = Doubt.NONE) -> Hunk:
    """`lines` have their signs but no newlines. `first` is the old line number in a unified diff's header."""
    signed: list[str] = []
    at_end = False
    for line in lines:
        if line.startswith(_NO_NEWLINE) and signed:
            signed[-1], at_end = signed[-1].removesuffix("\n"), True
        elif line[:1] in (" ", "-", "+", ""):
            signed.append((line or " ") + "\n")
    # A hunk with no old lines gives the number of the line before it.
    has_old = any(line[0] != "+" for line in signed)
    start = None if first is None else max(first - has_old, 0)
    return Hunk(tuple(signed), start, doubt, at_end)


def hunks_of_diff(diff: str, doubt: Doubt = Doubt.NONE) -> tuple[Hunk, ...]:
    """One file's unified diff, with or without its header and its line numbers."""
    opening, *parts = _HEADER.split(diff)
    if not opening.startswith(("--- ", "diff ")):
        parts = ["", opening, *parts]
    hunks, under = [], ""
    for header, body in zip(parts[::2], parts[1::2], strict=True):
        ranges = _RANGES.match(header)
        under = "" if ranges else header.strip() or under
        # Codex names a file's new path after its diff.
        lines = body.partition("\n\nMoved to: ")[0].removesuffix("\n").split("\n") if body else []
        hunk = hunk_of(lines, int(ranges[1]) if ranges else None, doubt)
        if hunk.lines:
            hunks.append(hunk._replace(under=under, at_end=hunk.at_end or _END_OF_FILE in lines))
            under = ""
    return tuple(hunks)


def edits_from_patch(text: str) -> list[Edit]:
    """The `*** Begin Patch` form. The text may have a shell command around it."""
    parts = _FILE.split(text.partition(BEGIN_PATCH)[2].partition("*** End Patch")[0])
    files = zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
    return [_edit(action, path.strip(), body) for action, path, body in files]


def edits_in(arguments: object) -> list[Edit]:
    """The edits of every `*** Begin Patch` text in a JSON value."""
    return [edit for text in leaves(arguments) if BEGIN_PATCH in text for edit in edits_from_patch(text)]


def _edit(action: str, path: str, body: str) -> Edit:
    if action == "Delete":
        return Edit(path, "delete")
    if action == "Add":
        added = hunk_of([line for line in body.split("\n") if line.startswith("+")])
        return Edit(path, "create", after=Text(tuple(side_of([added], "+"))))
    if moved := _MOVE.match(body):
        return Edit(moved[1].strip(), hunks=hunks_of_diff(body[moved.end() + 1 :], Doubt.ENDING), moved_from=path)
    return Edit(path, hunks=hunks_of_diff(body, Doubt.ENDING))
