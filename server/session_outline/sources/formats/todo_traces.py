"""Telling from a session's bytes which turns may have changed the to-do list, which the outline does not say."""

from bisect import bisect_right

from ...model.byte_search import find
from ...model.jobs import Job
from ...system.lines import positioned
from ..reader import Reader
from .jsonl import LineReader

_MARKS = (b'"todos', b'"plan"', b'"plan\\"', b'"TaskCreate"', b'"TaskUpdate"')
"""Each call that changes a list has one. Its arguments may be JSON inside a string."""


def turns_with_todos(reader: Reader) -> Job[list[str]]:
    """Their keys, in order. A store that cannot be tested so gives all its turns."""
    turns = list(reader.outline.turns)
    if not isinstance(reader, LineReader) or not turns:
        return [turn.key for turn in turns]
    indexes = set()
    for batch in reader.lines.between(turns[0].start, reader.end):
        if _has_mark(b"".join(batch.lines)):
            marked = (at for at, line in positioned(iter([batch])) if _has_mark(line))
            indexes |= {bisect_right(turns, at, key=lambda turn: turn.start) - 1 for at in marked}
        yield
    return [turns[index].key for index in sorted(indexes)]


def _has_mark(data: bytes) -> bool:
    return any(find(data, mark) >= 0 for mark in _MARKS)
