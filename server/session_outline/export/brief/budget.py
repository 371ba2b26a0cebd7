"""Making a brief as full as its budget allows.

A brief is drafted with some `room`: about the number of characters that its newest text may take. Older texts get a
smaller share of it, and those whose share is too small are left out. The largest room that fits is searched for.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

BUDGET = 8000
_GROWTH = 1.25
"""Small, because a draft that proves too long has loaded its turns in vain."""
_FIRST_ROOM, _MOST_ROOM = 20, 100 * BUDGET


@dataclass
class Draft:
    lines: list[str] = field(default_factory=list)
    is_complete: bool = True
    """More room would add nothing."""

    def add_section(self, title: str, lines: list[str]) -> None:
        if lines:
            self.lines += [f"## {title}", "", *lines, ""]

    @property
    def text(self) -> str:
        return "\n".join(self.lines).rstrip("\n") + "\n"

    @property
    def fits(self) -> bool:
        """In UTF-16 units too, which is how browsers and editors count."""
        return len(self.text.encode("utf-16-le")) <= 2 * BUDGET


def fitted(draft: Callable[[int], Draft]) -> str:
    """With no room, a draft must hold only parts of a bounded length."""
    best, enough, too_much = draft(0), 0, None
    while not best.is_complete and enough < _MOST_ROOM:
        if too_much is not None and too_much - enough <= 1 + enough // 100:
            break
        room = max(_FIRST_ROOM, int(enough * _GROWTH)) if too_much is None else (enough + too_much) // 2
        attempt = draft(room)
        if attempt.fits:
            best, enough = attempt, room
        else:
            too_much = room
    return best.text
