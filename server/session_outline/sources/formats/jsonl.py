"""What sources that keep one JSON record a line have in common."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from cachetools import LRUCache

from ...model.damage import pieces, records_in
from ...model.errors import UnreadableError
from ...model.jobs import Job
from ...model.records import MAX_VALUES, Record, decode, is_too_dense, moment
from ...model.session import Outline, ignored, problem
from ...model.work import Work
from ...system.lines import MAX_LINE, NOT_LINES, Batch, Lines, positioned
from ..reader import Reader

NOT_A_RECORD = problem("not a JSON object")
DAMAGED = problem("damaged line")
"""A line that held more than a record. The whole records in it were read."""
_KEPT_WORK = 8
_LINES_IN_A_SLICE, _PARSED_IN_A_SLICE = 600, 150


class Parser(ABC):
    """A source's pure core: records in, an outline out. It never raises on what a record holds."""

    def __init__(self) -> None:
        self.outline = Outline()
        self.damaged: set[int] = set()
        """The positions of the lines from which records were recovered."""

    @abstractmethod
    def take(self, record: Record, at: int) -> str:
        """Add a record to the outline, and return its entry for the ledger."""

    def parse(self, lines: list[bytes], at: int) -> None:
        for line in lines:
            self.parse_line(line, at)
            at += len(line)

    def parse_line(self, line: bytes, at: int) -> None:
        record = decode(line)
        if record is not None:
            self.outline.ledger[self.take(record, at)] += 1
        elif line.strip():
            self.outline.ledger[self._recover(line, at)] += 1
        else:
            self.outline.ledger[ignored("blank line")] += 1

    def _recover(self, line: bytes, at: int) -> str:
        for piece in pieces(line):
            if piece.record:
                self.damaged.add(at)
                self.take(piece.record, at + piece.offset)
            else:
                self.take_unreadable(piece.data)
        if at in self.damaged:
            return DAMAGED
        return problem(f"line of more than {MAX_VALUES:,} values") if is_too_dense(line) else NOT_A_RECORD

    def take_unreadable(self, opening: bytes) -> None:
        """Note a record that is damaged or past a limit. Only its first bytes can be relied on."""
        if self.opens_prompt(opening):
            self.outline.prompt_lost = True

    def opens_prompt(self, opening: bytes) -> bool:
        """Whether a record that begins with these bytes would have begun a turn."""
        del opening
        return False

    def skim(self, lines: list[bytes], at: int) -> None:
        """Give the outline that `parse` gives, without parsing lines that add nothing to it."""
        self.parse(lines, at)


class WorkParser(ABC):
    """The pure core for one turn's work. It is given the turn's records in order, as they come."""

    work: Work

    @abstractmethod
    def take(self, record: Record, at: int) -> None: ...

    def wants(self, line: bytes) -> bool:
        del line
        return True


P = TypeVar("P", bound=Parser)
W = TypeVar("W", bound=WorkParser)


@dataclass(slots=True)
class _KeptWork(Generic[W]):
    parser: W
    end: int
    """The lines before this position have been given to it."""


class LineReader(Reader, Generic[P, W]):
    """Feeds lines to a parser, and a turn's lines again when its work is asked for."""

    start = 0
    """The position of its first line."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self._begin()

    @abstractmethod
    def new_parser(self) -> P: ...

    @abstractmethod
    def new_work_parser(self, index: int) -> W: ...

    def _begin(self) -> None:
        self.parser = self.new_parser()
        self.outline = self.parser.outline
        self.end = 0
        self._kept: LRUCache[str, _KeptWork[W]] = LRUCache(_KEPT_WORK)
        self._unparsed: Batch | None = None

    def read(self) -> bool:
        batch = self._unparsed or self.lines.read()
        self.progress = self.lines.progress
        if batch is None:
            if self.outline.ledger[NOT_A_RECORD] > 1 and self.outline.ledger[NOT_A_RECORD] == self._filled():
                raise UnreadableError(NOT_LINES)
            return False
        if batch.restart:
            self.restarts += 1
            self._begin()
            return True
        if batch.overlong:
            self.outline.ledger[problem(f"line longer than {MAX_LINE >> 20} MB")] += batch.overlong
            self.parser.take_unreadable(batch.opening)
        most = _PARSED_IN_A_SLICE if self.thorough else _LINES_IN_A_SLICE
        lines, rest = batch.lines[:most], batch.lines[most:]
        self.end = batch.at + sum(map(len, lines))
        self._unparsed = Batch(self.end, rest) if rest else None
        if self.thorough:
            self.parser.parse(lines, batch.at)
        else:
            self.parser.skim(lines, batch.at)
        if self.outline.turns:
            self.outline.turns[-1].end = self.end
        return True

    def _filled(self) -> int:
        return self.outline.ledger.total() - self.outline.ledger[ignored("blank line")]

    def work(self, index: int) -> Job[Work]:
        parser = yield from self.parse_work(index)
        return parser.work

    def parse_work(self, index: int) -> Job[W]:
        """The parser of a turn's work. Recent ones are kept, so that a running turn costs only its new lines."""
        turn = self.outline.turns[index]
        end = turn.end
        kept = self._kept.get(turn.key)
        if kept is None or kept.parser.work.turn is not turn or kept.end > end:
            kept = self._kept[turn.key] = _KeptWork(self.new_work_parser(index), turn.start)
        if kept.end < end:
            for at, line in positioned(self.lines.between(kept.end, end)):
                if at < kept.end:
                    continue  # Another job on the same turn has taken it.
                if kept.parser.wants(line) or at in self.parser.damaged:
                    for offset, record in records_in(line):
                        kept.parser.take(record, at + offset)
                kept.end = at + len(line)
                yield
            kept.end = max(kept.end, end)
        return kept.parser

    def records(self, start: int, end: int) -> Iterator[tuple[int, Record]]:
        for at, line in positioned(self.lines.between(start, end)):
            for offset, record in records_in(line):
                yield at + offset, record

    def span(self) -> tuple[float, float] | None:
        times = [time for _, record in self.records(0, self.end) if (time := moment(record.get("timestamp")))]
        return (min(times), max(times)) if times else super().span()


def lines_of(records: Iterable[object]) -> bytes:
    return "".join(json.dumps(record, separators=(",", ":"), default=dict) + "\n" for record in records).encode()
