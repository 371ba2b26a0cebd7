"""Text with nothing in it that acts: no control codes, no terminal escapes, no bidirectional overrides."""

import unicodedata
from datetime import datetime

from ..model.lazy import lazy_pattern
from ..model.pieces import piecewise
from ..model.screen_text import TERMINAL_ESCAPES

_BREAKS = lazy_pattern("\r\n?|[\v\f\x85\u2028\u2029]")
# Joiners and direction marks stay: emoji and scripts need them.
_ACTIVE = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
_CONTROLS = lazy_pattern(f"[{_ACTIVE}]")


def clean(text: str) -> str:
    """Keeps line breaks and tabs."""
    return piecewise(_clean_lines, text)


def _clean_lines(text: str) -> str:
    # The first test is several times quicker, and passes most text.
    if not text.replace("\n", "").isprintable() and _CONTROLS.search(text):
        text = _CONTROLS.sub("", _BREAKS.sub("\n", TERMINAL_ESCAPES.sub("", text)))
    return unicodedata.normalize("NFC", text)


def one_line(text: str, limit: int) -> str:
    """`text` must be `clean`."""
    line = " ".join(text[: limit + 20].split())
    if len(line) <= limit < len(text) - 20:  # So much of the start was space that more of the text fits.
        line = " ".join(text.split(None, limit)[:limit])
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def escape_controls(json_text: str) -> str:
    """JSON escapes only the first 32 control characters itself."""
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", json_text)


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}h {minutes}m" if hours else f"{minutes}m {rest}s" if minutes else f"{rest}s" if rest else "<1s"


def tokens(count: int) -> str:
    for size, letter in ((1e9, "B"), (1e6, "M")):
        if count >= size * 0.99995:
            return f"{count / size:.1f}{letter}"
    return f"{count / 1e3:.1f}k" if count >= 1000 else str(count)


def local_time(time: float) -> str:
    return datetime.fromtimestamp(time).astimezone().strftime("%Y-%m-%d %H:%M")
