"""From an open session to a document that is all of one version of its transcript."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from ..model.errors import ReplacedError, UnreadableError
from ..model.jobs import Job, finish, in_one_slice
from ..model.work import Call, Work
from ..sessions.open_session import OpenSession
from .document import Export, Options
from .markdown import MarkdownDocument
from .save import save
from .snapshot import TRIES, Runner, SessionSnapshot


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
        snapshot = self._run(SessionSnapshot.of(self._session, self._options.only))

        loaded: dict[str, Work] = {}

        def work(index: int) -> Work:
            key = snapshot.outline.turns[index].key
            if self._options.only is not None:
                return self._run(snapshot.work(key))
            if key not in loaded:
                loaded.clear()
                loaded.update(self._run(snapshot.works_from(index)))
            return loaded[key]

        export = Export(snapshot.outline, work, self._agent, self._options, self._track, self._output, snapshot.skipped)
        if self._options.format == "md":
            return MarkdownDocument(export).write()
        from .html import HtmlDocument  # Slow to import.

        return HtmlDocument(export).write()

    def save(self, path: str, protected: list[str], replace: bool) -> Job[None]:
        """If the transcript is replaced on the way, it starts over with the new one."""
        for _ in range(TRIES - 1):
            with suppress(ReplacedError):
                return (yield from save(self.parts(), path, protected, replace))
        return (yield from save(self.parts(), path, protected, replace))

    def _output(self, call: Call) -> str:
        if not call.spill:
            return call.output
        try:
            return self._run(in_one_slice(lambda: self._session.output(call)))
        except UnreadableError as error:
            return f"{call.output}\n… the rest is missing: {error}"
