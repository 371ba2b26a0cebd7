"""Which of a source's sessions are open, so that none is read twice."""

from collections.abc import Callable
from weakref import WeakValueDictionary

from ..sources.interface import Entry
from .open_session import OpenSession

_HELD = 2
"""How many sessions stay open after use, besides the running ones."""


class SessionPool:
    def __init__(self) -> None:
        self._in_use: WeakValueDictionary[Entry, OpenSession] = WeakValueDictionary()
        self._held: dict[Entry, OpenSession] = {}

    def get(self, entry: Entry) -> OpenSession:
        """The one that someone else is using, or else a new one."""
        session = self._in_use.get(entry)
        if session is None:
            session = self._in_use[entry] = OpenSession.of_entry(entry)
        return session

    def hold(self, entry: Entry, session: OpenSession, is_running: Callable[[Entry], bool]) -> None:
        """Keep a session open after use, in place of the one that has been idle longest."""
        self._held.pop(entry, None)
        self._held[entry] = session
        idle = [held for held in self._held if not is_running(held)]
        for held in idle[:-_HELD]:
            del self._held[held]
