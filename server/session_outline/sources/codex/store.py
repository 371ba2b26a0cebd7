"""A Codex folder: its rollouts by thread, and its index of titles."""

import os
from contextlib import suppress

from ...model.errors import UnreadableError
from ...model.jobs import Job
from ...model.records import decode, string
from ...system.folders import scan, stamp_inside
from ...system.tail import END, Lines, Stamp, Tail, stamp_at
from .rollouts import NAME, History, Rollout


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
            self._read_titles()

    def _group(self, rollouts: list[Rollout]) -> None:
        self._by_path = {rollout.path: rollout for rollout in rollouts}
        self._by_id, self.threads = {}, {}
        for rollout in rollouts:
            if rollout.id not in self._by_id or not rollout.packed:
                self._by_id[rollout.id] = rollout
        for rollout in sorted(self._by_id.values(), key=lambda item: (not item.is_first, item.id)):
            self.threads.setdefault(rollout.thread, []).append(rollout)

    def _read_titles(self) -> None:
        with suppress(UnreadableError):
            while not os.path.islink(self._index.path) and (batch := self._index.read()):
                if batch.restart:
                    self._titles = {}
                for record in filter(None, map(decode, batch.lines)):
                    self._titles[string(record.get("id"))] = string(record.get("thread_name"))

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

    def history(self, rollouts: list[Rollout]) -> Lines:
        """A thread's lines, after those that it inherits. A base that is gone is left out."""
        pieces = [(rollout, END) for rollout in rollouts]
        with suppress(UnreadableError):
            while (header := pieces[0][0].header()) and header.base and (base := self._by_id.get(header.base[0])):
                if any(base is rollout for rollout, _ in pieces) or base.header() is None:
                    break
                pieces.insert(0, (base, min(header.base[1], pieces[0][1])))
        return History(pieces)

    def children(self, thread: str, reviews: bool = False) -> list[str]:
        found = []
        for child, rollouts in self.threads.items():
            with suppress(UnreadableError):
                header = rollouts[0].header()
                if header and header.is_child and header.parent == thread and (header.is_review or not reviews):
                    found.append(child)
        return found
