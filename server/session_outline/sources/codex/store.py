"""A Codex folder: its rollouts by thread, and its index of titles."""

import os
from bisect import bisect_left, insort
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from ...model.errors import UnreadableError
from ...model.jobs import Job
from ...model.records import decode, string
from ...system.files import Stamp, stamp_at
from ...system.folders import scan, stamp_inside
from ...system.lines import END, Lines
from ...system.tail import Tail
from .rollouts import NAME, History, Rollout

_CLOCK_SLACK = 1.0


class Store:
    def __init__(self, root: str) -> None:
        self.root = root
        self.sessions, self.archive = os.path.join(root, "sessions"), os.path.join(root, "archived_sessions")
        self.threads: dict[str, list[Rollout]] = {}
        """Each thread's rollouts, oldest first."""
        self.newest_folder = self.sessions
        self._newest_stamp: Stamp | None = None
        self._by_path: dict[str, Rollout] = {}
        self._by_id: dict[str, Rollout] = {}
        self._placed: set[str] = set()
        """The threads whose header has told whether they have a parent."""
        self._unplaced: list[str] = []
        self._children: dict[str, list[str]] = {}
        self._reviews: dict[str, list[tuple[float, str]]] = {}
        """By parent, in order of time."""
        self._index = Tail(os.path.join(root, "session_index.jsonl"))
        self._titles: dict[str, str] = {}

    def refresh(self, troubles: list[str]) -> Job[None]:
        newest_stamp = stamp_at(self.newest_folder)
        found: list[Rollout] = []
        folders = [self.archive, self.sessions]
        while folders:
            for item in scan(folders.pop(), troubles):
                rollout = self._by_path.get(item.path)
                if rollout is None and item.is_dir(follow_symlinks=False):
                    folders.append(item.path)
                    self.newest_folder = max(self.newest_folder, item.path)
                elif (rollout or NAME.fullmatch(item.name)) and (stamp := stamp_inside(item, self.root)):
                    rollout = rollout or Rollout(item.path, stamp)
                    rollout.stamp = stamp
                    found.append(rollout)
                yield
        self._newest_stamp = newest_stamp
        if len(found) != len(self._by_path) or any(rollout.path not in self._by_path for rollout in found):
            self._group([self._by_path.get(rollout.path, rollout) for rollout in found])
        if self.threads:
            yield from self._read_titles()

    def _group(self, rollouts: list[Rollout]) -> None:
        self._by_path = {rollout.path: rollout for rollout in rollouts}
        self._by_id, self.threads = {}, {}
        for rollout in rollouts:
            if rollout.id not in self._by_id or not rollout.packed:
                self._by_id[rollout.id] = rollout
        for rollout in sorted(self._by_id.values(), key=lambda item: (not item.is_first, item.id)):
            self.threads.setdefault(rollout.thread, []).append(rollout)
        self._unplaced = [thread for thread in self.threads if thread not in self._placed]

    def _read_titles(self) -> Job[None]:
        with suppress(UnreadableError):
            while not os.path.islink(self._index.path) and (batch := self._index.read()):
                if batch.restart:
                    self._titles = {}
                for record in filter(None, map(decode, batch.lines)):
                    self._titles[string(record.get("id"))] = string(record.get("thread_name"))
                yield

    def title(self, thread: str) -> str | None:
        return self._titles.get(thread)

    def look_for_new_threads(self) -> Job[dict[str, object]]:
        """Returns the folder in which the next would appear, with its stamp."""
        if stamp_at(self.newest_folder) != self._newest_stamp:
            yield from self.refresh([])
        return {os.path.join(self.newest_folder, ""): self._newest_stamp}

    def lines(self, thread: str) -> Lines:
        """A child's own lines."""
        return History([(rollout, END) for rollout in self.threads[thread]])

    def lineage(self, rollout: Rollout) -> Iterator[Rollout]:
        """A rollout and those that it inherits from, nearest first. It stops at a base that is gone."""
        seen = {rollout.id}
        yield rollout
        with suppress(UnreadableError):
            while (header := rollout.header()) and header.base:
                base = self._by_id.get(header.base[0])
                if base is None or base.id in seen or base.header() is None:
                    return
                seen.add(base.id)
                yield base
                rollout = base

    def history(self, rollouts: list[Rollout]) -> Lines:
        """A thread's lines, after those that it inherits."""
        inherited, limit = [], END
        for heir, base in pairwise(self.lineage(rollouts[0])):
            header = heir.header()
            if header is None or header.base is None or base in rollouts:
                break
            limit = min(limit, header.base[1])
            inherited.append((base, limit))
        return History([*reversed(inherited), *((rollout, END) for rollout in rollouts)])

    def children(self, thread: str) -> Job[list[str]]:
        yield from self._place_threads()
        return [child for child in self._children.get(thread, ()) if child in self.threads]

    def reviewer(self, thread: str, time: float) -> Job[str | None]:
        """No record names the thread of a review. It is the first one that began at its time or after it."""
        yield from self._place_threads()
        reviews = self._reviews.get(thread, [])
        index = bisect_left(reviews, (time - _CLOCK_SLACK, ""))
        return reviews[index][1] if index < len(reviews) else None

    def _place_threads(self) -> Job[None]:
        for thread in self._unplaced:
            if thread in self.threads and thread not in self._placed:
                self._place(thread)
            yield
        self._unplaced = [thread for thread in self._unplaced if thread not in self._placed]

    def _place(self, thread: str) -> None:
        """A header that cannot be read yet is tried again next time."""
        try:
            header = self.threads[thread][0].header()
        except UnreadableError:
            return
        if header is None:
            return
        self._placed.add(thread)
        if header.is_child:
            self._children.setdefault(header.parent, []).append(thread)
        if header.is_review:
            insort(self._reviews.setdefault(header.parent, []), (header.time, thread))
