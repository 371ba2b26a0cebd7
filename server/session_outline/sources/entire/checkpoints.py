"""A repository's checkpoints, as snapshots of sessions."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, TypeVar

from ...model.errors import UnreadableError
from ...model.jobs import Job
from ...model.lazy import lazy_pattern
from ...model.records import Record, count, decode, mapping, moment, string
from ...system.files import read_small, stamp_at, stamp_of
from ...system.folders import scan
from .git import Git, tree_entries
from .prompts import read_user, stored_prompts

T = TypeVar("T")
_BRANCH = "entire/checkpoints/v1"
_REFS = "refs/entire/checkpoints"
_DATED = lazy_pattern(r"^\d{4}-\d\d-\d\d-(?=.)")
_MAX_NOTE = 4 << 20
_MAX_TITLE = 8 << 10
_OPENING_PROMPTS = 256 << 10


class Snapshot(NamedTuple):
    """One session as one checkpoint has it."""

    session: str
    checkpoint: str
    agent: str
    time: float
    branch: str
    intent: str
    first_line: int
    """Where this checkpoint's part begins in the full transcript."""
    first_compact_line: int | None
    """The same for the compact one. None if that holds only this checkpoint's part."""
    files: dict[str, str]
    """Object ids by name."""


class Repository:
    """Results are kept by object id, and git is run only when a ref has moved."""

    def __init__(self, folder: str, git_folder: str) -> None:
        self.git, self.git_folder = Git(folder), git_folder
        self.sessions: dict[str, list[Snapshot]] = {}
        """Each one's snapshots, newest first."""
        self.missing: set[str] = set()
        self.troubles: list[str] = []
        self.titles: dict[str, str] = {}
        """By the object id of each session's earliest list of prompts, the first typed one."""
        self._state: object = None
        self._commits: tuple[object, dict[str, str]] = None, {}
        self._trees: dict[str, dict[str, str]] = {}
        self._roots: dict[str, str] = {}
        self._notes: dict[str, Record] = {}

    def refresh(self, trusted: bool) -> Job[None]:
        loose, others = self._ref_stamps()
        if (loose, others) == self._state:
            return
        troubles: list[str] = []
        try:
            if not loose and not self._may_be_packed():
                self.sessions = {}
            elif not trusted:
                troubles.append(f"{self.git.folder} may have checkpoints, but git is not run until it is trusted")
            else:
                self.sessions = yield from self._read(troubles)
        except UnreadableError as error:
            troubles.append(str(error))
        self._state, self.troubles = (loose, others), troubles

    def commits(self) -> Job[dict[str, str]]:
        """By checkpoint id, the commit that carries it."""
        # Git moves a branch by renaming a file, which changes the stamp of its folder.
        paths = [os.path.join(self.git_folder, name) for name in ("packed-refs", "reftable/tables.list")]
        for kind in ("heads", "remotes"):
            paths += [folder for folder, _, _ in os.walk(os.path.join(self.git_folder, "refs", kind))]
        state = [stamp_at(path) for path in paths]
        if state != self._commits[0]:
            self._commits = state, (yield from self.git.commits())
        return self._commits[1]

    def _ref_stamps(self) -> tuple[list[object], list[object]]:
        def stamps(*names: str) -> list[object]:
            found: list[object] = []
            for name in names:
                with suppress(OSError):
                    found.append((name, stamp_of(os.stat(os.path.join(self.git_folder, name)))))
            return found

        remotes = [f"{item.path}/{_BRANCH}" for item in scan(os.path.join(self.git_folder, "refs", "remotes"), [])]
        shards = [item.path for item in scan(os.path.join(self.git_folder, _REFS), [])]
        others = stamps("packed-refs", "reftable/tables.list", "objects/pack")
        return stamps(f"refs/heads/{_BRANCH}", *remotes, *shards), others

    def _may_be_packed(self) -> bool:
        packed = os.path.join(self.git_folder, "packed-refs")
        if os.path.isdir(os.path.join(self.git_folder, "reftable")):
            return True
        return os.path.exists(packed) and b"entire/checkpoints/" in read_small(packed, 1 << 30)

    def _read(self, troubles: list[str]) -> Job[dict[str, list[Snapshot]]]:
        parts = yield from self._session_folders(troubles)
        trees = yield from self._load(self._trees, [oid for _, oid in parts], _tree)
        notes = yield from self._load(self._notes, [tree.get("metadata.json", "") for tree in trees.values()], _note)
        snapshots: dict[tuple[str, str], Snapshot] = {}
        for checkpoint, oid in parts:
            files = trees.get(oid, {})
            snapshot = _snapshot(checkpoint, notes.get(files.get("metadata.json", ""), {}), files)
            if snapshot.session:
                snapshots.setdefault((checkpoint, snapshot.session), snapshot)
            else:
                troubles.append(f"checkpoint {checkpoint} has a session whose metadata is missing or damaged")
            yield
        sessions: dict[str, list[Snapshot]] = {}
        for snapshot in sorted(snapshots.values(), key=lambda item: item.time, reverse=True):
            sessions.setdefault(snapshot.session, []).append(snapshot)
        firsts = [found[-1].files.get("prompt.txt", "") for found in sessions.values() if not found[0].intent]
        yield from self._load(self.titles, firsts, _title)
        return sessions

    def _session_folders(self, troubles: list[str]) -> Job[list[tuple[str, str]]]:
        """The trees of the checkpoints' numbered folders, each with its checkpoint's id."""
        refs = yield from self.git.refs(_REFS, f"refs/heads/{_BRANCH}", f"refs/remotes/*/{_BRANCH}")
        if not refs:
            return []
        self.missing = yield from self.git.missing(set(refs.values()))
        roots = yield from self._load(self._roots, list(refs.values()), _root)
        tops = [(name, roots[oid]) for name, oid in refs.items() if roots.get(oid)]
        # Per-checkpoint refs come first, and so win over the branch.
        checkpoints = [(name.rpartition("/")[2].lower(), oid) for name, oid in tops if name.startswith(_REFS)]
        branches = [("", oid) for name, oid in tops if not name.startswith(_REFS)]
        # On the branch, an id is split over two levels of folders.
        shards = yield from self._below(branches, r"(\w\w)/", troubles)
        checkpoints += yield from self._below(shards, r"(\w+)/", troubles)
        return (yield from self._below(checkpoints, r"\d+/", troubles))

    def _below(self, folders: list[tuple[str, str]], pattern: str, troubles: list[str]) -> Job[list[tuple[str, str]]]:
        """The subfolders whose names match. What the pattern's group captures is added to the id of their parent."""
        trees = yield from self._load(self._trees, [oid for _, oid in folders], _tree)
        wanted, found = re.compile(pattern), []
        for id, top in folders:
            if top not in trees:
                troubles.append(f"git object {top} is missing, with its checkpoints")
            for name, oid in trees.get(top, {}).items():
                if match := wanted.fullmatch(name):
                    found.append((id + "".join(match.groups()).lower(), oid))
            yield
        return found

    def _load(self, known: dict[str, T], oids: list[str], parse: Callable[[str, bytes], T]) -> Job[dict[str, T]]:
        objects = yield from self.small_objects([oid for oid in dict.fromkeys(oids) if oid not in known])
        for oid, data in objects.items():
            known[oid] = parse(oid, data)
            yield
        return {oid: known[oid] for oid in oids if oid in known}

    def small_objects(self, oids: list[str]) -> Job[dict[str, bytes]]:
        """Those that are here, and no larger than a note can be."""
        sizes = yield from self.git.sizes([oid for oid in oids if oid and oid not in self.missing])
        return (yield from self.git.objects([oid for oid, size in sizes.items() if size <= _MAX_NOTE]))


def _root(_: str, commit: bytes) -> str:
    tree = re.match(rb"tree ([0-9a-f]+)\n", commit)
    return tree[1].decode() if tree else ""


def _tree(oid: str, data: bytes) -> dict[str, str]:
    return tree_entries(data, len(oid) // 2)


def _note(_: str, data: bytes) -> Record:
    return decode(data) or {}


def _title(_: str, data: bytes) -> str:
    prompts = stored_prompts(data[:_OPENING_PROMPTS])
    plain = (prompt for prompt in prompts if not prompt.startswith(("/", "!")))
    return next(plain, prompts[0] if prompts else "")[:_MAX_TITLE]


def _snapshot(checkpoint: str, note: Record, files: dict[str, str]) -> Snapshot:
    compact = note.get("compact_transcript_start")
    return Snapshot(
        session=_DATED.sub("", string(note.get("session_id"))),
        checkpoint=checkpoint,
        agent=string(note.get("agent")),
        time=moment(note.get("created_at")) or 0.0,
        branch=string(note.get("branch")),
        intent=read_user(string(mapping(note.get("summary")).get("intent"))).typed or "",
        first_line=count(note.get("checkpoint_transcript_start")) or count(note.get("transcript_lines_at_start")),
        first_compact_line=None if compact is None else count(compact),
        files=files,
    )
