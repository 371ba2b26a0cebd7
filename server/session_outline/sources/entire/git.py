"""Reading a repository with git's plumbing, in a way that fetches nothing and runs nothing that it configures."""

import os
import re
import threading
from collections.abc import Iterable

from ...model.errors import UnreadableError
from ...model.jobs import Job
from ...model.lazy import lazy_pattern
from ...model.paths import comparable, is_within

_TIMEOUT = 60
_SLICE = 0.002
_SAFE = ("--no-pager", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "-c", "protocol.allow=never")
_ENVIRONMENT = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
_TRAILER = lazy_pattern(r"^Entire-Checkpoint: *(\w+)", re.MULTILINE)


class Git:
    def __init__(self, folder: str) -> None:
        self.folder = folder

    def refs(self, *patterns: str) -> Job[dict[str, str]]:
        output = yield from self._run("for-each-ref", "--format=%(objectname) %(refname)", *patterns)
        lines = output.decode("utf-8", "replace").splitlines()
        return {name: oid for oid, _, name in (line.partition(" ") for line in lines)}

    def missing(self, commits: Iterable[str]) -> Job[set[str]]:
        """In a partial clone, asking for one of these would fetch it, or end git."""
        flags = ("--objects", "--no-object-names", "--missing=print", "--ignore-missing", "--no-walk", "--stdin")
        output = yield from self._run("rev-list", *flags, given=commits)
        return {oid.decode() for oid in re.findall(rb"\?(\w+)", output)}

    def sizes(self, oids: list[str]) -> Job[dict[str, int]]:
        if not oids:
            return {}
        output = yield from self._run("cat-file", "--batch-check", given=oids)
        lines = [line.split() for line in output.decode().splitlines()]
        return {words[0]: int(words[2]) for words in lines if len(words) == 3}

    def objects(self, oids: list[str]) -> Job[dict[str, bytes]]:
        if not oids:
            return {}
        data = yield from self._run("cat-file", "--batch", "--buffer", given=oids)
        found, at = {}, 0
        while (end := data.find(b"\n", at)) >= 0:
            words, at = data[at:end].split(), end + 1
            if len(words) == 3:
                found[words[0].decode()] = data[at : at + int(words[2])]
                at += int(words[2]) + 1
            yield
        return found

    def commits(self) -> Job[dict[str, str]]:
        """By checkpoint id, the newest commit of the project's own that carries it."""
        tips = ("--exclude=entire/*", "--branches", "--exclude=*/entire/*", "--remotes")
        log = yield from self._run("rev-list", "--grep=^Entire-Checkpoint:", "--format=%B%x00", "--reverse", *tips)
        found: dict[str, str] = {}
        for entry in log.decode("utf-8", "replace").split("\0"):
            words = entry.split(None, 2)  # "commit", its id and its message
            if len(words) == 3:
                found |= {id.lower(): words[1] for id in _TRAILER.findall(words[2])}
            yield
        return found

    def patch(self, commit: str) -> str:
        flags = ("--root", "--patch", "--pretty=medium", "--no-ext-diff", "--no-textconv", "--no-color")
        return self._output_of(("diff-tree", *flags, commit), ()).decode("utf-8", "replace")

    def _run(self, *words: str, given: Iterable[str] = ()) -> Job[bytes]:
        """A thread waits for git, so that other jobs can go on."""
        results: list[bytes | Exception] = []

        def wait() -> None:
            try:
                results.append(self._output_of(words, given))
            except Exception as error:
                results.append(error)

        waiter = threading.Thread(target=wait, name="git", daemon=True)
        waiter.start()
        while waiter.is_alive():
            yield
            waiter.join(_SLICE)
        if isinstance(results[0], Exception):
            raise results[0]
        return results[0]

    def _output_of(self, words: tuple[str, ...], given: Iterable[str]) -> bytes:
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
        if mode == b"40000":
            name += b"/"
        if mode in (b"40000", b"100644", b"100755"):
            entries[name.decode("utf-8", "replace")] = data[end + 1 : at].hex()
    return entries
