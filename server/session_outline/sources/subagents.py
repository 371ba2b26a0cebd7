"""The readers of a session's subagents, whichever agent wrote them."""

from collections.abc import Callable
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

from ..model.errors import UnreadableError
from ..model.jobs import Job
from ..model.work import Call
from .reader import Reader

MAX_DEPTH = 5
TOO_DEEP = f"subagents are read to a depth of {MAX_DEPTH}, and this one lies deeper"
_KEPT = 32
R = TypeVar("R", bound=Reader)


class Subagents(Generic[R]):
    """Recent readers are kept, and any that are held elsewhere, so that a running subagent costs only its new lines."""

    def __init__(self, depth: int) -> None:
        """`depth` is 0 for those of a session, 1 for those of its subagents, and so on."""
        self.depth = depth
        self._readers: WeakValueDictionary[str, R] = WeakValueDictionary()
        self._recent: LRUCache[str, R] = LRUCache(_KEPT)

    def read(self, name: str, new_reader: Callable[[], R]) -> Job[R]:
        """A subagent's reader, at the end of its transcript."""
        if self.depth >= MAX_DEPTH:
            raise UnreadableError(TOO_DEEP)
        reader = self._readers.get(name)
        if reader is None:
            reader = self._readers[name] = new_reader()
        self._recent[name] = reader
        yield from reader.read_to_end()
        return reader

    def attach(self, call: Call, name: str, new_reader: Callable[[], R], turn_of: Callable[[R], int]) -> Job[None]:
        """Put a subagent's work under the call that started it, or else the reason why it cannot be read.

        `turn_of` picks the subagent's turn that the call began.
        """
        try:
            reader = yield from self.read(name, new_reader)
            if reader.outline.turns:
                call.subagent = yield from reader.checked_work(turn_of(reader))
            call.subagent_trouble = None
        except UnreadableError as error:
            call.subagent, call.subagent_trouble = None, str(error)
