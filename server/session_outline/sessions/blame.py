"""From a line of a file to the turn that wrote it.

Each source's `Blame` finds the sessions that edited the file, on that source's thread. `authors` then lays what all
of them found over a text, on any thread.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from cachetools import LRUCache

from ..model.changes import MadeEdit
from ..model.changes.authors import History, Lines
from ..model.edits import core_of, split_lines
from ..model.errors import describe
from ..model.jobs import Job, finish
from ..model.paths import comparable, file_name
from ..model.session import Turn
from .catalogue import SourceCatalogue
from .edit_log import EditLog, are_same
from .edit_traces import EditRecords, EditTraces, may_still_change
from .listing import Listing
from .spellings import forms_of, spellings

_KEPT_NAMES = 16
_MOST_MOVES = 8


class Author(NamedTuple):
    """The edit that wrote a line."""

    listing: Listing
    title: str
    """The session's name, as recorded."""
    turn_index: int
    turn: Turn
    """Its `key`, `prompt`, `time` and `rewound`. It has no segments."""
    made: MadeEdit
    """The call's place (`subagent`, `at`), its `time`, what was `said` before it, and the recorded `edit.path`."""


class Finding(NamedTuple):
    """One session's edits of one file. It is a value, and may pass between threads."""

    listing: Listing
    title: str
    turns: dict[str, tuple[int, Turn]]
    """By key, with their indexes."""
    history: History
    is_fork: bool
    is_twin: bool = False
    """They are of the file in another worktree, or under an earlier name."""


class Findings(NamedTuple):
    found: list[Finding]
    troubles: list[str]
    """The sessions that could not be read."""


@dataclass
class _Session:
    """What is known of one session's edits of files with one name."""

    log: EditLog
    stamp: object = None
    by_path: dict[str, Finding] = field(default_factory=dict)


@dataclass
class _Name:
    traces: EditTraces
    sessions: dict[str, _Session] = field(default_factory=dict)


class Blame:
    """For one source, and used on its thread. It does nothing until asked, and then remembers the latest files."""

    def __init__(self, catalogue: SourceCatalogue) -> None:
        self.catalogue = catalogue
        self._names: LRUCache[str, _Name] = LRUCache(_KEPT_NAMES)

    def find(self, path: str, listings: Iterable[Listing] | None = None, text: str | None = None) -> Job[Findings]:
        """The edits of a file, given by its absolute path, in any of the workspace's worktrees.

        By default it looks in the sessions that the catalogue listed last. It replays and compares nothing.
        `text` has the lines whose authors are wanted, such as the one under the mouse. Sessions that wrote none of
        them are then not read, which for a much edited file is several times quicker.
        """
        if listings is None and self.catalogue.contents.begun is None:
            yield from self.catalogue.refresh()
        sessions = list(self.catalogue.contents.listings.values() if listings is None else listings)
        findings = Findings([], [])
        paths, cores = [path], set(filter(None, map(core_of, split_lines(text or ""))))
        for wanted in paths:
            found = yield from self._find(wanted, sessions, cores, findings.troubles)
            findings.found.extend(found if wanted == path else (item._replace(is_twin=True) for item in found))
            former = {made.edit.moved_from for item in found for made in item.history.edits}
            paths += sorted(filter(None, former - set(paths)))[: _MOST_MOVES - len(paths)]
        return findings

    def _find(self, path: str, listings: list[Listing], cores: set[str], troubles: list[str]) -> Job[list[Finding]]:
        name, twins = file_name(path), spellings(path, self.catalogue.workspace)
        known = self._names.get(name)
        if known is None:
            known = self._names[name] = _Name(EditTraces(name))
        found, joined = [], "\n".join(cores)
        for listing in listings:
            try:
                test = known.traces.may_have_written(listing, cores, joined) if cores else known.traces.are_in(listing)
                if not (yield from test):
                    continue
                session = known.sessions.setdefault(listing.id, _Session(EditLog(name)))
                if session.stamp != listing.stamp or may_still_change(listing):
                    yield from _read(session, listing, known.traces.take_records(listing))
            except Exception as error:
                troubles.append(f"session {listing.id}: {describe(error)}")
                continue
            for spelling in twins & session.by_path.keys():
                found.append(session.by_path[spelling]._replace(listing=listing, is_twin=spelling != comparable(path)))
        return found


def _read(known: _Session, listing: Listing, found: EditRecords | None) -> Job[None]:
    session = listing.open(keep=listing.running)
    edits = yield from known.log.read_only(session, found) if found else known.log.read(session)
    outline = session.outline
    by_path: dict[str, list[MadeEdit]] = {}
    for made in edits:
        for path in forms_of(made.edit.path, outline.cwd, listing):
            by_path.setdefault(path, []).append(made)
    findings = {}
    for path, own in by_path.items():
        old = known.by_path.get(path)
        history = old.history if old and are_same(old.history.edits, own) else History(own)
        turns = {key: (session.index_of(key), _heading(session.turn(key))) for key in {made.turn for made in own}}
        findings[path] = Finding(listing, outline.name, turns, history, bool(outline.forked_from))
    known.stamp, known.by_path = listing.stamp, findings


def _heading(turn: Turn) -> Turn:
    heading = turn.snapshot()
    heading.segments = []
    return heading


def authors(findings: Iterable[Finding], text: str) -> list[Author | None]:
    """For each line of a text, the edit that wrote it, or None if none is known to have. Pure, for a worker thread.

    Lines end at LF, and there is none after a last LF. Lines of one edit share one `Author`.
    """
    lines = Lines(split_lines(text))
    best: list[Author | None] = [None] * len(lines.cores)
    ranks: list[tuple[object, ...] | None] = [None] * len(best)
    for finding in findings:
        known: dict[int, tuple[Author, tuple[object, ...]]] = {}
        for index, made in finding.history.authors(lines):
            if id(made) not in known:
                author = Author(finding.listing, finding.title, *finding.turns[made.turn], made)
                known[id(made)] = author, _rank(finding, made)
            author, rank = known[id(made)]
            rival = ranks[index]
            if rival is None or rank > rival:
                best[index], ranks[index] = author, rank
    return best


def blame_file(
    blames: list[Blame], listings: list[Listing], path: str, text: str
) -> tuple[list[Author | None], list[str]]:
    """`authors` and the troubles, for a caller that can wait for each source in turn."""
    found, troubles = [], []
    for blame in blames:
        own = [listing for listing in listings if listing.catalogue is blame.catalogue]
        findings = finish(blame.find(path, own, text))
        found += findings.found
        troubles += findings.troubles
    return authors(found, text), troubles


def _rank(finding: Finding, made: MadeEdit) -> tuple[object, ...]:
    """Of two edits that wrote the same line, the later wins. A fork or a stored copy gives way to its original."""
    last_active = finding.listing.summary.last_active
    is_sure = not (made.rewound or made.unconfirmed)
    is_original = not (finding.is_fork or finding.listing.is_copy)
    return not finding.is_twin, is_sure, made.time or last_active, is_original, -last_active
