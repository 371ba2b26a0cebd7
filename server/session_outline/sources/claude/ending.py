"""The last turns of a Claude Code transcript, and which of them the lines before cannot change."""

from ...model.byte_search import rfind
from ...model.jobs import Job
from ...model.work import Work
from ...system.ending import Ending, NeedsWholeError
from .files import SessionFiles
from .outline import ClaudeParser
from .reader import ClaudeReader

_UUID = b'"uuid":'
_LONGEST_UUID = 80


class _EndingParser(ClaudeParser):
    def __init__(self) -> None:
        super().__init__()
        self._uuids: set[str] = set()

    def skim(self, lines: list[bytes], at: int) -> None:
        for line in lines:
            if (found := rfind(line, _UUID)) >= 0:
                start = found + len(_UUID)
                value = line[start : start + _LONGEST_UUID].lstrip(b' "').partition(b'"')[0]
                self._uuids.add(value.decode("utf-8", "replace"))
        super().skim(lines, at)

    def first_certain(self, copied_until: float) -> int:
        turns, unmatched_at = self.outline.turns, self.queue.unmatched_at
        # Until the agent has said something, a prompt may be the repetition of one that was queued out of sight.
        spoken = (index for index, turn in enumerate(turns) if turn.segments and turn.segments[-1].at > unmatched_at)
        first = next(spoken, len(turns)) + 1
        parents = {turn.key: parent for parent, turn in self.rewinds.children.items()}
        latest = copied_until
        for index, turn in enumerate(turns):
            if turn.key in parents and parents[turn.key] not in self._uuids:
                first = max(first, index)  # It may be a rewind that abandons all before it.
            if (turn.time or latest) < latest:
                first = max(first, index + 1)  # It may be history that was written again.
            latest = max(latest, turn.time or 0.0)
        # A prompt that is sent as a message settles what was queued before it.
        return next((index for index in range(first, len(turns)) if turns[index].key in parents), len(turns))


class ClaudeEnding(ClaudeReader):
    parser: _EndingParser

    def __init__(self, lines: Ending, whole: ClaudeReader, cwd: str | None) -> None:
        super().__init__(lines, whole.files)
        self.start, self.outline.cwd = lines.start, cwd
        self._backed_up_under, self._copied_until = whole.newest_files_first(), whole.copied_until()

    def new_parser(self) -> ClaudeParser:
        return _EndingParser()

    def describe(self) -> None:
        """Only its turns are used."""

    def first_certain(self) -> int:
        return self.parser.first_certain(self._copied_until)

    def backed_up_under(self, position: int) -> list[SessionFiles]:
        del position
        return self._backed_up_under

    def work(self, index: int) -> Job[Work]:
        work = yield from super().work(index)
        if work.exchanges:
            raise NeedsWholeError  # A forked subagent's transcript repeats prompts of earlier turns.
        return work
