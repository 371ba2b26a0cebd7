"""One version of a session's transcript, so that no document is a mix of two."""

from contextlib import suppress
from typing import NamedTuple, Protocol, TypeVar

from ..model.errors import ReplacedError
from ..model.jobs import Job
from ..model.session import Outline
from ..model.work import Work
from ..sessions.open_session import OpenSession

T = TypeVar("T")
TRIES = 3
"""How often a document is begun, if its transcript is replaced on the way."""
_AHEAD, _AHEAD_SIZE = 16, 256 << 10
_REPLACED = "the transcript was replaced during the export; try again"


class Runner(Protocol):
    def __call__(self, job: Job[T], /) -> T:
        """Run a job on the session's own thread, and wait for its result."""


class SessionSnapshot(NamedTuple):
    """Its jobs are for the session's thread, and its values for any."""

    session: OpenSession
    outline: Outline
    restarts: int
    skipped: str

    @classmethod
    def of(cls, session: OpenSession, needed: str | None) -> "Job[SessionSnapshot]":
        """Raises `ReplacedError` if the turn with the key `needed` is gone."""
        outline = yield from session.read()
        if needed is not None:
            session.index_of(needed)
        return cls(session, outline.snapshot(), session.restarts, session.skipped)

    def works_from(self, index: int) -> Job[dict[str, Work]]:
        """By key, that of a turn and of a few short ones after it, which costs less than one by one."""
        first, *later = self.outline.turns[index : index + _AHEAD]
        keys = [first.key, *(turn.key for turn in later if turn.end - first.start < _AHEAD_SIZE)]
        with suppress(ReplacedError):
            works = yield from self.session.works(keys)
            if self.session.restarts == self.restarts:
                return dict(zip(keys, works, strict=True))
        return {first.key: (yield from self.work(first.key))}

    def work(self, key: str) -> Job[Work]:
        """Raises `ReplacedError` if the transcript is another by now."""
        try:
            work = yield from self.session.work(key)
        except ReplacedError:
            raise ReplacedError(_REPLACED) from None
        if self.session.restarts != self.restarts:
            raise ReplacedError(_REPLACED)
        return work
