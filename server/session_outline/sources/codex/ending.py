"""The last turns of a Codex thread, and which of them the lines before cannot change."""

from ...model.jobs import Job
from ...model.work import Work
from ...system.ending import Ending, NeedsWholeError
from ...system.lines import END
from .reader import CodexReader
from .rollouts import Rollout
from .turns import is_real_id


class CodexEnding(CodexReader):
    def __init__(self, rollout: Rollout, size: int) -> None:
        header = rollout.header()
        if header is None or rollout.packed or rollout.bare:
            raise NeedsWholeError
        lines = Ending(rollout.path, size)
        super().__init__(lines)
        if lines.start:
            self.parser.begin_rollout(header, bare=False)
        self._is_whole_file = lines.start == 0

    def first_certain(self) -> int:
        """A key depends on the earlier prompts of its task, and on all earlier ones if tasks have no real ids."""
        parser, origins = self.parser, self.parser.turns.origins
        unsure_until = -1 if self._is_whole_file else parser.first_task_ended_at or END
        first = len(origins)
        while first and origins[first - 1].prompt_at > unsure_until and is_real_id(origins[first - 1].task):
            first -= 1
        # Work without a prompt goes on from the turn before it.
        return first + 1 if first == 0 and origins and self.outline.turns[0].reason else first

    def work(self, index: int) -> Job[Work]:
        parser = yield from self.parse_work(index)
        if parser.delegations or parser.review:
            raise NeedsWholeError  # A subagent's rollout may begin with a copy of earlier turns.
        return (yield from super().work(index))
