"""How many of a session's commands may have changed files without the store saying how."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from ..model.jobs import Job
from .open_session import OpenSession


class _Counted(NamedTuple):
    extent: tuple[int, ...]
    commands: int


_counted: WeakKeyDictionary[OpenSession, dict[str, _Counted]] = WeakKeyDictionary()


def unrecorded_commands(session: OpenSession) -> Job[int]:
    """A job for the session's thread. Unlike `review_of` it loads every turn, and a settled one only once."""
    outline = yield from session.read()
    known, total = _counted.setdefault(session, {}), 0
    for turn in list(outline.turns):
        extent = session.restarts, turn.start, turn.end, turn.revision
        counted = known.get(turn.key)
        if counted is None or counted.extent != extent:
            work = yield from session.work(turn.key)
            counted = _Counted(extent, work.unrecorded_commands)
            if not work.side_files and all(call.outcome != "pending" for call in work.calls):
                known[turn.key] = counted
            yield
        total += counted.commands
    return total
