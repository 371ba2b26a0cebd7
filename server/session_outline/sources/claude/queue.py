"""Prompts typed while the agent works.

Old versions keep them only in `queue-operation` records. New ones also write an attachment, before or after.
"""

from dataclasses import dataclass

from ...model.records import Record, moment, string
from .typed import Typed, read_input

_KEPT = 100


@dataclass(slots=True)
class Queued:
    typed: Typed | None
    """None for a notification, and for an entry without content."""
    time: float | None
    delivered: bool = False


class Queue:
    def __init__(self) -> None:
        self._waiting: list[Queued] = []
        self._sent: list[Queued] = []

    def take(self, record: Record) -> Queued | None:
        """Apply an operation. Returns the prompt that it hands to the running turn, if it does."""
        entry = Queued(queued_input(record), moment(record.get("timestamp")))
        operation = record.get("operation")
        if operation == "enqueue":
            self._waiting = [*self._waiting[-_KEPT:], entry]
        elif operation == "popAll":
            self._waiting.clear()
        elif operation == "dequeue":
            self._sent = [*self._sent[-_KEPT:], self._pop(entry, record)]
        elif operation == "remove":
            entry = self._pop(entry, record)
            return entry if entry.typed and not entry.delivered else None
        return None

    def _pop(self, named: Queued, record: Record) -> Queued:
        if record.get("content") is None:
            return self._waiting.pop(0) if self._waiting else named
        # An entry sent as blocks is enqueued without content, and named only when it is taken.
        for wanted in (named.typed, None):
            for index, entry in enumerate(self._waiting):
                if same(entry.typed, wanted) if wanted else entry.typed is None:
                    del self._waiting[index]
                    return Queued(named.typed, entry.time, entry.delivered)
        return named

    def attached(self, typed: Typed) -> None:
        """An attachment came first, so the `remove` that follows is no second prompt."""
        waiting = [entry for entry in self._waiting if not entry.delivered]
        twins = [entry for entry in waiting if same(entry.typed, typed)] or [e for e in waiting if e.typed is None]
        if twins:
            twins[0].delivered = True

    def sent(self, typed: Typed) -> None:
        """A prompt arrived as a message. Forget its entry if that is still waiting, lest a later `remove` take it."""
        for entries in (self._sent, self._waiting):
            for index, entry in enumerate(entries):
                if same(entry.typed, typed):
                    del entries[index]
                    return


def queued_input(record: Record) -> Typed | None:
    content = record.get("content")
    if string(content).startswith('{"task_id":'):
        return None
    found = read_input(content, record)
    return found if isinstance(found, Typed) else None


def same(one: Typed | None, other: Typed | None) -> bool:
    return one is not None and other is not None and one.text.split() == other.text.split()
