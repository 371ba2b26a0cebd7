"""Prompts typed while the agent works.

Old versions keep them only in `queue-operation` records. New ones also write an attachment, before or after.
"""

from dataclasses import dataclass
from itertools import chain

from ...model.lazy import lazy_pattern
from ...model.records import Record, moment
from ...model.session import BEFORE_FIRST_PROMPT, Outline, Turn
from .typed import Typed, input_of

_KEPT = 100
_COMMAND = lazy_pattern(r"/[\w:-]+(?:\s|$)")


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
        self.unmatched_at = -1
        """Where a running turn last took an entry that was not seen to be queued."""

    def take(self, record: Record, at: int) -> Queued | None:
        """Apply an operation. Returns the prompt that it hands to the running turn, if it does."""
        found = input_of(record)
        entry = Queued(found if isinstance(found, Typed) else None, moment(record.get("timestamp")))
        operation = record.get("operation")
        if operation == "enqueue":
            self._waiting = [*self._waiting[-_KEPT:], entry]
        elif operation == "popAll":
            self._waiting.clear()
        elif operation == "dequeue":
            self._sent = [*self._sent[-_KEPT:], self._pop(entry, record)]
        elif operation == "remove":
            taken = self._pop(entry, record)
            if taken is entry:
                self.unmatched_at = at
            return taken if taken.typed and not taken.delivered else None
        return None

    def _pop(self, named: Queued, record: Record) -> Queued:
        if record.get("content") is None:
            if not self._waiting:
                return named
            return self._waiting.pop(self._next_mid_turn() if record.get("operation") == "remove" else 0)
        # An entry sent as blocks is enqueued without content, and named only when it is taken.
        for wanted in (named.typed, None):
            for index, entry in enumerate(self._waiting):
                if same(entry.typed, wanted) if wanted else entry.typed is None:
                    del self._waiting[index]
                    return Queued(named.typed, entry.time, entry.delivered)
        return named

    def _next_mid_turn(self) -> int:
        """A running turn takes typed words first. Notices can wait for its end, or for ever, and commands do wait."""
        typed = (n for n, entry in enumerate(self._waiting) if entry.typed and not _COMMAND.match(entry.typed.text))
        notices = (n for n, entry in enumerate(self._waiting) if entry.typed is None)
        return next(chain(typed, notices), 0)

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


class QueuedTurns:
    """Turns that were made from queue records, until a later record repeats or disowns them."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._unconfirmed: list[tuple[Turn, Typed]] = []

    def add(self, turn: Turn, typed: Typed) -> None:
        self._unconfirmed.append((self._outline.add(turn), typed))

    def forget(self) -> None:
        self._unconfirmed.clear()

    def is_unconfirmed(self, turn: Turn) -> bool:
        return any(turn is other for other, _ in self._unconfirmed)

    def confirm(self, typed: Typed, unanswered: bool = False) -> Turn | None:
        """The turn that was made of this prompt. With `unanswered`, only if nothing has followed it."""
        for index, (turn, queued) in enumerate(self._unconfirmed):
            followed = bool(turn.segments) or turn is not self._outline.turns[-1]
            if same(queued, typed) and not (unanswered and followed):
                del self._unconfirmed[index]
                return turn
        return None

    def retract(self, turn: Turn) -> None:
        """No person wrote it, so its work is that of the turn before."""
        index = self._outline.index_of(turn)
        if index == 0 and (turn.segments or turn.touched):
            turn.prompt, turn.kind, turn.pastes, turn.reason = "", "unprompted", (), BEFORE_FIRST_PROMPT
            self._outline.rewrites += 1
            return
        self._outline.remove(index)
        if index:
            before = self._outline.turns[index - 1]
            before.segments += turn.segments
            before.touched |= turn.touched
            before.asides += turn.asides
            before.delegates |= turn.delegates
            before.end = turn.end


def same(one: Typed | None, other: Typed | None) -> bool:
    return one is not None and other is not None and one.text.split() == other.text.split()
