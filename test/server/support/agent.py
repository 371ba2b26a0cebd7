"""A real process that stands in for Claude Code, with its entry in the registry."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from transcript import CWD


def now():
    return time.time_ns() // 1_000_000


class Agent:
    def __init__(self, store, session, cwd=CWD, entrypoint="cli", **more):
        self.process = subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE)
        pid = self.process.pid
        self.path = store / "sessions" / f"{pid}.json"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.entry = {"pid": pid, "sessionId": session, "cwd": cwd, "startedAt": now(), "entrypoint": entrypoint}
        if sys.platform == "linux":
            self.entry["procStart"] = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[19]
            self.entry["pidDomain"] = "linux::" + os.readlink(f"/proc/{pid}/ns/pid")
        self.update(**{"status": "idle"} | more)

    def update(self, **fields):
        self.entry |= {"statusUpdatedAt": now()} | fields
        self.path.write_text(json.dumps(self.entry))

    def switch(self, session):
        self.update(sessionId=session, sessionSince=now())

    def wait_for(self, reason="permission prompt"):
        self.update(status="waiting", waitingFor=reason)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self.path.unlink(missing_ok=True)
