"""Which of a session's edits wrote each line of a text.

The edits are replayed, and the lines that they leave are then looked for in the text. The search starts from lines
that each has only once, and spreads to their neighbours. So a common line has an author only as part of a run.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from ..edits import core_of
from .made import MadeEdit
from .replay import Replay
from .spelling import TELLING, substance
from .weave import Line, Weave


class Lines:
    """Lines to compare, without their indentation, which formatters change. None is an unknown stretch."""

    def __init__(self, lines: Sequence[str | None]) -> None:
        self.cores = [None if line is None else core_of(line) for line in lines]
        counts = Counter(self.cores)
        self.single = {core: index for index, core in enumerate(self.cores) if core and counts[core] == 1}


class _Record(NamedTuple):
    """A file as some edits left it."""

    lines: Lines
    authors: list[MadeEdit | None]
    whole: bool
    removed: dict[str, MadeEdit]
    """The telling lines that an edit wrote and that are gone, by their cores."""


class History:
    """One session's edits of one file. Pure, and safe on any thread. They are replayed once, on first use."""

    def __init__(self, edits: Sequence[MadeEdit]) -> None:
        self.edits = edits

    def authors(self, text: Lines) -> Iterator[tuple[int, MadeEdit]]:
        """The indexes of the text's lines that an edit is known to have written, each with that edit."""
        for record in self._records:
            aligned = {index: known for known, index in _aligned(record.lines, text, record.whole)}
            yield from ((index, author) for index, known in aligned.items() if (author := record.authors[known]))
            # Restoring a file leaves no record, and brings back lines that later edits had removed.
            for core in record.removed.keys() & text.single.keys():
                if text.single[core] not in aligned:
                    yield text.single[core], record.removed[core]

    @cached_property
    def _records(self) -> list[_Record]:
        """A rewind may or may not have restored the file, and a deleted file may have been restored or moved."""
        standing = [made for made in self.edits if not made.rewound]
        versions = [standing, self.edits] if len(standing) < len(self.edits) else [standing]
        return [_record(edits[:-1] if edits[-1].edit.kind == "delete" else edits) for edits in versions if edits]


def _record(edits: Sequence[MadeEdit]) -> _Record:
    replay = Replay()
    for _, of_turn in groupby(edits, key=lambda made: made.turn):
        for made in of_turn:
            replay.apply(made)
        _follow_moves(replay.weave)
    lines, removed = replay.weave.lines, _removed(replay.weave)
    for line in lines:
        if line.added_by == "other" and line.text and not line.author:
            line.author = removed.get(core_of(line.text))
    kept = [line for at, line in enumerate(lines) if line.text is not None or not at or lines[at - 1].text is not None]
    texts, authors = Lines([line.text for line in kept]), [line.author for line in kept]
    return _Record(texts, authors, replay.weave.is_whole, removed)


def _removed(weave: Weave) -> dict[str, MadeEdit]:
    lines = list(weave.every_line())
    gone = {core_of(line.text): line.author for line in lines if line.removed_by and line.author and line.text}
    older = {core_of(line.text) for line in lines if line.text and not line.added_by} if gone else set()
    return {core: author for core, author in gone.items() if core not in older and substance(core) >= TELLING}


def _follow_moves(weave: Weave) -> None:
    """After a turn: the lines that it moved or indented keep their authors, though a diff calls them new."""
    added, removed = set(weave.added), set(weave.removed)
    weave.added, weave.removed = [], []
    if not any(map(substance, _cores(added) & _cores(removed))):
        return
    old = [
        line
        for line in weave.every_line()
        if (line.removed_by is None or line in removed) and not (line in added and line.added_by == "agent")
    ]
    authors = [line.author for line in old]
    before, after = Lines([line.text for line in old]), Lines([line.text for line in weave.lines])
    for left, right in _aligned(before, after, whole=False):
        weave.lines[right].author = authors[left]


def _cores(lines: set[Line]) -> set[str]:
    return {core_of(line.text) for line in lines if line.text}


def _aligned(known: Lines, text: Lines, whole: bool) -> Iterator[tuple[int, int]]:
    """The indexes of the lines that are the same one in both. `whole` says that `known` is all of a file."""
    if whole and known.cores == text.cores:
        yield from ((index, index) for index in range(len(text.cores)))
        return
    runs = _runs(known, text)
    is_same_file = whole and 2 * sum(len(run) for _, run in runs) >= len(known.cores)
    for offset, run in runs:
        same = [index for index in run if text.cores[index] == known.cores[index - offset]]
        if _has_substance((text.cores[index] for index in same), 1 if is_same_file else TELLING):
            yield from ((index - offset, index) for index in same)


def _runs(known: Lines, text: Lines) -> list[tuple[int, range]]:
    """Runs of the text's lines that are also known, each with how far it has moved.

    A run goes on past a line that was revised in place. A line that could belong to either of two runs goes to the
    first, as the `}` before an inserted function does.
    """
    seeds = sorted((text.single[core], index) for core, index in known.single.items() if core in text.single)
    taken: set[int] = set()

    def take(index: int, offset: int) -> bool:
        source = index - offset
        if not (0 <= source < len(known.cores) and 0 <= index < len(text.cores)) or source in taken:
            return False
        old, new = known.cores[source], text.cores[index]
        if old is None or new is None:
            return False
        if old != new and (old in text.single or new in known.single or not _is_revision(old, new)):
            return False
        taken.add(source)
        return True

    forward: list[tuple[int, int, int]] = []
    stop = 0
    for start, source in seeds:
        if start >= stop:
            stop = start
            while take(stop, start - source):
                stop += 1
            forward.append((start - source, start, stop))
    runs, floor = [], 0
    for offset, start, stop in forward:
        while start > floor and take(start - 1, offset):
            start -= 1
        runs.append((offset, range(start, stop)))
        floor = stop
    return runs


def _is_revision(old: str, new: str) -> bool:
    """Most of its words are the same."""
    one, other = old.split(), new.split()
    return 2 * len(set(one) & set(other)) > max(len(one), len(other))


def _has_substance(cores: Iterable[str | None], least: int) -> bool:
    total = 0
    for core in cores:
        total += substance(core or "")
        if total >= least:
            return True
    return False
