"""The two ends of a replay, as lists of lines in which None is an unknown line."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from ..edits import Doubt, core_of
from .replay import Replay
from .spelling import TELLING, Indentation, bare, mostly_crlf, substance
from .weave import Line

GAP = "⋯\n"
"""Stands for a line that the store does not have, or for any number of them where it has no line numbers."""

Side = list[str | None]


def as_reviewed(replay: Replay) -> tuple[Side, Side]:
    """The file without the agent's edits and with them. What others did is on both sides, or on neither.

    Where they rewrote, moved or removed the agent's lines, the agent's own stand in place of theirs.
    """
    lines = list(replay.weave.every_line())
    if not replay.existed:
        # A new file has no earlier side, for another's lines to stand on.
        return _spelt([], [line for line in lines if line.is_agents], replay)
    taken = {core_of(line.text or "") for line in lines if line.removed_by and line.is_agents}
    moved = {core for core in taken if substance(core) >= TELLING}
    lines = [line for line in lines if not _stands_in(line, moved)]
    before = [line for line in lines if line.added_by != "agent" and line.removed_by != "other"]
    after = [line for line in lines if line.removed_by is None or line.is_agents]
    return _spelt(before, after, replay)


def as_left(replay: Replay) -> Side:
    """The file as it was after the last edit."""
    return _spelt([], replay.weave.lines, replay)[1]


def as_found(replay: Replay, today: Sequence[str] = ()) -> tuple[Side, Side]:
    """The file as the agent found it, and as that would be with the agent's edits alone.

    `today` are its lines now. They show its endings and tabs, where the store does not.
    """
    lines = list(replay.weave.every_line())
    before = [line for line in lines if line.added_by is None]
    after = [line for line in lines if replay.exists and _stays(line)]
    return _spelt(before, after, replay, today)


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
    if line.added_by == "agent":
        return line.removed_by == "other" and line.is_agents
    return line.removed_by != "other"


def _stands_in(line: Line, moved: set[str]) -> bool:
    """Whether it is someone else's version of a line that is shown itself."""
    if line.added_by != "other":
        return False
    if line.overwrites_agent or (line.replaces and line.removed_by == "agent"):
        return True
    return core_of(line.text or "") in moved


def _stays(line: Line) -> bool:
    if line.added_by is None:
        return line.removed_by != "agent"
    return line.is_agents


def _spellings(replay: Replay, today: Sequence[str]) -> dict[Line, str]:
    """For the lines that are in doubt, their likeliest spelling: that of the lines that are not."""
    lines = [line for line in replay.weave.every_line() if line.text is not None]
    if not any(line.doubt for line in lines):
        return {}
    spelt = _with_tabs(lines, [*today, *replay.samples])
    # Writing a file anew can change its endings, so the lines that it had are judged apart from those that it has.
    sure = [line for line in lines if not line.doubt]
    otherwise = mostly_crlf(_texts(sure))
    if otherwise is None:
        otherwise = mostly_crlf(today)
    elif not any("\r" in text for text in _texts(sure)):
        return spelt
    had = mostly_crlf(_texts(line for line in sure if line.added_by != "agent"))
    has = mostly_crlf(_texts(line for line in sure if line.removed_by is None))
    for line in lines:
        crlf, text = has if line.added_by == "agent" else had, spelt.get(line, line.text or "")
        if line.doubt and (otherwise if crlf is None else crlf) and text.endswith("\n"):
            spelt[line] = bare(text) + "\r\n"
    return spelt


def _with_tabs(lines: list[Line], samples: list[str]) -> dict[Line, str]:
    doubtful = {line: line.text for line in lines if line.doubt == Doubt.TABS and line.text}
    sure = [*samples, *_texts(line for line in lines if line not in doubtful)] if doubtful else []
    if "\t" not in "".join(sure):
        return {}
    indentation = Indentation(sure)
    return {line: indentation.restored(text) for line, text in doubtful.items() if text.startswith("  ")}


def _texts(lines: Iterable[Line]) -> list[str]:
    return [line.text for line in lines if line.text]


def _spelt(before: list[Line], after: list[Line], replay: Replay, today: Sequence[str] = ()) -> tuple[Side, Side]:
    spellings = _spellings(replay, today)
    return [spellings.get(line, line.text) for line in before], [spellings.get(line, line.text) for line in after]
