"""The edits in Codex's `FileChange` events."""

from ...model.edits import Edit, whole_text
from ...model.records import Record, string
from ..formats.patches import BEGIN_PATCH, hunks_of_diff

EDIT_MARKS = (BEGIN_PATCH.encode(), b'"changes"')
"""For each edit there is a line with the file's name and one of these."""


def edit_of(path: str, change: Record) -> Edit:
    content = change.get("content")
    text = whole_text(path, content) if type(content) is str else None
    match change.get("type"):
        case "add":
            return Edit(path, "create", after=text)
        case "delete":
            return Edit(path, "delete", before=text)
    hunks = hunks_of_diff(string(change.get("unified_diff")))
    if new_path := string(change.get("move_path")):
        return Edit(new_path, hunks=hunks, moved_from=path)
    return Edit(path, hunks=hunks)
