"""The edits in Codex's `FileChange` events."""

from collections.abc import Iterator

from ...model.edits import Edit, whole_text
from ...model.records import Record, mapping, string
from ..formats.patches import BEGIN_PATCH, edits_in, hunks_of_diff
from .events import arguments_of, kind_and_body

EDIT_MARKS = (BEGIN_PATCH.encode(), b'"changes"')
"""For each edit there is a line with the file's name and one of these."""


def edits_in_line(record: Record) -> Iterator[tuple[str, list[Edit]]]:
    """What a call asks for, or what an event reports, known from that line alone."""
    _, body = kind_and_body(record, bare="payload" not in record)
    reported = [edit_of(path, mapping(change)) for path, change in mapping(body.get("changes")).items()]
    yield "", reported or edits_in(arguments_of(body))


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
