"""Which subagent a call started. Cursor rarely says, so the task that the call gave it has to tell."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from ...model.errors import UnreadableError
from ...model.jobs import Job
from ...model.records import leaves
from ...model.work import Call
from ..reader import Reader


class ChildIndex:
    """A session's subagents by their tasks. Each is read for that once."""

    def __init__(self) -> None:
        self.trouble: str | None = None
        """Why one of them could not be read."""
        self._known: set[str] = set()
        self._by_task: dict[str, list[str]] = {}

    def learn(self, names: Iterable[str], read: Callable[[str], Job[Reader]]) -> Job[None]:
        trouble = None
        for name in [name for name in names if name not in self._known]:
            try:
                turns = (yield from read(name)).outline.turns
            except UnreadableError as error:
                trouble, turns = str(error), []
            if turns and name not in self._known:
                self._known.add(name)
                self._by_task.setdefault(turns[0].prompt.strip(), []).append(name)
            yield
        self.trouble = trouble

    def match(self, calls: list[Call]) -> Iterator[tuple[Call, str | None]]:
        """Calls with the same task get one subagent each, in order."""
        used: Counter[str] = Counter()
        for call in calls:
            task = next((text for text in map(str.strip, leaves(call.input)) if text and text in self._by_task), "")
            names = self._by_task[task] if task else []
            yield call, names[used[task]] if used[task] < len(names) else None
            used[task] += 1
