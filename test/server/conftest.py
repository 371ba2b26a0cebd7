"""Every test gets a home and stores of its own, so that none can see a real transcript."""

import json
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from agent import Agent
from outlines import read_all
from session_outline.sessions.catalogue import Catalogue
from session_outline.sources import open_sources
from session_outline.sources.claude.folders import folder_name
from session_outline.system.workspace import Workspace
from sidecar import COMMAND, Sidecar
from transcript import CWD, Transcript

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


class Machine:
    def __init__(self, folder, stack):
        self.folder, self._stack = folder, stack
        self.home, self.claude, self.codex = folder / "home", folder / "claude", folder / "codex"
        self.home.mkdir()

    def put(self, transcript, project=None):
        project = project or folder_name(transcript.cwd)
        return transcript.save(self.claude / "projects" / project / f"{transcript.id}.jsonl")

    def restore(self, recording, cwd="/home/dev/shop"):
        """Copy a store that was recorded in `cwd`, as it would be if it had been recorded in `CWD`."""
        for path in filter(Path.is_file, recording.rglob("*")):
            copy = self.claude / str(path.relative_to(recording)).replace(folder_name(cwd), folder_name(CWD))
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(path.read_bytes().replace(json.dumps(cwd).encode(), json.dumps(CWD).encode()))

    def session(self, prompt="Hello", answer="Hi.", **more):
        return self.put(Transcript(**more).turn(prompt, answer))

    def listings(self, *folders, previous=()):
        return Catalogue(open_sources(), Workspace(map(str, folders or [CWD]), previous)).refresh()

    def ids(self, *folders, previous=()):
        return [listing.id for listing in self.listings(*folders, previous=previous)]

    def reader(self, *folders):
        reader = self.listings(*folders)[0].entry.reader()
        read_all(reader)
        return reader

    def sidecar(self, *folders, **more):
        return self._stack.enter_context(Sidecar(folders or [CWD], **more))

    def agent(self, session, **more):
        return self._stack.enter_context(Agent(self.claude, session, **more))

    def run(self, *words, cwd=CWD, command=COMMAND, **more):
        line = [*command, *map(str, words), "--cwd", str(cwd)]
        return subprocess.run(line, capture_output=True, encoding="utf-8", timeout=60, check=False, **more)

    def json(self, *words, **more):
        done = self.run(*words, "--json", **more)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    with ExitStack() as stack:
        machine = Machine(tmp_path.resolve(), stack)
        for name in ("HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME"):
            monkeypatch.setenv(name, str(machine.home))
        monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(machine.claude))
        monkeypatch.setenv("CODEX_HOME", str(machine.codex))
        yield machine
