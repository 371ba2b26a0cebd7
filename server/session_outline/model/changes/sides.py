"""The two ends of a replay, as lists of lines in which None is an unknown line."""

from collections.abc import Sequence
from itertools import chain, groupby

from ..edits import Doubt
from .replay import Replay
from .spelling import Style
from .weave import Line

GAP = "⋯\n"
"""Stands for a line that the store does not have, or for any number of them where it has no line numbers."""

Side = list[str | None]


def as_left(replay: Replay) -> tuple[Side, Side]:
    """The file as the agent left it, and as that would be without the agent's edits."""
    lines = replay.weave.every_line()
    before = [line for line in lines if line.added_by != "agent" and line.removed_by != "other"]
    return _spelt(before, replay), _spelt(replay.weave.lines, replay)


def as_found(replay: Replay, today: Sequence[str] = ()) -> tuple[Side, Side]:
    """The file as the agent found it, and as that would be with the agent's edits alone.

    `today` are its lines now. They show its endings and tabs, where the store does not.
    """
    lines = list(replay.weave.every_line())
    before = [line for line in lines if line.added_by is None]
    after = [line for line in lines if _stays(line)]
    return _spelt(before, replay, today), _spelt(after, replay, today)


def is_interleaved(replay: Replay) -> bool:
    """Whether something else changed the file between two edits, so that the two views differ."""
    return replay.shifted or any(map(_is_theirs, replay.weave.every_line()))


def shown(side: Side, replay: Replay) -> str:
    lines: list[str] = []
    for is_unknown, run in groupby(side, key=lambda line: line is None):
        if is_unknown and not replay.weave.numbered:
            lines.append(GAP)
        else:
            lines += [GAP if line is None else line for line in run]
    if not replay.weave.ends_here:
        lines.append(GAP)
    return "".join(ended(lines))


def ended(lines: list[str]) -> list[str]:
    """Only the last line may lack an ending. One that was the last in another version of the file gets one."""
    return [line if line.endswith("\n") else line + "\n" for line in lines[:-1]] + lines[-1:]


def _is_theirs(line: Line) -> bool:
    if line.added_by is None:
        return line.removed_by == "other"
    return line.added_by == "other" and line.removed_by != "other"


def _stays(line: Line) -> bool:
    if line.added_by is None:
        return line.removed_by != "agent"
    return line.added_by == "agent" and line.removed_by is None


def _spelt(lines: list[Line], replay: Replay, today: Sequence[str] = ()) -> Side:
    known = [(line.text, line.doubt) for line in lines if line.text is not None]
    has_endings = any(doubt == Doubt.NONE for _, doubt in known)
    from_disk = ((line, Doubt.ENDING if has_endings else Doubt.NONE) for line in today)
    style = Style(chain(from_disk, replay.style_samples(), known))
    return [style.restored(line.text, line.doubt) if line.text and line.doubt else line.text for line in lines]
