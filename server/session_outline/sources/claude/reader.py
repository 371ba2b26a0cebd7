"""A Claude Code transcript with its subagents."""

import time
from typing import TYPE_CHECKING

from ...model.jobs import Job, finish
from ...model.lazy import lazy_module
from ...model.records import Record
from ...model.work import Call, Work
from ...system.ending import Ending
from ...system.files import stamp_at
from ...system.lines import Lines
from ...system.tail import Tail
from ..formats.jsonl import LineReader
from ..meter import Meter
from ..reader import Exchanges, Reader
from .background import background_job
from .files import SessionFiles
from .meter import ClaudeMeter
from .outline import ClaudeParser

if TYPE_CHECKING:
    from . import work_loader
    from .backups import Backups
    from .work import ClaudeWorkParser
else:
    work_loader = lazy_module(".work_loader", __package__)

_JOB_LOOK_EVERY = 0.5
"""Seconds between looks for a background job's state, which can be written after the transcript."""


class ClaudeReader(LineReader[ClaudeParser, "ClaudeWorkParser"]):
    def __init__(self, lines: Lines, files: SessionFiles | None = None) -> None:
        self.files = files
        self._job_origin: str | None = None
        self._job_look_due = 0.0
        super().__init__(lines)

    def _begin(self) -> None:
        super()._begin()
        self._made_loader: work_loader.WorkLoader | None = None
        self._backups: dict[str, Backups] = {}

    def new_parser(self) -> ClaudeParser:
        return ClaudeParser()

    @property
    def _loader(self) -> "work_loader.WorkLoader":
        """Most sessions are only listed, shown or searched, and need none."""
        self._made_loader = self._made_loader or work_loader.WorkLoader(self, self.files)
        return self._made_loader

    def new_work_parser(self, index: int) -> "ClaudeWorkParser":
        return self._loader.new_parser(index)

    def read(self) -> bool:
        if super().read():
            return True
        self.describe()
        return False

    def describe(self) -> None:
        """Give the outline its title and its origin."""
        finish(self.parser.titles.find_leaves(self.lines.between(0, self.end)))
        self.outline.title = self.parser.titles.best(self._holds, self._chose_title)
        self.identify()

    def size(self) -> int:
        return sum(stamp.size for path in self.paths() if (stamp := stamp_at(path)))

    def ending(self, size: int, cwd: str | None) -> Reader:
        from .ending import ClaudeEnding  # It is a subclass.

        return ClaudeEnding(Ending(self.paths()[-1], size), self, cwd)

    def paths(self) -> list[str]:
        """The files that hold its lines, oldest first."""
        return [self.lines.path] if isinstance(self.lines, Tail) else []

    def newest_files_first(self) -> list[SessionFiles]:
        return [self.files] if self.files else []

    def copied_until(self) -> float:
        """Prompts before this time, in its newest file, are copies from an earlier one."""
        return 0.0

    def identify(self) -> None:
        if self.files:
            self.note_origin(self.files)

    def note_origin(self, files: SessionFiles) -> None:
        outline, first_id = self.outline, self.parser.first_id
        if self._job_origin is None and time.monotonic() >= self._job_look_due:
            self._job_origin = background_job(files).forked_from
            self._job_look_due = time.monotonic() + _JOB_LOOK_EVERY
        outline.forked_from = self._job_origin or outline.forked_from
        # In some versions, the history that a fork copies keeps the id of the session that it came from.
        if self.files and self.files.id == outline.id and first_id != files.id:
            outline.forked_from = outline.forked_from or first_id

    def backed_up_under(self, position: int) -> list[SessionFiles]:
        """The sessions among whose backups those of a turn that starts there may be."""
        del position
        return self.newest_files_first()

    def backups_at(self, position: int) -> list["Backups"]:
        from .backups import Backups  # Only work needs it.

        sessions = self.backed_up_under(position)
        for files in sessions:
            if files.id not in self._backups:
                self._backups[files.id] = Backups(files.project, files.id)
        return [self._backups[files.id] for files in sessions]

    def _chose_title(self, title: str) -> bool:
        return self.files is None or self.files.chose_title(title)

    def _holds(self, leaf: str) -> bool:
        return leaf in self.parser.first_at or self.parser.titles.holds(leaf)

    def work(self, index: int) -> Job[Work]:
        return (yield from self._loader.work(index))

    def editing_works(self, indexes: list[int]) -> Job[list[Work]]:
        from .edit_calls import editing_work  # Only a search for a file needs it.

        works = []
        for index in indexes:
            work = yield from editing_work(self, self.outline.turns[index])
            works.append(work or (yield from self.work(index)))
        return works

    def exchanges(self) -> Job[Exchanges]:
        if not any(turn.delegates for turn in self.outline.turns):
            return Exchanges({}, {})
        return (yield from self._loader.exchanges())

    def meter(self) -> Meter:
        return ClaudeMeter(self.lines, self.files)

    def may_have_edited(self, index: int, name: str, since: int) -> Job[bool]:
        if (yield from super().may_have_edited(index, name, since)):
            return True
        return (yield from self._loader.may_hold_shell_edit(index, name, since))

    def works_with_only(self, calls: set[str], records: list[Record]) -> Job[dict[str, Work | None] | None]:
        from .edit_calls import works_with_only  # Only blame needs it.

        return works_with_only(self, calls, records)

    def output(self, call: Call) -> str:
        return self.files.spilled(call.spill) if call.spill and self.files else call.output
