"""Finding the transcripts of a session's subagents, wherever its version of Claude Code put them."""

import os
from collections.abc import Container

from ...model.jobs import Job
from ...system.files import stamp_at
from .agent_folder import AgentFolder, listed
from .session_folder import SessionFolder


class SubagentFiles:
    """One search. It notes all that a later change could make it wrong about."""

    def __init__(self, files: SessionFolder) -> None:
        self.side_files: dict[str, object] = {}
        self._files = files
        self._folders: dict[str, AgentFolder] = {}
        self._tree: list[AgentFolder] | None = None
        home = os.path.join(files.project, files.id)
        subagents = os.path.join(home, "subagents")
        # Where a new transcript would appear. These need not exist yet, and are stamped before they are listed.
        places = os.path.join(subagents, "workflows"), subagents, home, files.project
        self._stamps = {path: stamp_at(path) for path in places}
        self._own = files.own_folder("subagents")

    def watch(self, path: str) -> None:
        """Call it before the file is read."""
        if path not in self.side_files:
            self.side_files[path] = stamp_at(path)

    def watch_for_new(self, beside: bool = True) -> None:
        """`beside` includes the project's folder, which changes with every new session."""
        for path, stamp in self._stamps.items():
            if beside or path != self._files.project:
                self.side_files[os.path.join(path, "")] = stamp

    def find(self, agent_id: str, call_id: str, task: str, taken: Container[str]) -> Job[str | None]:
        """The subagent that a call started. While it runs, no result has given its id yet.

        Two calls with one task are two subagents, so a match by task is none of those `taken`.
        """
        if self._own and agent_id in (own := (yield from self._listed(self._own))).agents:
            return own.agents[agent_id]
        folders = [*(yield from self.tree()), (yield from self._listed(self._files.project))]
        for folder in folders:
            if agent_id in folder.agents:
                return folder.agents[agent_id]
        same_task = []
        for folder in folders:
            origins = yield from folder.origins()
            if call_id in origins.by_call:
                return origins.by_call[call_id]
            if agent_id:
                continue
            # A transcript in the session's own folder is its own, whichever session it names.
            sessions = [self._files.id] if folder.path == self._files.project else origins.by_session
            same_task += [path for session in sessions for path in origins.by_task.get((session, task), [])]
        found = next((path for path in same_task if path not in taken), None)
        if found is None:
            self.watch_for_new()
            for folder in folders:
                for path in folder.unknown:
                    self.watch(path)
        return found

    def workflow(self, run_id: str) -> Job[AgentFolder | None]:
        for root in (yield from self._files.folders("subagents")):
            workflows = (yield from self._listed(root)).subfolders.get("workflows")
            run = (yield from self._listed(workflows)).subfolders.get(run_id) if workflows else None
            if run:
                folder = yield from self._listed(run)
                self.side_files[os.path.join(run, "")] = self._stamps[run]
                return folder
        self.watch_for_new(beside=False)
        return None

    def tree(self) -> Job[list[AgentFolder]]:
        """The session's `subagents` folders, and all below them."""
        if self._tree is None:
            tree, paths = [], (yield from self._files.folders("subagents"))
            while paths:
                tree.append((yield from self._listed(paths.pop())))
                paths += tree[-1].subfolders.values()
            self._tree = tree
        return self._tree

    def watch_tree(self) -> Job[list[str]]:
        """Returns the transcripts in `tree`."""
        folders = yield from self.tree()
        self.watch_for_new(beside=False)
        self.side_files |= {os.path.join(folder.path, ""): self._stamps[folder.path] for folder in folders}
        return [path for folder in folders for path in folder.agents.values()]

    def transcripts(self) -> Job[list[str]]:
        """Those of all of the session's subagents, at any depth."""
        beside = yield from (yield from self._listed(self._files.project)).origins()
        return [*(yield from self.watch_tree()), *beside.by_session.get(self._files.id, [])]

    def warm_ups(self) -> Job[list[str]]:
        """Those that lie beside the session. Any in its own folder are among the `transcripts`."""
        beside = yield from (yield from self._listed(self._files.project)).origins()
        return list(beside.warm_ups.get(self._files.id, []))

    def _listed(self, path: str) -> Job[AgentFolder]:
        if path not in self._folders:
            self._stamps.setdefault(path, stamp_at(path))
            self._folders[path] = yield from listed(path)
        return self._folders[path]
