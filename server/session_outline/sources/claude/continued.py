"""A conversation that went on under a new id, as it does when it is sent to the background."""

from bisect import bisect_right
from math import inf, nextafter

from ...model.jobs import Job
from ...model.session import Summary
from ...system.workspace import Workspace
from ..interface import Entry, RawText, Traces
from .edits import EDIT_MARKS, edits_in_line
from .entry import ClaudeEntry
from .files import SessionFiles
from .joined_lines import JoinedLines
from .reader import ClaudeReader
from .titles import Titles


class ContinuedEntry(Entry):
    """`parts` are its files, oldest first. That of the newest id may have no messages, or be missing, as yet."""

    def __init__(self, session: str, parts: list[ClaudeEntry]) -> None:
        self.id, self.path, self._parts = session, parts[-1].path, parts
        self.former_ids = tuple(part.id for part in parts if part.id != session)
        self._files = _ContinuedFiles([part.path for part in parts])
        self.restamp()

    def restamp(self) -> None:
        self.stamp = self._parts[-1].stamp._replace(size=sum(part.stamp.size for part in self._parts))

    def summary(self) -> Summary | None:
        summaries = [summary for part in self._parts if (summary := part.summary())]
        if not summaries:
            return None
        titles = Titles()
        for part in self._parts:
            titles.custom = part.titles.custom or titles.custom
            titles.generated = part.titles.generated or titles.generated
        title = titles.best(titles.holds, self._files.chose_title) or summaries[0].title
        return summaries[-1]._replace(title=title, cwd=summaries[0].cwd)

    def resolve_title(self) -> Job[None]:
        for part in self._parts:
            yield from part.resolve_title()

    def prompted(self) -> Job[float]:
        for part in reversed(self._parts):
            if time := (yield from part.prompted()):
                return time
        return 0.0

    def edit_traces(self) -> Job[Traces]:
        paths = []
        for part in self._parts:
            paths += (yield from part.edit_traces()).paths
        return Traces(paths, EDIT_MARKS, edits_in_line)

    def raw_text(self, with_work: bool) -> Job[RawText | None]:
        from .raw_text import raw_text_of

        return raw_text_of(self._files.paths, self._files, with_work)

    def folder(self, workspace: Workspace) -> str | None:
        return next((folder for part in self._parts if (folder := part.folder(workspace))), None)

    def reader(self) -> ClaudeReader:
        return _ContinuedReader(self.id, self._files, self._parts[:-1])


class _ContinuedFiles(SessionFiles):
    """What was kept under an earlier id stays there."""

    def __init__(self, paths: list[str]) -> None:
        super().__init__(paths[-1])
        self.paths, self.parts = paths, [SessionFiles(path) for path in paths]

    def folders(self, name: str) -> Job[list[str]]:
        folders = []
        for part in self.parts:
            folders += yield from part.folders(name)
        return folders

    def chose_title(self, title: str) -> bool:
        return all(part.chose_title(title) for part in self.parts)


class _ContinuedReader(ClaudeReader):
    def __init__(self, session: str, files: _ContinuedFiles, earlier: list[ClaudeEntry]) -> None:
        self._session, self._parts, self._joined = session, files.parts, JoinedLines(files.paths)
        self._paths, self._earlier = files.paths, earlier
        super().__init__(self._joined, files)

    def paths(self) -> list[str]:
        return self._paths

    def newest_files_first(self) -> list[SessionFiles]:
        return self._parts[::-1]

    def copied_until(self) -> float:
        last_active = max((summary.last_active for part in self._earlier if (summary := part.summary())), default=0.0)
        return nextafter(last_active, inf)

    def identify(self) -> None:
        self.note_origin(self._parts[0])
        self.outline.id = self._session
        if any(part.id == self.outline.forked_from for part in self._parts):
            self.outline.forked_from = None

    def backed_up_under(self, position: int) -> list[SessionFiles]:
        """Two ids can use one name for different backups, so those of the turn's own file come first."""
        own = bisect_right(self._joined.starts, position) - 1
        return [*self._parts[own::-1], *self._parts[own + 1 :]]
