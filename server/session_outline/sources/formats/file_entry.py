"""What a list knows of a session that is one file of lines."""

from abc import abstractmethod
from contextlib import AbstractContextManager
from typing import BinaryIO

from ...model.jobs import Job
from ...model.session import Summary
from ...system.files import Stamp, keep_open, open_regular, stamp_at
from ...system.lines import backward
from ...system.tail import Bookmark
from ..interface import Entry


class FileEntry(Entry):
    """A session in one growing file, summarised from its two ends and afterwards from what is appended."""

    def __init__(self, session: str, path: str, stamp: Stamp) -> None:
        self.id, self.path, self.stamp = session, path, stamp
        self._looked: Stamp | None = None
        self._bookmark: Bookmark | None = None
        self._summary: Summary | None = None
        self._end = 0
        self._prompted = 0.0
        self._prompts_end = 0

    @abstractmethod
    def summarise_range(self, file: BinaryIO, start: int, end: int) -> Summary | None:
        """Summarise, having seen the lines before `start` already. At 0, forget what was seen."""

    def typed_at(self, line: bytes) -> float | None:
        """The time of a line that the user typed. Where lines have no times, the file's own serves."""
        del line
        return self._summary and self._summary.last_active

    def opened(self) -> AbstractContextManager[tuple[BinaryIO, Stamp]]:
        return open_regular(self.path)

    def notice_growth(self) -> None:
        stamp = stamp_at(self.path)
        if stamp and stamp.inode == self.stamp.inode and stamp.size > self.stamp.size:
            self.stamp = stamp

    def summary(self) -> Summary | None:
        if self._looked != self.stamp:
            with self.opened() as (file, stamp):
                keep_open(file)
                if self._summary is None or self._bookmark is None or not self._bookmark.holds(file, stamp):
                    self._summary, self._end, self._prompted, self._prompts_end = None, 0, 0.0, 0
                self._bookmark = Bookmark.at_end(file, stamp)
                self._summary = self.summarise_range(file, self._end, stamp.size)
                if self._bookmark.last.endswith(b"\n"):
                    self._end = stamp.size
                else:
                    # The last line is unfinished, and is read again next time.
                    self._end, _ = next(backward(file, self._end, stamp.size), (stamp.size, b""))
            self._looked = self.stamp
        return self._summary

    def prompted(self) -> Job[float]:
        summary, bookmark, end = self.summary(), self._bookmark, self._end
        if summary is None or bookmark is None:
            return 0.0
        time = self._prompted
        if self._prompts_end < bookmark.offset:
            time = (yield from self._last_typed(min(self._prompts_end, end), bookmark.offset)) or time
            if self._bookmark is bookmark:  # Or else the file has changed meanwhile.
                self._prompted, self._prompts_end = time, end
        return time

    def _last_typed(self, start: int, end: int) -> Job[float | None]:
        with self.opened() as (file, _):
            for _, line in backward(file, start, end):
                if time := self.typed_at(line):
                    return time
                yield
        return None
