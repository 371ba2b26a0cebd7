"""Builds git repositories with Entire's checkpoints in them."""

import json
import os
import subprocess
from datetime import UTC, datetime

from systems import require_git
from transcript import START, encode

BRANCH = "refs/heads/entire/checkpoints/v1"


def git(folder, *words, given=None):
    require_git()
    env = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    named = ["git", "-C", str(folder), "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    return (
        subprocess.run([*named, *words], input=given, env=env, capture_output=True, check=True).stdout.decode().strip()
    )


class Repository:
    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self._stream, self._count = folder, [], 0
        git(folder, "init", "--quiet", "--initial-branch=main")
        self.commit("Start")

    def commit(self, message):
        (self.folder / "notes.txt").write_text(message + "\n", newline="\n")
        git(self.folder, "add", "notes.txt")
        git(self.folder, "commit", "--quiet", "--message", message)
        return git(self.folder, "rev-parse", "HEAD")

    def checkpoint(self, session, files, own_ref=False, **note):
        """Returns its id. Nothing is written until `save`."""
        self._count += 1
        id = f"{self._count * 0x9E3779B1 % 16**12:012x}"[::-1]
        time = datetime.fromtimestamp(START + self._count * 60, UTC).isoformat()
        note = {"session_id": session, "created_at": time, "agent": "Claude Code", "branch": "main"} | note
        ref, top = (f"refs/entire/checkpoints/{id[-2:]}/{id}", "") if own_ref else (BRANCH, f"{id[:2]}/{id[2:]}/")
        self._stream.append(f"commit {ref}\ncommitter Test <test@example.com> {START} +0000\ndata 0\n".encode())
        if not own_ref and len(self._stream) == 1 and git(self.folder, "for-each-ref", BRANCH):
            self._stream.append(f"from {BRANCH}^0\n".encode())
        for name, data in (files | {"metadata.json": json.dumps(note).encode()}).items():
            self._stream.append(
                b"M 100644 inline %b0/%b\ndata %d\n%b\n" % (top.encode(), name.encode(), len(data), data)
            )
        return id

    def save(self):
        git(self.folder, "fast-import", "--quiet", given=b"".join(self._stream))
        self._stream = []
        return self


def compact(*prompts):
    line = {"v": 1, "agent": "gemini", "ts": "2026-03-18T00:00:00Z"}
    call = {
        "type": "tool_use",
        "name": "Bash",
        "input": {"command": "ls"},
        "result": {"output": "No", "status": "error"},
    }
    records = []
    for prompt in prompts:
        records.append(line | {"type": "user", "content": [{"text": prompt}]})
        records.append(line | {"type": "assistant", "content": [call, {"type": "text", "text": prompt.lower()}]})
    return encode(records)
