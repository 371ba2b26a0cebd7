"""Reading only as much of a session as its row in a list needs."""

from ...model.session import Outline, Turn

_MOST_WITHOUT_PROMPT = 1 << 20
"""Bytes of turns in which a first prompt is still looked for. A session may have none at all."""


def has_its_opening(outline: Outline, end: int) -> bool:
    """Whether reading can stop. `end` is how far it has come."""
    if not outline.turns:
        return False
    return first_prompt(outline) is not None or end - outline.turns[0].start > _MOST_WITHOUT_PROMPT


def first_prompt(outline: Outline) -> Turn | None:
    for turn in outline.turns:
        if turn.kind != "unprompted":
            return turn
    return None
