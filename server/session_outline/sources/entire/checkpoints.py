"""A repository's checkpoints, as snapshots of sessions."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, TypeVar

from ...model.errors import UnreadableError
from ...model.records import Record, count, decode, mapping, moment, string
from ...system.folders import scan
from ...system.tail import read_small, stamp_of
from .git import Git, tree_entries

T = TypeVar("T")
_BRANCH = "entire/checkpoints/v1"
_REFS = "refs/entire/checkpoints"
_DATED = re.compile(r"^\d{4}-\d\d-\d\d-(?=.)")
_MAX_NOTE = 4 << 20


class Snapshot(NamedTuple):
    """One session as one checkpoint has it."""

    session: str
    checkpoint: str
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
        self.prompts: dict[str, str] = {}
        """By object id, the start of each session's earliest list of prompts."""
        self._state: object = None
        self._trees: dict[str, dict[str, str]] = {}
        self._roots: dict[str, str] = {}
        self._notes: dict[str, Record] = {}

    def refresh(self, trusted: bool) -> None:
        loose, others = self._ref_stamps()
        if (loose, others) == self._state:
            return
        self._state, self.troubles = (loose, others), []
        try:
            if not loose and not self._may_be_packed():
                self.sessions = {}
            elif not trusted:
                self.troubles.append(f"{self.git.folder} may have checkpoints, but git is not run until it is trusted")
            else:
                self.sessions = self._read()
        except UnreadableError as error:
            self.troubles.append(str(error))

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

    def _read(self) -> dict[str, list[Snapshot]]:
        refs = self.git.refs(_REFS, f"refs/heads/{_BRANCH}", f"refs/remotes/*/{_BRANCH}")
        self.missing = self.git.missing(set(refs.values())) if refs else set()
        roots = self._load(
            self._roots, list(refs.values()), lambda _, data: data[5:].partition(b"\n")[0].decode("ascii", "replace")
        )
        tops = [(name, roots[oid]) for name, oid in refs.items() if re.fullmatch(r"[0-9a-f]+", roots.get(oid, ""))]
        # Per-checkpoint refs come first, and so win over the branch.
        folders = [(name.rpartition("/")[2], oid) for name, oid in tops if name.startswith(_REFS)]
        shards = self._below([("", oid) for name, oid in tops if not name.startswith(_REFS)], r"\w\w/")
        folders += self._below(shards, r"\w+/")
        parts = self._below([(id.replace("/", "").lower() + " ", oid) for id, oid in folders], r"\d+/")
        trees = self._trees_of([oid for _, oid in parts])
        notes = self._load(
            self._notes, [tree.get("metadata.json", "") for tree in trees.values()], lambda _, data: decode(data) or {}
        )

        snapshots: dict[tuple[str, str], Snapshot] = {}
        for name, oid in parts:
            files = trees.get(oid, {})
            snapshot = _snapshot(name.partition(" ")[0], notes.get(files.get("metadata.json", ""), {}), files)
            if snapshot.session:
                snapshots.setdefault((snapshot.checkpoint, snapshot.session), snapshot)
            else:
                self.troubles.append(
                    f"checkpoint {snapshot.checkpoint} has a session whose metadata is missing or damaged"
                )
        sessions: dict[str, list[Snapshot]] = {}
        for snapshot in sorted(snapshots.values(), key=lambda item: item.time, reverse=True):
            sessions.setdefault(snapshot.session, []).append(snapshot)
        firsts = [found[-1].files.get("prompt.txt", "") for found in sessions.values() if not found[0].intent]
        self._load(
            self.prompts, firsts, lambda _, data: data[:8192].decode("utf-8", "replace").partition("\n\n---\n\n")[0]
        )
        return sessions

    def _below(self, folders: list[tuple[str, str]], pattern: str) -> list[tuple[str, str]]:
        trees = self._trees_of([oid for _, oid in folders])
        self.troubles += [
            f"git object {oid} is missing, with its checkpoints" for _, oid in folders if oid not in trees
        ]
        wanted = re.compile(pattern).fullmatch
        return [(path + name, oid) for path, top in folders for name, oid in trees.get(top, {}).items() if wanted(name)]

    def _trees_of(self, oids: list[str]) -> dict[str, dict[str, str]]:
        return self._load(self._trees, oids, lambda oid, data: tree_entries(data, len(oid) // 2))

    def _load(self, known: dict[str, T], oids: list[str], parse: Callable[[str, bytes], T]) -> dict[str, T]:
        new = [oid for oid in dict.fromkeys(oids) if oid and oid not in known and oid not in self.missing]
        small = [oid for oid, size in self.git.sizes(new).items() if size <= _MAX_NOTE] if new else []
        known |= {oid: parse(oid, data) for oid, data in self.git.objects(small).items()}
        return {oid: known[oid] for oid in oids if oid in known}


def _snapshot(checkpoint: str, note: Record, files: dict[str, str]) -> Snapshot:
    compact = note.get("compact_transcript_start")
    return Snapshot(
        session=_DATED.sub("", string(note.get("session_id"))),
        checkpoint=checkpoint,
        time=moment(note.get("created_at")) or 0.0,
        branch=string(note.get("branch")),
        intent=string(mapping(note.get("summary")).get("intent")),
        first_line=count(note.get("checkpoint_transcript_start")) or count(note.get("transcript_lines_at_start")),
        first_compact_line=None if compact is None else count(compact),
        files=files,
    )
