"""Output for programs and pipes."""

import json
import sys
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import TypeVar

from ..render.plain import clean, escape_controls
from .streams import discard

T = TypeVar("T")


def print_json(value: object) -> None:
    print(escape_controls(json.dumps(value, ensure_ascii=False)), flush=True)


def warn(message: str) -> None:
    try:
        print(f"session-outline: {clean(message)}", file=sys.stderr)
    except OSError:  # There is no one to tell, as when the terminal has gone.
        discard(sys.stderr)


def iso(time: float | None) -> str | None:
    if time is None:
        return None
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def with_progress(items: list[T], label: str, is_long: bool) -> Iterable[T]:
    """Short work, and work in a script, shows nothing."""
    if not is_long or not sys.stderr.isatty():
        return items
    from .terminal import track

    return track(items, label)
