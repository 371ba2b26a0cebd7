"""One session, with its turns and changes."""

import os
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ..model.commits import Commit
from ..model.cost import Tally
from ..model.jobs import finish
from ..model.lazy import lazy_module
from ..model.paths import relative
from ..model.session import Segment, TurnKind
from ..model.usage import Usage
from ..render.plain import clean, one_line
from ..sessions.open_session import OpenSession, open_records
from ..sessions.spending import Spending
from ..sources import open_file, open_sources

if TYPE_CHECKING:
    from ..model import changes
    from ..sessions import review
else:
    changes = lazy_module("..model.changes", __package__)
    review = lazy_module("..sessions.review", __package__)

StrPath = str | os.PathLike[str]


class ChangedFile(NamedTuple):
    """A file's net change. Its counts are those of a shortest diff."""

    path: str
    """From the session's directory, if it lies inside it."""
    added: int
    removed: int
    whole: bool
    """`before` and `after` are the real file, or None for no file. If not, both are None."""
    before: str | None
    after: str | None
    created: bool
    deleted: bool
    moved_from: str | None
    incomplete: bool
    """It changed by more lines than are recorded."""
    unconfirmed: bool
    rewound: bool


class _TurnFields(NamedTuple):
    prompt: str
    kind: TurnKind
    answer: str | None
    rewound: bool
    time: datetime | None


class Turn(_TurnFields):
    """A tuple of five fields. `files` and `commits` are not among them, and read the transcript on first use."""

    _session: OpenSession | None = None
    _key = ""

    @property
    def files(self) -> list[ChangedFile]:
        return self._did[0]

    @property
    def commits(self) -> list[Commit]:
        return self._did[1]

    @cached_property
    def _did(self) -> tuple[list[ChangedFile], list[Commit]]:
        return _did_in(self._session, self._key) if self._session else ([], [])

    def __getstate__(self) -> dict[str, object]:
        """A copy or a pickle cannot take the open session along."""
        return {"_did": self._did}


class Session:
    """A session as it was when read. `usage`, `start`, `end` and `ended_mid_turn` read it again on first use."""

    def __init__(self, id: str | None, agent: str, session: OpenSession) -> None:
        outline = finish(session.read())
        self._session = session
        self._last_key = outline.turns[-1].key if outline.turns else None
        self.id: str | None = id or outline.id
        self.agent: str = agent
        self.title: str = one_line(clean(outline.name), 200)
        self.cwd: str | None = outline.cwd
        self.branches: list[str] = list(outline.branches)
        self.turns: list[Turn] = []
        for turn in outline.turns:
            made = Turn._make((turn.prompt, turn.kind, turn.answer, turn.rewound, as_datetime(turn.time)))
            made._session, made._key = session, turn.key
            self.turns.append(made)
        self.problems: dict[str, int] = outline.problems
        """The lines that could not be read, counted by reason."""

    def __repr__(self) -> str:
        return f"<Session {self.id} of {self.agent}, {len(self.turns)} turns>"

    def changes(self) -> list[ChangedFile]:
        """The net change to each file, over all turns and with subagents'. It reads on in the transcript."""
        reviewed = finish(review.review_of(self._session))
        return [_changed_file(change, reviewed.cwd) for change in reviewed.files]

    @cached_property
    def _spending(self) -> Spending:
        return finish(self._session.spending())

    @property
    def usage(self) -> Usage | None:
        """With its subagents'. None where the agent records no tokens."""
        return self._spending.tally.usage if self._spending.tally else None

    @property
    def cost(self) -> Tally | None:
        """The same, with an estimate at API prices."""
        return self._spending.tally

    @property
    def context_tokens(self) -> int | None:
        """The input of the latest response, or what a compaction has left since."""
        return self._spending.context.tokens

    @cached_property
    def _span(self) -> tuple[float, float] | None:
        return self._session.span()

    @property
    def start(self) -> datetime | None:
        return as_datetime(self._span[0]) if self._span else None

    @property
    def end(self) -> datetime | None:
        return as_datetime(self._span[1]) if self._span else None

    @cached_property
    def ended_mid_turn(self) -> bool:
        """The last prompt's turn stops short of an answer: it is running, or was cut off, interrupted or failed."""
        if self._last_key is None:
            return False
        steps = finish(self._session.work(self._last_key)).steps
        if not steps:
            return self.turns[-1].kind == "prompt"
        return not (isinstance(steps[-1], Segment) and steps[-1].kind in ("text", "output"))


def _did_in(session: OpenSession, key: str) -> tuple[list[ChangedFile], list[Commit]]:
    work, cwd = finish(session.work(key)), session.outline.cwd
    return [_changed_file(change, cwd) for change in changes.changes(work, cwd)], work.commits


def _changed_file(change: "changes.FileChange", cwd: str | None) -> ChangedFile:
    return ChangedFile(
        path=relative(change.path, cwd),
        added=change.added,
        removed=change.removed,
        whole=change.whole,
        before=change.before if change.whole else None,
        after=change.after if change.whole else None,
        created=change.created,
        deleted=change.deleted,
        moved_from=change.moved_from and relative(change.moved_from, cwd),
        incomplete=change.incomplete,
        unconfirmed=change.unconfirmed,
        rewound=change.rewound,
    )


def read_session(path: StrPath) -> Session:
    """Read a transcript of any known agent. Raises `UnreadableError`, with the cause."""
    source, entry = open_file(os.path.abspath(path), open_sources())
    return Session(entry.id, source.agent, OpenSession.of_entry(entry))


def parse_session(records: Iterable[object]) -> Session:
    """A session from a transcript's parsed lines. It touches no file."""
    return Session(None, *open_records(records))


def as_datetime(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)
