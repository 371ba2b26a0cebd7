"""One session of a repository: its best snapshot, read by its agent's own parser or in the compact form."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple
from zlib import crc32

from ...model.errors import UnreadableError
from ...model.jobs import Job, finish
from ...model.session import Outline, Summary, Usage, Work
from ...system.tail import Blob, Lines, Stamp
from ..interface import Entry, Reader
from .checkpoints import Repository, Snapshot
from .compact import CompactReader

MAX_TRANSCRIPT = 512 << 20
_COMPARED = 64 << 20
"""Bytes of older snapshots that are read to see if one has more prompts. Past it, only larger ones are."""


class _Copy(NamedTuple):
    """A transcript that can be read, with the lines at which its checkpoints begin."""

    oids: list[str]
    is_compact: bool
    starts: list[tuple[int, str]]


class CheckpointEntry(Entry):
    fallback = True

    def __init__(
        self, repository: Repository, snapshots: list[Snapshot], cwd: str, read_lines: Callable[[Lines], Reader]
    ) -> None:
        newest = snapshots[0]
        self.id, self.path = newest.session, repository.git_folder
        self.repository, self.snapshots, self.read_lines = repository, snapshots, read_lines
        oids = "".join(
            oid for snapshot in snapshots for oid in snapshot.files.values() if oid not in repository.missing
        )
        self.stamp = Stamp(0, int(newest.time * 1e9), crc32(oids.encode()))
        title = newest.intent or repository.prompts.get(snapshots[-1].files.get("prompt.txt", ""), "")
        self._summary = Summary(title, cwd, newest.time, newest.branch or None, status="ended")

    def summary(self) -> Summary:
        return self._summary

    def resolve_title(self) -> Job[None]:
        # The list of prompts has injected text too, which opens with a tag.
        if self._summary.title[:1] in ("", "<", "#"):
            outline = yield from self.reader().read_to_end()
            self._summary = self._summary._replace(title=outline.name)

    def reader(self) -> "CheckpointReader":
        return CheckpointReader(self)


class CheckpointReader(Reader):
    def __init__(self, entry: CheckpointEntry) -> None:
        self._entry, self._git = entry, entry.repository.git
        self.outline, self.progress = Outline(), 0.0
        self._steps = self._choose()
        self._best: tuple[Reader, list[str | None]] | None = None
        self._failure: UnreadableError | None = None

    def read(self) -> bool:
        try:
            if self._failure is None:
                return next(self._steps, False)
        except UnreadableError as error:
            self._failure = error
        raise self._failure

    def _choose(self) -> Iterator[bool]:
        """The newest readable snapshot, unless an older one has more prompts."""
        copies = [
            copy for copy in _copies(self._entry.snapshots) if self._entry.repository.missing.isdisjoint(copy.oids)
        ]
        sizes = self._git.sizes([oid for copy in copies for oid in copy.oids]) if copies else {}
        spent = largest = 0
        for copy in copies:
            size = sum(sizes.get(oid, MAX_TRANSCRIPT + 1) for oid in copy.oids)
            if size > MAX_TRANSCRIPT or (self._best and (copy.is_compact or (spent > _COMPARED and size <= largest))):
                continue
            spent, largest = spent + size, max(largest, size)
            data = self._join(copy)
            reader = CompactReader(Blob(data)) if copy.is_compact else self._entry.read_lines(Blob(data))
            reader.thorough = self.thorough
            with suppress(UnreadableError):  # Another agent's format.
                while reader.read():
                    yield True
                if len(reader.outline.turns) > (len(self._best[0].outline.turns) if self._best else 0):
                    self._best = reader, _checkpoints(reader.outline, data, copy.starts)
        if self._best is None:
            checkpoint = self._entry.snapshots[0].checkpoint
            raise UnreadableError(f"checkpoint {checkpoint} has no transcript that is here and can be read")
        self.outline, self.progress = self._best[0].outline, 1.0
        self.outline.title = self.outline.title or self._entry.snapshots[0].intent or None
        self.outline.note_branch(self._entry.snapshots[0].branch)
        yield True

    def _join(self, copy: _Copy) -> bytes:
        blobs = self._git.objects(copy.oids)
        # Chunks lose their last newline.
        data = b"".join(blobs.get(oid, b"").removesuffix(b"\n") + b"\n" for oid in copy.oids)
        return b"".join(dict.fromkeys(data.splitlines(keepends=True))) if copy.is_compact and copy.oids[1:] else data

    @property
    def _reader(self) -> Reader:
        finish(self.read_to_end())
        assert self._best
        return self._best[0]

    def work(self, index: int) -> Job[Work]:
        work = yield from self._reader.checked_work(index)
        with suppress(UnreadableError):
            work.commit = self._git.commits().get(self._best[1][index] or "") if self._best else None
        return work

    def usage(self) -> Usage | None:
        return self._reader.usage()

    def span(self) -> tuple[float, float] | None:
        return self._reader.span()

    def commit(self, work: Work) -> str:
        return self._git.patch(work.commit) if work.commit else super().commit(work)


def _copies(snapshots: list[Snapshot]) -> list[_Copy]:
    """Full transcripts, newest first, and then compact ones."""
    full, compact = [], []
    parts: list[str] = []
    for index, snapshot in enumerate(snapshots):
        files, earlier = snapshot.files, snapshots[index:][::-1]
        if chunks := [files[name] for name in sorted(files) if name == "full.jsonl" or name.startswith("full.jsonl.")]:
            full.append(_Copy(chunks, False, [(item.first_line, item.checkpoint) for item in earlier]))
        if oid := files.get("transcript.jsonl"):
            if snapshot.first_compact_line is None:
                parts.insert(0, oid)
            else:
                compact.append(
                    _Copy([oid], True, [(item.first_compact_line or 0, item.checkpoint) for item in earlier])
                )
    only = [(0, snapshots[0].checkpoint)] * (len(snapshots) == 1)
    return [*full, *compact, *[_Copy(parts, True, only)] * bool(parts)]


def _checkpoints(outline: Outline, data: bytes, starts: list[tuple[int, str]]) -> list[str | None]:
    """For each turn, the checkpoint whose part of the transcript it begins in."""
    found = []
    line = at = 0
    for turn in outline.turns:
        line, at = line + data.count(b"\n", at, turn.start), turn.start
        begun = [(start, -order, id) for order, (start, id) in enumerate(starts) if start <= line]
        found.append(max(begun)[2] if begun else None)
    return found
