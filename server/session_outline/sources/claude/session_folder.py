"""The folder beside a transcript that bears the session's id."""

import os
import threading

from cachetools import TTLCache

from ...model.jobs import Job
from ...system.files import stamp_at
from ...system.folders import lies_inside, scan

MAX_NOTE = 1 << 20


class _Known(threading.local):
    def __init__(self) -> None:
        self.homes: TTLCache[tuple[str, object], dict[str, list[str]]] = TTLCache(maxsize=4, ttl=10)
        """By store and its stamp: the projects in which each session has a folder."""


_known = _Known()


class SessionFolder:
    """Nothing named in a transcript becomes a path: files are listed, and then picked by name."""

    def __init__(self, transcript: str) -> None:
        self.project, name = os.path.split(transcript)
        self.id = name.removesuffix(".jsonl")

    def own_folder(self, name: str) -> str | None:
        """A folder inside the session's own, such as `subagents`."""
        return self._folder(self.project, name)

    def folders(self, name: str) -> Job[list[str]]:
        """When a session moves to another project, as to a worktree's, its folder may stay where it was."""
        store = os.path.dirname(self.project)
        homes = (yield from _homes_in(store)) if os.path.basename(store) == "projects" else {}
        projects = dict.fromkeys([self.project, *homes.get(self.id, [])])
        return [folder for project in projects if (folder := self._folder(project, name))]

    def _folder(self, project: str, name: str) -> str | None:
        path = os.path.join(project, self.id, name)
        return path if os.path.isdir(path) and lies_inside(path, project) else None


def _homes_in(store: str) -> Job[dict[str, list[str]]]:
    """One look through the store serves all of its sessions for a while."""
    key = store, stamp_at(store)
    homes = _known.homes.get(key)
    if homes is None:
        homes = {}
        for project in scan(store, []):
            for item in scan(project.path, []):
                if not item.name.endswith(".jsonl"):
                    homes.setdefault(item.name, []).append(project.path)
            yield
        _known.homes[key] = homes
    return homes
