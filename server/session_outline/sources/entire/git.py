"""Reading a repository with git's plumbing, in a way that fetches nothing and runs nothing that it configures."""

import os
import re
from collections.abc import Iterable

from ...model.errors import UnreadableError
from ...model.paths import comparable, is_within

_TIMEOUT = 60
_SAFE = ("--no-pager", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "-c", "protocol.allow=never")
_ENVIRONMENT = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
_TRAILER = re.compile(r"^Entire-Checkpoint: *(\w+)", re.MULTILINE)


class Git:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._commits: tuple[bytes, dict[str, str]] = (b"", {})

    def refs(self, *patterns: str) -> dict[str, str]:
        lines = self._run("for-each-ref", "--format=%(objectname) %(refname)", *patterns).decode("utf-8", "replace")
        return {name: oid for oid, _, name in (line.partition(" ") for line in lines.splitlines())}

    def missing(self, commits: Iterable[str]) -> set[str]:
        """In a partial clone, asking for one of these would fetch it, or end git."""
        flags = ("--objects", "--no-object-names", "--missing=print", "--ignore-missing", "--no-walk", "--stdin")
        lines = self._run("rev-list", *flags, given=commits).decode("ascii", "replace").split()
        return {line[1:] for line in lines if line.startswith("?")}

    def sizes(self, oids: list[str]) -> dict[str, int]:
        lines = [line.split() for line in self._run("cat-file", "--batch-check", given=oids).decode().splitlines()]
        return {words[0]: int(words[2]) for words in lines if len(words) == 3}

    def objects(self, oids: list[str]) -> dict[str, bytes]:
        data = self._run("cat-file", "--batch", "--buffer", given=oids) if oids else b""
        found, at = {}, 0
        while (end := data.find(b"\n", at)) >= 0:
            words, at = data[at:end].split(), end + 1
            if len(words) == 3:
                found[words[0].decode()] = data[at : at + int(words[2])]
                at += int(words[2]) + 1
        return found

    def commits(self) -> dict[str, str]:
        """By checkpoint id, the newest commit of the project's own that carries it."""
        tips = ("--exclude=entire/*", "--branches", "--exclude=*/entire/*", "--remotes")
        if (state := self._run("rev-parse", *tips)) != self._commits[0]:
            log = self._run("rev-list", "--grep=^Entire-Checkpoint:", "--format=%B%x00", "--reverse", *tips)
            entries = [entry.split(None, 2) for entry in log.decode("utf-8", "replace").split("\0")]
            found = {id.lower(): words[1] for words in entries if len(words) == 3 for id in _TRAILER.findall(words[2])}
            self._commits = state, found
        return self._commits[1]

    def patch(self, commit: str) -> str:
        flags = ("--root", "--patch", "--pretty=medium", "--no-ext-diff", "--no-textconv", "--no-color")
        return self._run("diff-tree", *flags, commit).decode("utf-8", "replace")

    def _run(self, *words: str, given: Iterable[str] = ()) -> bytes:
        import subprocess

        environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")} | _ENVIRONMENT
        try:
            done = subprocess.run(
                [self._program(), "-C", self.folder, *_SAFE, *words],
                input="".join(line + "\n" for line in given).encode(),
                capture_output=True,
                env=environment,
                timeout=_TIMEOUT,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise UnreadableError(f"git {words[0]} failed in {self.folder}: {type(error).__name__}") from None
        if done.returncode:
            reason = done.stderr.decode("utf-8", "replace").strip().partition("\n")[0][:200]
            raise UnreadableError(f"git {words[0]} failed in {self.folder}: {reason}")
        return done.stdout

    def _program(self) -> str:
        """The git on PATH, but never one that the repository itself holds."""
        own, home = comparable(self.folder), comparable(os.path.expanduser("~"))
        for folder in filter(os.path.isabs, os.get_exec_path()):
            path = os.path.join(folder, "git.exe" if os.name == "nt" else "git")
            if os.access(path, os.X_OK) and (is_within(home, own) or not is_within(comparable(path), own)):
                return path
        raise UnreadableError(f"{self.folder} has Entire checkpoints, but git is not on PATH")


def tree_entries(data: bytes, oid_size: int) -> dict[str, str]:
    """A tree object's names and ids. A folder's name ends in a slash."""
    entries, at = {}, 0
    while (end := data.find(b"\0", at)) >= 0:
        mode, _, name = data[at:end].partition(b" ")
        at = end + 1 + oid_size
        if mode in (b"40000", b"100644", b"100755"):
            entries[name.decode("utf-8", "replace") + "/" * (mode == b"40000")] = data[end + 1 : at].hex()
    return entries
