"""From an open session to a document that is all of one version of its transcript."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Protocol, TypeVar

from ..model.errors import ReplacedError, UnreadableError
from ..model.jobs import Job, finish, in_one_slice
from ..model.session import Call, Outline, Work
from ..sessions.open_session import OpenSession
from .document import Export, Options
from .markdown import MarkdownDocument
from .save import save

T = TypeVar("T")
_TRIES = 3
_REPLACED = "the transcript was replaced during the export; try again"


class Runner(Protocol):
    def __call__(self, job: Job[T], /) -> T:
        """Run a job on the session's own thread, and wait for its result."""


class Exporter:
    def __init__(
        self,
        session: OpenSession,
        agent: str,
        options: Options,
        run: Runner = finish,
        track: Callable[[list[int]], Iterable[int]] = iter,
    ) -> None:
        """`track` goes through the turns, and may show progress."""
        self._session, self._agent, self._options = session, agent, options
        self._run, self._track = run, track

    def parts(self) -> Iterator[str]:
        """The document, piece by piece. Raises `ReplacedError` if the transcript is replaced on the way."""
        outline, restarts, skipped = self._run(self._outline())

        def work(key: str) -> Work:
            return self._run(self._work(key, restarts))

        export = Export(outline, work, self._agent, self._options, self._track, self._output, skipped)
        if self._options.format == "md":
            return MarkdownDocument(export).write()
        from .html import HtmlDocument  # Slow to import.

        return HtmlDocument(export).write()

    def save(self, path: str, protected: list[str], replace: bool) -> Job[None]:
        """If the transcript is replaced on the way, it starts over with the new one."""
        for _ in range(_TRIES - 1):
            with suppress(ReplacedError):
                return (yield from save(self.parts(), path, protected, replace))
        return (yield from save(self.parts(), path, protected, replace))

    def _outline(self) -> Job[tuple[Outline, int, str]]:
        outline = yield from self._session.read()
        if self._options.only is not None:
            self._session.index_of(self._options.only)  # It raises if the turn is gone.
        return outline.snapshot(), self._session.restarts, self._session.skipped

    def _output(self, call: Call) -> str:
        if not call.spill:
            return call.output
        try:
            return self._run(in_one_slice(lambda: self._session.output(call)))
        except UnreadableError as error:
            return f"{call.output}\n… the rest is missing: {error}"

    def _work(self, key: str, restarts: int) -> Job[Work]:
        try:
            work = yield from self._session.work(key)
        except ReplacedError:
            raise ReplacedError(_REPLACED) from None
        if self._session.restarts != restarts:
            raise ReplacedError(_REPLACED)
        return work
