"""A session of which only the prompts can be shown, since Entire lists those apart from the transcript."""

from ...model.jobs import Job, in_one_slice
from ...model.session import USED, Outline, Turn
from ...model.work import Work
from ..reader import Reader
from .checkpoints import Snapshot


class StoredPrompts(Reader):
    def __init__(self, why: str) -> None:
        """`why` says that there is no more."""
        self.outline = Outline()
        self.checkpoints: list[str | None] = []
        """For each turn, the first one that has it."""
        self._why = why

    def add(self, snapshot: Snapshot, prompts: list[str]) -> None:
        """Snapshots come oldest first. Each lists either all prompts so far, or those of its own part."""
        outline = self.outline
        for prompt in prompts[self._overlap(prompts) :]:
            at = len(outline.turns)
            outline.add(Turn(prompt, "prompt", f"{snapshot.session} stored {at}", snapshot.time or None, at, at + 1))
            outline.say("output", self._why, at)
            outline.ledger[USED] += 1
            self.checkpoints.append(snapshot.checkpoint)

    def _overlap(self, prompts: list[str]) -> int:
        """How many of the first prompts are here already."""
        known = [turn.prompt for turn in self.outline.turns]
        if prompts == known[: len(prompts)] and len(prompts) > 1:
            return len(prompts)
        sizes = range(min(len(known), len(prompts)), 0, -1)
        return next((size for size in sizes if known[-size] == prompts[0] and known[-size:] == prompts[:size]), 0)

    def read(self) -> bool:
        return False

    def work(self, index: int) -> Job[Work]:
        return in_one_slice(lambda: Work(self.outline.turns[index]))
