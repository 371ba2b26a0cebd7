"""One session of a repository: its best snapshot, read by its agent's own parser or in the compact form."""

from collections.abc import Callable
from contextlib import suppress
from zlib import crc32

from ...model.errors import UnreadableError
from ...model.jobs import Job, finish
from ...model.session import Outline, Summary
from ...model.work import Work
from ...system.files import Stamp
from ...system.lines import Blob, Lines
from ..interface import Entry
from ..meter import Meter
from ..reader import Reader
from .checkpoints import Repository, Snapshot
from .compact import CompactReader
from .copies import Copy, checkpoints_of, copies_in, joined
from .prompts import stored_prompts
from .stored import StoredPrompts

MAX_TRANSCRIPT = 512 << 20
_COMPARED = 64 << 20
"""Bytes of older snapshots that are read to see if one has more prompts. Past it, only larger ones are."""
_AGENTS_WITH_PARSERS = ("", "Agent", "Claude Code", "Codex", "Cursor")
"""As Entire names them. The first two are in its early checkpoints."""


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
        title = newest.intent or repository.titles.get(snapshots[-1].files.get("prompt.txt", ""), "")
        self._summary = Summary(title, cwd, newest.time, newest.branch or None, status="ended")

    def summary(self) -> Summary:
        return self._summary

    def resolve_title(self) -> Job[None]:
        # Injected text of an unknown kind is likely to open with markup.
        if self._summary.title[:1] in ("", "<", "#", "["):
            outline = yield from self.reader().read_to_end()
            self._summary = self._summary._replace(title=outline.name)

    def reader(self) -> "CheckpointReader":
        return CheckpointReader(self)


class CheckpointReader(Reader):
    def __init__(self, entry: CheckpointEntry) -> None:
        self._entry, self._git = entry, entry.repository.git
        self.outline, self.progress = Outline(), 0.0
        self._steps = self._choose()
        self._best: Reader | None = None
        self._checkpoints: list[str | None] = []
        """For each turn, the one that it belongs to."""
        self._failure: UnreadableError | None = None

    def read(self) -> bool:
        if self._failure:
            raise self._failure
        try:
            next(self._steps)
        except StopIteration:
            return False
        except UnreadableError as error:
            self._failure = error
            raise
        return True

    def _choose(self) -> Job[None]:
        snapshots, missing = self._entry.snapshots, self._entry.repository.missing
        copies = copies_in(snapshots)
        present = [copy for copy in copies if missing.isdisjoint(copy.oids)]
        yield from self._read_fullest(present)
        if snapshots[0].agent in _AGENTS_WITH_PARSERS:
            why = "The transcript is not here, or cannot be read."
            # What a partial clone lacks can be fetched, and so is reported.
            falls_back = self._best is None and bool(present or not copies)
        else:
            why = f"The transcript is {snapshots[0].agent}'s, whose format is not read."
            falls_back = _prompts(self._best) == 0
        if falls_back:
            yield from self._read_stored_prompts(why)
        if self._best is None:
            raise UnreadableError(f"checkpoint {snapshots[0].checkpoint} cannot be shown. {why}")
        self.outline, self.progress = self._best.outline, 1.0
        self.outline.title = self.outline.title or snapshots[0].intent or None
        self.outline.note_branch(snapshots[0].branch)
        yield

    def _read_fullest(self, copies: list[Copy]) -> Job[None]:
        """The newest readable snapshot, unless an older one has more prompts."""
        sizes = yield from self._git.sizes([oid for copy in copies for oid in copy.oids])
        spent = largest = 0
        for copy in copies:
            size = sum(sizes.get(oid, MAX_TRANSCRIPT + 1) for oid in copy.oids)
            unlikely_to_be_better = copy.is_compact or (spent > _COMPARED and size <= largest)
            if size > MAX_TRANSCRIPT or (unlikely_to_be_better and _prompts(self._best)):
                continue
            spent, largest = spent + size, max(largest, size)
            data = joined(copy, (yield from self._git.objects(copy.oids)))
            reader = CompactReader(Blob(data)) if copy.is_compact else self._entry.read_lines(Blob(data))
            reader.thorough = self.thorough
            with suppress(UnreadableError):  # Another agent's format.
                turns = (yield from reader.read_to_end()).turns
                if turns and (self._best is None or _prompts(reader) > _prompts(self._best)):
                    self._checkpoints = yield from checkpoints_of(turns, data, copy, self._entry.snapshots)
                    self._best = reader

    def _read_stored_prompts(self, why: str) -> Job[None]:
        snapshots = self._entry.snapshots[::-1]
        oids = [snapshot.files.get("prompt.txt", "") for snapshot in snapshots]
        lists = yield from self._entry.repository.small_objects(oids)
        reader = StoredPrompts(f"{why} Entire stored this prompt apart from it.")
        for snapshot, oid in zip(snapshots, oids, strict=True):
            reader.add(snapshot, stored_prompts(lists.get(oid, b"")))
            yield
        if reader.outline.turns:
            self._best, self._checkpoints = reader, reader.checkpoints

    @property
    def _reader(self) -> Reader:
        finish(self.read_to_end())
        assert self._best
        return self._best

    def work(self, index: int) -> Job[Work]:
        work = yield from self._reader.checked_work(index)
        if checkpoint := self._checkpoints[index]:
            with suppress(UnreadableError):
                work.commit = (yield from self._entry.repository.commits()).get(checkpoint)
        return work

    def may_have_edited(self, index: int, name: str, since: int) -> Job[bool]:
        return self._reader.may_have_edited(index, name, since)

    def meter(self) -> Meter:
        return self._reader.meter()

    def span(self) -> tuple[float, float] | None:
        return self._reader.span()

    def commit(self, work: Work) -> str:
        return self._git.patch(work.commit) if work.commit else super().commit(work)


def _prompts(reader: Reader | None) -> int:
    return sum(turn.kind != "unprompted" for turn in reader.outline.turns) if reader else 0
