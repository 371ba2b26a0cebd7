"""The Python interface."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from .model.paths import comparable, is_within
from .model.session import Segment, TurnKind, Usage
from .render.plain import clean, one_line
from .sessions.catalogue import Catalogue, Listing
from .sources import AGENTS, open_file, open_sources, recognise
from .sources.formats.jsonl import lines_of
from .sources.interface import Entry, Reader
from .system.tail import Blob
from .system.workspace import Workspace

StrPath = str | os.PathLike[str]
_LISTING_KEPT = 1.0


class Turn(NamedTuple):
    prompt: str
    kind: TurnKind
    answer: str | None
    rewound: bool
    time: datetime | None


class Session:
    """A session as it was when read. `usage`, `start`, `end` and `ended_mid_turn` read it again on first use."""

    def __init__(self, session: str | None, agent: str, reader: Reader) -> None:
        outline = reader.read_all()
        self._reader = reader
        self.id: str | None = session or outline.id
        self.agent: str = agent
        self.title: str = one_line(clean(outline.name), 200)
        self.cwd: str | None = outline.cwd
        self.branches: list[str] = outline.branches
        self.turns: list[Turn] = [
            Turn(turn.prompt, turn.kind, turn.answer, turn.rewound, _datetime(turn.time)) for turn in outline.turns
        ]
        self.problems: dict[str, int] = outline.problems
        """The lines that could not be read, counted by reason."""

    def __repr__(self) -> str:
        return f"<Session {self.id} of {self.agent}, {len(self.turns)} turns>"

    @cached_property
    def usage(self) -> Usage | None:
        """With its subagents'. None where the agent records no tokens."""
        return self._reader.usage()

    @cached_property
    def _span(self) -> tuple[float, float] | None:
        return self._reader.span()

    @property
    def start(self) -> datetime | None:
        return _datetime(self._span[0]) if self._span else None

    @property
    def end(self) -> datetime | None:
        return _datetime(self._span[1]) if self._span else None

    @cached_property
    def ended_mid_turn(self) -> bool:
        """The last prompt's turn stops short of an answer: it is running, or was cut off, interrupted or failed."""
        if not self.turns:
            return False
        steps = self._reader.work(len(self.turns) - 1).steps
        if not steps:
            return self.turns[-1].kind == "prompt"
        return not (isinstance(steps[-1], Segment) and steps[-1].kind in ("text", "output"))


def read_session(path: StrPath) -> Session:
    """Read a transcript of any known agent. Raises `UnreadableError`, with the cause."""
    source, entry = open_file(os.path.abspath(path), open_sources())
    return Session(entry.id, source.agent, entry.reader())


def parse_session(records: Iterable[object]) -> Session:
    """A session from a transcript's parsed lines. It touches no file."""
    return Session(None, *recognise(Blob(lines_of(records))))


class Sessions(Mapping[str, Session]):
    """Sessions by id, newest first. Each use sees the stores as they are then, and a session is read when asked for."""

    def __init__(
        self,
        cwd: StrPath | None = None,
        since_days: float | None = None,
        *,
        root: StrPath | Mapping[str, StrPath] | None = None,
        agents: Iterable[str] | None = None,
        projects: Iterable[str] | str | None = None,
        previous_paths: Iterable[StrPath] = (),
        skip_temp: bool = False,
    ) -> None:
        """With no `cwd`, every project's.

        `root` is a Claude Code folder, or folders by agent; then only those agents are read, unless `agents` says more.
        `projects` keeps the sessions whose directory has one of these texts in it. `skip_temp` leaves out those
        that were recorded under a temporary folder.
        """
        roots = root if isinstance(root, Mapping) else {} if root is None else {AGENTS[0]: root}
        sources = open_sources(agents or roots or None, {agent: os.fspath(path) for agent, path in roots.items()})
        workspace = Workspace([] if cwd is None else [os.fspath(cwd)], [os.fspath(path) for path in previous_paths])
        self._catalogue = Catalogue(sources, workspace, everywhere=cwd is None)
        self._since_days, self._skip_temp = since_days, skip_temp
        self._projects = [projects] if isinstance(projects, str) else None if projects is None else list(projects)
        self._known: dict[str, Listing] = {}
        self._known_at = 0.0

    def __getitem__(self, id: str) -> Session:
        listing, entry = self._find(id)
        return Session(id, listing.source.agent, entry.reader())

    def __contains__(self, id: object) -> bool:
        try:
            return isinstance(id, str) and bool(self._find(id))
        except KeyError:
            return False

    def __iter__(self) -> Iterator[str]:
        return iter(self._refresh())

    def __len__(self) -> int:
        return len(self._refresh())

    def path_of(self, id: str) -> Path:
        """The session's file, or the database or repository that holds it."""
        return Path(self._find(id)[1].path)

    def revision(self, id: str | None = None) -> str:
        """An opaque token that changes when a session's file is added, removed or written. No transcript is read."""
        import hashlib

        entries = [entry for shelf in self._catalogue.shelves for entry in shelf.discover()]
        stamps = sorted((entry.path, entry.id, entry.stamp) for entry in entries if id in (None, entry.id))
        return hashlib.blake2b(ascii(stamps).encode(), digest_size=16).hexdigest()

    def changed_since(self, token: str, id: str | None = None) -> bool:
        return self.revision(id) != token

    def _find(self, id: str) -> tuple[Listing, Entry]:
        listing = self._known.get(id)
        # Listing anew for each id would make a loop over all of them quadratic.
        fresh = time.monotonic() - self._known_at < _LISTING_KEPT
        if not (fresh and listing and listing.entry and os.path.exists(listing.entry.path)):
            listing = self._refresh().get(id)
        if listing is None or listing.entry is None:
            raise KeyError(id)
        return listing, listing.entry

    def _refresh(self) -> dict[str, Listing]:
        oldest = 0.0 if self._since_days is None else time.time() - self._since_days * 86400
        temporary = _temporary_folders() if self._skip_temp else []

        def wanted(cwd: str) -> bool:
            if any(is_within(comparable(cwd), folder) for folder in temporary):
                return False
            return self._projects is None or any(project in cwd for project in self._projects)

        self._known = {
            listing.id: listing
            for listing in self._catalogue.refresh()
            if listing.entry and listing.summary.last_active >= oldest and wanted(listing.summary.cwd or "")
        }
        self._known_at = time.monotonic()
        return self._known


def _temporary_folders() -> list[str]:
    own = filter(None, map(os.environ.get, ("TMPDIR", "TEMP", "TMP")))
    usual = [f"{top}{folder}" for top in ("", "/private") for folder in ("/tmp", "/var/tmp", "/var/folders")]
    return [comparable(folder) for folder in (*own, *usual)]


def _datetime(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)
