"""The name that an export gets unless the user gives one."""

import re
from textwrap import shorten

from ..render.masking import MASK
from ..render.masking.repeats import is_distinctive
from ..render.text import TextRenderer

_SLUG = 40


def file_name(title: str, session_id: str, turn: int | None, extension: str) -> str:
    """Such as `add-gift-cards-282467f6.html`. `title` is as recorded, and `turn` counts from 1."""
    parts = [_slug(title) or "session", re.sub(r"\W", "-", session_id[:8])]
    if turn is not None:
        parts.append(str(turn))
    return f"{'-'.join(parts)}.{extension}"


def _slug(title: str) -> str:
    """A word that could be a password is left out too: only the rest of the session might show that it is one."""
    masked = TextRenderer(emails=True).line(title).replace(MASK, " ")
    harmless = [word for word in masked.split() if not is_distinctive(word.strip("\"'`()[],.:;?…"))]
    words = re.findall(r"[^\W_]+", " ".join(harmless).lower())
    return shorten(" ".join(words), _SLUG, placeholder="").replace(" ", "-")
