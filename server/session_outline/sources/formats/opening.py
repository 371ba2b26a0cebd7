"""Reading only as much of a session as its row in a list needs."""

from ...model.session import Outline, Turn
from ..interface import Reader

_MOST_WITHOUT_PROMPT = 1 << 20
"""Bytes of turns in which a first prompt is still looked for. A session may have none at all."""


def read_to_first_prompt(reader: Reader) -> Outline:
    while reader.read():
        turns = reader.outline.turns
        if first_prompt(reader.outline) or (turns and turns[-1].end - turns[0].start > _MOST_WITHOUT_PROMPT):
            break
    return reader.outline


def first_prompt(outline: Outline) -> Turn | None:
    return next((turn for turn in outline.turns if turn.kind != "unprompted"), None)
