"""A session's edits, kept up to date at the cost of what is new."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple
from weakref import ref

from ..model.changes import MadeEdit, edits_of, in_order
from ..model.errors import ReplacedError
from ..model.jobs import Job
from ..model.paths import has_name
from ..model.session import Turn
from ..model.work import Work
from .edit_traces import EditRecords
from .open_session import LATE_RESULTS, OpenSession, are_unchanged

_TRIES = 3
_TURNS_IN_A_SLICE = 500


class _Logged(NamedTuple):
    extent: tuple[int, int, int]
    """The turn's start, end and revision."""
    edits: list[MadeEdit] | None = None
    """None if its work was not loaded, since it cannot have any."""
    side_files: dict[str, object] | None = None
    awaits_results: bool = False


class EditLog:
    """It is used on its source's thread, and does not keep the session open."""

    def __init__(self, name: str = "") -> None:
        """With a `name`, it has only the edits of files of that name."""
        self._name = name
        self._turns: dict[str, _Logged] = {}
        self._session: ref[OpenSession] | None = None
        self._restarts = 0
        self._transcript_end = 0

    def read(self, session: OpenSession) -> Job[list[MadeEdit]]:
        """All of them, in order. An edit is the same object each time, for as long as its turn stays as it is."""
        for _ in range(_TRIES):
            try:
                return (yield from self._read(session))
            except ReplacedError:
                continue
        raise ReplacedError("the transcript keeps being replaced")

    def read_only(self, session: OpenSession, found: EditRecords) -> Job[list[MadeEdit]]:
        """As `read` at a fraction of its cost, where the records that were found tell enough. Nothing is kept.

        An edit's `call` may then count only the calls that edited the file.
        """
        with suppress(ReplacedError):
            outline = yield from session.read()
            version = session.restarts, outline.rewrites
            works = yield from session.works_with_only(*found)
            edits: list[MadeEdit] = []
            for key, work in (works or {}).items():
                edits += filter(self._is_wanted, edits_of(work or (yield from session.work(key)), outline.cwd))
            if works is not None and version == (session.restarts, session.outline.rewrites):
                return in_order(edits)
        return (yield from self.read(session))

    def _read(self, session: OpenSession) -> Job[list[MadeEdit]]:
        outline = yield from session.read()
        restarts, turns = session.restarts, list(outline.turns)
        is_same_file = self._session is not None and self._session() is session and self._restarts == restarts
        known = self._turns if is_same_file else {}
        end = turns[-1].end if turns else 0
        logs: dict[str, _Logged] = {}
        for index, turn in enumerate(turns):
            logged = known.get(turn.key)
            may_get_results = end != self._transcript_end and index >= len(turns) - LATE_RESULTS
            if logged is None or not (yield from _holds(logged, turn)) or (logged.awaits_results and may_get_results):
                logged = yield from self._load(session, turn, logged)
                yield
            elif index % _TURNS_IN_A_SLICE == 0:
                yield
            logs[turn.key] = logged
        if session.restarts != restarts:
            raise ReplacedError("the transcript changed while it was being read")
        self._turns, self._transcript_end = logs, end
        self._session, self._restarts = ref(session), restarts
        return in_order(made for logged in logs.values() for made in logged.edits or ())

    def _load(self, session: OpenSession, turn: Turn, old: _Logged | None) -> Job[_Logged]:
        extent = _extent(turn)
        only_grew = old is not None and old.edits is None and old.extent[0] == turn.start and old.extent[1] <= turn.end
        since = old.extent[1] if old and only_grew else turn.start
        if not (yield from session.may_have_edited(turn.key, self._name, since)):
            return _Logged(extent)
        work = yield from session.work(turn.key)
        edits = [made for made in edits_of(work, session.outline.cwd) if self._is_wanted(made)]
        side_files = {path: stamp for member in work.family() for path, stamp in member.side_files.items()}
        return _Logged(extent, _reused(edits, old.edits or [] if old else []), side_files, _awaits_results(work))

    def _is_wanted(self, made: MadeEdit) -> bool:
        return not self._name or has_name(made.edit.path, self._name)


def _extent(turn: Turn) -> tuple[int, int, int]:
    return turn.start, turn.end, turn.revision


def _holds(logged: _Logged, turn: Turn) -> Job[bool]:
    if logged.extent != _extent(turn) or (logged.edits and logged.edits[0].rewound != turn.rewound):
        return False
    return not logged.side_files or (yield from are_unchanged(logged.side_files))


def _awaits_results(work: Work) -> bool:
    """The next prompt's records may show what a command did to a file that it only named."""
    named = any(edit.only_names for member in work.family() for call in member.calls for edit in call.edits)
    return named or any(call.outcome == "pending" for call in work.calls)


def _reused(edits: list[MadeEdit], old: list[MadeEdit]) -> list[MadeEdit]:
    """A running turn's earlier edits stay the same objects, so that what was worked out from them is kept."""
    return [known if known == made else made for made, known in zip(edits, old, strict=False)] + edits[len(old) :]


def are_same(one: Sequence[MadeEdit], other: Sequence[MadeEdit]) -> bool:
    return len(one) == len(other) and all(left is right for left, right in zip(one, other, strict=True))
