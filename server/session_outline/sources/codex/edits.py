"""The edits in Codex's `FileChange` events."""

from ...model.edits import Edit, whole_text
from ...model.records import Record, string
from ..formats.patches import hunks_of_diff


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
