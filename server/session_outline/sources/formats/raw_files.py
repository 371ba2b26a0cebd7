"""The bytes of a session that is kept in files of lines."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain
from typing import BinaryIO, NamedTuple

from ...model.byte_search import find
from ...model.errors import UnreadableError
from ...model.jobs import Job
from ...model.matcher import Span
from ...model.session import Turn
from ...model.sieve import Word, lines_found
from ...system.files import open_regular
from ...system.raw_search import chunks, lines_with_any
from ..interface import RawText

_CHUNK = 512 << 10
"""Each is passed over several times, so it should fit the processor's cache."""

Part = Callable[[bytes], bytes]


class Ties(NamedTuple):
    """How a line names what it is part of, such as a result its call. That may have begun in another turn."""

    naming: re.Pattern[bytes]
    opening_mark: bytes
    opening: re.Pattern[bytes]
    """Finds the same name in a line that has the mark."""
    reach: int | None = None
    """The most turns that can lie between the two."""


@dataclass(frozen=True)
class RawFiles(RawText):
    transcripts: list[str]
    side_files: dict[str, Collection[str]] = field(default_factory=dict)
    """In groups, each under a name by which all sessions know it."""
    searched_part: Part = bytes
    """A transcript's line without what this search does not look at, such as an image. Nothing may be left."""
    seams: tuple[bytes, ...] = ()
    """A line that has one may spell a word that its bytes do not, as the reader takes markup out of it."""
    side_marks: tuple[bytes, ...] = ()
    """A line that has one leads to a side file, as does any turn that `delegates`."""
    ties: Ties | None = None
    is_reply: Callable[[bytes], bool] = lambda _: False
    """True only for a line that has nothing but words of the agent's in the conversation."""

    def _work_part(self, line: bytes) -> bytes:
        return b"" if self.is_reply(line) else self.searched_part(line)

    def may_hold(self, word: Word, known: dict[object, bool], only_work: bool) -> Job[bool]:
        for path in self.transcripts:
            if (yield from _holds(path, word, self.seams, self._work_part if only_work else self.searched_part)):
                return True
        return (yield from self._is_in_side_files(word, known))

    def _is_in_side_files(self, word: Word, known: dict[object, bool]) -> Job[bool]:
        for name, paths in self.side_files.items():
            if (word, name) not in known:
                known[word, name] = yield from _any_holds(list(paths), word, self.seams)
            if known[word, name]:
                return True
        return False

    def turns_with(self, word: Word, turns: list[Turn], known: dict[object, bool]) -> Job[set[int]]:
        if len(self.transcripts) > 1:  # Then a turn's position is no place in a file.
            return set(range(len(turns)))
        is_beside = yield from self._is_in_side_files(word, known)
        marks = (*self.seams, *self.side_marks) if is_beside else self.seams
        starts = [0, *(turn.start for turn in turns[1:])]
        names: defaultdict[int, set[bytes]] = defaultdict(set)
        with open_regular(self.transcripts[0]) as (file, stamp):
            for lines in _lines_with(file, stamp.size, word, marks, self._work_part):
                for at, line in lines:
                    names[bisect_right(starts, at) - 1].update(self.ties.naming.findall(line) if self.ties else ())
                yield
            found = set(names)
            if self.ties:
                found = yield from _tied_turns(file, [*starts, stamp.size], names, self.ties)
        return found | {index for index, turn in enumerate(turns) if is_beside and turn.delegates}


def _any_holds(paths: list[str], word: Word, marks: tuple[bytes, ...]) -> Job[bool]:
    for path in paths:
        try:
            if (yield from _holds(path, word, marks, bytes)):
                return True
        except UnreadableError:
            continue  # Its turn says so, and shows nothing of it.
    return False


def _holds(path: str, word: Word, marks: tuple[bytes, ...], searched_part: Part) -> Job[bool]:
    with open_regular(path) as (file, stamp):
        for lines in _lines_with(file, stamp.size, word, marks, searched_part):
            if any(lines):
                return True
            yield
    return False


def _lines_with(
    file: BinaryIO, size: int, word: Word, marks: tuple[bytes, ...], searched_part: Part
) -> Iterator[Iterator[tuple[int, bytes]]]:
    """For each chunk, the lines that may have the word or have a mark, with their positions."""

    def spans_in(data: bytes, end: int) -> Iterator[Span]:
        yield from word.lines_in(data, end)
        for mark in marks:
            yield from lines_found(data, end, partial(find, data, mark))

    def lines_in(chunk: bytes, end: int, at: int) -> Iterator[tuple[int, bytes]]:
        for start, stop in spans_in(chunk, end):
            line = chunk[start:stop]
            part = searched_part(line)
            if part and (len(part) == len(line) or any(spans_in(part, len(part)))):
                yield at + start, line

    at = 0
    for chunk, end, after in chunks(file, 0, size, _CHUNK):
        yield lines_in(chunk, end, at)
        at = after


def _tied_turns(file: BinaryIO, bounds: list[int], names: dict[int, set[bytes]], ties: Ties) -> Job[set[int]]:
    """Each turn, and back to where the names in it were opened. Turn `n` lies between bounds `n` and `n + 1`."""
    count = len(bounds) - 1
    reach = count if ties.reach is None else ties.reach

    @cache
    def opened_in(index: int) -> set[bytes]:
        lines = chain.from_iterable(lines_with_any(file, bounds[index], bounds[index + 1], (ties.opening_mark,)))
        return {name for line in lines for name in ties.opening.findall(line)}

    found = set(names)
    for index, unopened in names.items():
        near = range(max(index - reach, 0), min(index + reach + 1, count))
        if ties.reach is not None and found.issuperset(near):
            continue  # No tie could lead to another turn.
        earlier = index
        while unopened and earlier >= max(index - reach, 0):
            found.add(earlier)
            unopened -= opened_in(earlier)
            earlier -= 1
            yield
        if unopened:  # A result can also be written before its call.
            found.update(range(index, min(index + reach + 1, count)))
        if len(found) == count:
            break
    return found
