"""The Python package, outside the checkout."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

from project import ROOT
from repository import git
from systems import WINDOWS

# Taken now, because each test's environment has a scratch home, without the user's settings for pip.
ENVIRONMENT = dict(os.environ)


@pytest.mark.skipif(not find_spec("venv"), reason="this Python has no venv and no pip")
@pytest.mark.parametrize("form", ["wheel", "git URL"])
def test_the_package_installs_and_runs_outside_the_checkout(machine, form):
    copy, target = machine.folder / "copy", machine.folder / "environment"
    shutil.copytree(ROOT / "server", copy / "server", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    if form == "wheel":
        subprocess.run(
            [*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", copy, copy], check=True, env=ENVIRONMENT
        )
        [source] = copy.glob("*.whl")
    else:
        git(copy, "init"), git(copy, "add", "."), git(copy, "commit", "--message=Copy")
        source = f"git+{copy.as_uri()}"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", target], check=True)
    subprocess.run([*pip, "--python", target, "install", source], check=True, env=ENVIRONMENT)
    copy.rename(machine.folder / "gone")

    session, command = machine.session(), [str(target / ("Scripts" if WINDOWS else "bin") / "session-outline")]
    assert machine.json("list", command=command)[0]["id"] == session.id
    assert "<p>Hi.</p>" in machine.run("export", "--format=html", command=command).stdout
    assert machine.sidecar(command=[*command, "serve"]).prompts == ["Hello"]
    assert list(target.rglob("session_outline/py.typed"))
