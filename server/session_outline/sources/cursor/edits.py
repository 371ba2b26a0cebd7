"""What the result of one of Cursor's edit tools adds to the edit that was asked for."""

from collections.abc import Callable

from ...model.edits import Doubt, Edit, Hunk, whole_text
from ...model.records import Record, count, mapping, mappings, string
from ..formats.patches import hunk_of


def as_applied(asked: Edit, result: Record, content: Callable[[str], str | None]) -> Edit:
    """`content` gives the text of a file that the result names by its key."""
    path = asked.path
    before_key, after_key = string(result.get("beforeContentId")), string(result.get("afterContentId"))
    after = content(after_key) if after_key else None
    if after is not None and not before_key:
        return Edit(path, "create", after=whole_text(path, after))
    before = content(before_key) if before_key else None
    if before is not None and after is not None:
        return Edit(path, before=whole_text(path, before), after=whole_text(path, after))
    hunks = tuple(hunk for hunk in map(_hunk, mappings(mapping(result.get("diff")).get("chunks"))) if hunk.lines)
    return asked._replace(hunks=hunks, replacements=()) if hunks and asked.kind == "update" else asked


def _hunk(chunk: Record) -> Hunk:
    text = string(chunk.get("diffString"))
    # Each line has its sign and then a space.
    lines = [line[:1] + line[2:] for line in text.removesuffix("\n").split("\n")] if text else []
    first = count(chunk.get("oldStart"))
    hunk = hunk_of(lines, doubt=Doubt.ENDING)
    return hunk._replace(start=first - 1) if first else hunk
