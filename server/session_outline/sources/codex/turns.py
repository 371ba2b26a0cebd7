"""A thread's turns: where each came from, its key, and what a backtrack or a fork does to them."""

from bisect import bisect_left
from dataclasses import dataclass, field
from zlib import crc32

from ...model.session import UNREADABLE_PROMPT, Outline, Turn
from ...system.lines import END

_UUID_LENGTH = 32


@dataclass(slots=True)
class Origin:
    """Where a turn came from. A task is one run of the agent, which Codex itself calls a turn."""

    task: str
    ordinal: int
    prompt_at: int
    steered: bool = False
    """It was typed while the task of an earlier turn ran."""
    from_agent: bool = False
    """Another agent sent it, as a subagent's task."""
    later_tasks: list[str] = field(default_factory=list)
    """Those that went on from it without a prompt."""
    injected: int = 0
    """Live messages in it that Codex counts as the user's, though nobody typed them."""
    numbered: int = 0
    """How many of its messages `Keys` has counted."""
    end: int = END
    """Lines from here on are of turns that are not listed."""


def is_real_id(task: str) -> bool:
    """Older versions number their tasks anew in each process."""
    return len(task) >= _UUID_LENGTH


class Keys:
    """Keys are stored, so they depend only on the messages that Codex counts as the user's, typed or not."""

    def __init__(self) -> None:
        self._made: list[tuple[str, str]] = []
        """Each message's task and key."""
        self._used: set[str] = set()

    def next(self, thread: str | None, task: str, message: str) -> str:
        if task and self._made and self._made[-1][0] == task:
            earlier = self._made[-1][1]
        elif is_real_id(task):
            earlier = task  # A fork's copies keep it.
        else:
            earlier = f"{thread} {len(self._made)}"
        key = f"{earlier[:50]}-{crc32((earlier + message).encode()):x}"
        self._made.append((task, key))
        return key

    def forget(self, count: int) -> None:
        del self._made[len(self._made) - count :]

    def unique(self, key: str, at: int) -> str:
        if key in self._used:
            key = f"{key}-{at}"
        self._used.add(key)
        return key


class Turns:
    """An outline's turns, each with its origin."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self.keys = Keys()
        self.origins: list[Origin] = []
        self.tasks: set[str] = set()
        """Those that belong to a turn."""
        self._shell_lines: list[Turn] = []

    def note(self, origin: Origin) -> None:
        """Call it for each turn that is added to the outline."""
        turn = self._outline.turns[-1]
        turn.key = self.keys.unique(turn.key, origin.prompt_at)
        origin.steered = bool(origin.task and self.origins) and origin.task == self.last_task
        self.origins.append(origin)
        self.tasks.add(origin.task)
        if turn.kind == "shell":
            self._shell_lines.append(turn)

    @property
    def last_task(self) -> str:
        origin = self.origins[-1]
        return origin.later_tasks[-1] if origin.later_tasks else origin.task

    def go_on(self, task: str) -> None:
        """A task without a prompt is part of the last turn."""
        if task != self.last_task:
            self.origins[-1].later_tasks.append(task)
            self.tasks.add(task)

    def touch_earlier(self, task: str, paths: list[str]) -> None:
        """A patch can be reported after later turns have begun. It is then the work of one that has its task."""
        if not task or task not in self.tasks:
            return
        for turn, origin in zip(reversed(self._outline.turns), reversed(self.origins), strict=False):
            if task == origin.task or task in origin.later_tasks:
                if turn is not self._outline.turns[-1]:
                    turn.touched = {*turn.touched, *paths}
                    turn.revision += 1
                if not origin.steered:
                    return

    def abandon_from(self, ordinal: int) -> None:
        turns, first = self._outline.turns, None
        for index in reversed(range(len(turns))):
            if turns[index].rewound:
                continue
            if self.origins[index].ordinal < ordinal:
                break
            first = index
        if first is not None:
            self._outline.rewind(first)

    def roll_back(self, messages: int) -> int | None:
        """Abandon the user's last live messages. Returns the index of the first turn that went with them."""
        turns, first = self._outline.turns, None
        for index in reversed(range(len(turns))):
            turn, origin = turns[index], self.origins[index]
            if turn.rewound:
                continue
            injected = min(messages, origin.injected)
            origin.injected -= injected
            messages -= injected
            if not messages:
                break
            if turn.kind in ("prompt", "command") or turn.reason == UNREADABLE_PROMPT:
                first = index
                messages -= 1
        if first is not None:
            self._outline.rewind(first)
        return first

    def drop_from(self, first: int) -> None:
        for index in reversed(range(first, len(self.origins))):
            self._drop(index)

    def drop_shell_lines_before(self, thread: str) -> None:
        """Drop the `!` lines that are older than a thread. Ids sort by time."""
        turns, kept = self._outline.turns, []
        for turn in self._shell_lines:
            index = bisect_left(turns, turn.start, key=lambda other: other.start)
            if index == len(turns) or turns[index] is not turn:
                continue
            if "" < self.origins[index].task < thread:
                self._drop(index)
            else:
                kept.append(turn)
        self._shell_lines = kept

    def _drop(self, index: int) -> None:
        start = self._outline.remove(index).start
        self.keys.forget(self.origins.pop(index).numbered)
        if index:
            self.origins[index - 1].end = min(self.origins[index - 1].end, start)
