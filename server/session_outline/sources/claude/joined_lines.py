"""The files of a continued session as one run of lines, without the history that each copies from those before."""

from collections import deque
from collections.abc import Iterator

from ...model.damage import records_in
from ...model.lazy import lazy_pattern
from ...model.records import string
from ...system.lines import END, Batch
from ...system.tail import Tail

_UUID = lazy_pattern(rb'"uuid": ?"([^"]++)"')


class JoinedLines:
    """`Lines` whose positions run on from one file to the next. A copied line leaves a gap."""

    def __init__(self, paths: list[str]) -> None:
        self._paths = paths
        self._rewind()

    def _rewind(self) -> None:
        self._tails = [Tail(path) for path in self._paths]
        self.starts = [0]
        """The position of each file that has been reached."""
        self._end = 0
        self._earlier_uuids: set[bytes] = set()
        self._own_uuids: set[bytes] = set()
        self._copies: set[int] = set()
        self._ready: deque[Batch] = deque()

    @property
    def progress(self) -> float:
        return sum(tail.progress for tail in self._tails) / len(self._tails)

    def read(self) -> Batch | None:
        if self._ready:
            return self._ready.popleft()
        index = len(self.starts) - 1
        is_last = index == len(self._tails) - 1
        batch = self._tails[index].read()
        if batch is None and is_last:
            # Growth of an earlier file moves all that follows it.
            return self._restart() if any(tail.read() for tail in self._tails[:-1]) else None
        if batch is None:
            self.starts.append(self._end)
            self._earlier_uuids |= self._own_uuids
            return Batch(self._end, [])
        if batch.restart:
            return self._restart()
        batch = batch._replace(at=self.starts[index] + batch.at)
        self._note_copies(batch, keep_uuids=not is_last)
        self._ready += self._without_copies(batch)
        return self._ready.popleft()

    def _restart(self) -> Batch:
        self._rewind()
        return Batch(0, [], restart=True)

    def _note_copies(self, batch: Batch, keep_uuids: bool) -> None:
        at = batch.at
        for line in batch.lines:
            uuids = _UUID.findall(line)
            if not self._earlier_uuids.isdisjoint(uuids) and self._is_copy(line):
                self._copies.add(at)
            elif keep_uuids:
                self._own_uuids.update(uuids)
            at += len(line)
        self._end = at

    def _is_copy(self, line: bytes) -> bool:
        uuids = {string(record.get("uuid")).encode() for _, record in records_in(line)}
        return bool(uuids) and uuids <= self._earlier_uuids

    def _without_copies(self, batch: Batch) -> list[Batch]:
        runs, at = [batch._replace(lines=[])], batch.at
        for line in batch.lines:
            is_copy = at in self._copies
            at += len(line)
            if not is_copy:
                runs[-1].lines.append(line)
            elif runs[-1].lines:
                runs.append(Batch(at, []))
            else:
                runs[-1] = runs[-1]._replace(at=at)
        return runs

    def between(self, start: int, end: int) -> Iterator[Batch]:
        for tail, first, last in zip(self._tails, self.starts, [*self.starts[1:], END], strict=False):
            if start < last and first < end:
                for batch in tail.between(max(start, first) - first, min(end, last) - first):
                    yield from self._without_copies(batch._replace(at=first + batch.at))
