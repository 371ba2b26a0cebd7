"""The VSIX's contents and its own bundle, and the Python package outside the checkout."""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest

from outlines import posix_only
from project import ROOT
from repository import git
from rollout import Rollout, pack
from session_outline.model.version import VERSION
from session_outline.sources import AGENTS

MANIFEST = json.loads((ROOT / "package.json").read_text("utf-8"))
VSIX = ROOT / "dist" / f"claude-session-outline-{VERSION}.vsix"
SYSTEMS = ["x86_64-linux-gnu", "aarch64-linux-gnu", "darwin-x86_64", "darwin-arm64", "win_amd64", "win_arm64"]
native_folders = runpy.run_path(str(ROOT / "server" / "launch.py"))["native_folders"]
# Taken now, because each test's environment has a scratch home, without the user's settings for pip.
ENVIRONMENT = dict(os.environ)


def test_one_version_and_one_list_of_agents():
    assert MANIFEST["version"] == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"] == VERSION
    settings = MANIFEST["contributes"]["configuration"]["properties"]
    sources, locations = settings["sessionOutline.sources"], settings["sessionOutline.locations"]
    assert sources["default"] == sources["items"]["enum"] == list(locations["properties"]) == AGENTS
    assert locations["scope"] == settings["sessionOutline.pythonPath"]["scope"] == "machine"


def test_the_vsix_holds_what_it_needs_and_no_more():
    with zipfile.ZipFile(VSIX) as vsix:
        names = {name.removeprefix("extension/") for name in vsix.namelist()}
        licences = vsix.read("extension/out/third-party-licences.txt").decode()
    sources = {
        path.relative_to(ROOT).as_posix() for path in (ROOT / "server").rglob("*") if path.suffix in (".py", ".html")
    }
    pages = {step["media"]["markdown"] for step in MANIFEST["contributes"]["walkthroughs"][0]["steps"]}
    ours = {"out/extension.js", "out/page/main.js", "out/page/main.css", "out/page/codicon.ttf", MANIFEST["icon"]}
    assert (
        sources | pages | ours | {"readme.md", "changelog.md", "LICENSE.txt", "media/assets/outline.svg"}
    ) - names == set()
    assert [
        name for name in names if re.search(r"^(test|node_modules|scripts|sample|\.)|\.(pyc|map|tsx?|jsonl)$", name)
    ] == []
    assert [name for name in names if name.startswith("bundled/pure/") and name.endswith((".so", ".pyd"))] == []
    folders = {"/".join(name.split("/")[1:3]) for name in names if name.startswith("bundled/")}
    assert {f"{system}-3{minor}/orjson" for system in SYSTEMS for minor in range(11, 16)} <= folders
    for work in ("preact", "vscode-languageclient", "@vscode/codicons", "pygls", "bleach", "orjson", "psutil"):
        assert f"===== {work}" in licences


@pytest.mark.parametrize(
    ("suffix", "folders"),
    [
        (".cpython-311-x86_64-linux-gnu.so", ["x86_64-linux-gnu-311", "x86_64-linux-gnu"]),
        (".cpython-313-darwin.so", ["darwin-arm64-313", "darwin-arm64"]),
        (".cp315-win_amd64.pyd", ["win_amd64-315", "win_amd64"]),
        (".cpython-313t-x86_64-linux-gnu.so", []),
    ],
)
def test_the_native_folder_is_chosen_by_the_interpreters_own_tag(suffix, folders):
    assert native_folders(suffix, "arm64") == folders


@pytest.mark.parametrize("native", [True, False])
def test_the_bundle_runs_alone_with_or_without_a_native_folder(machine, native):
    with zipfile.ZipFile(VSIX) as vsix:
        wanted = [name for name in vsix.namelist() if native or "/bundled/" not in name or "/pure/" in name]
        vsix.extractall(machine.folder, wanted)
    (machine.folder / "pygls.py").write_text("raise SystemExit('a project shadowed the bundle')")
    command = [sys.executable, "-I", "-S", "-X", "utf8", str(machine.folder / "extension" / "server" / "launch.py")]
    transcript = machine.session("One \ufffd", "```python\npass\n```")
    pack(Rollout(machine.codex, start=1).turn("Packed", "a").save())
    sidecar = machine.sidecar(command=command, cwd=machine.folder, env=os.environ | {"PYTHONPATH": str(machine.folder)})
    transcript.user("Two").save()
    sidecar.until(lambda: sidecar.prompts == ["One \ufffd", "Two"])
    assert "code-keyword" in sidecar.about("turn")["shown"][0]["html"]
    report = sidecar.ask("diagnose")
    assert report.splitlines()[0].endswith(", orjson" if native else ", json")
    assert ("cannot unpack" in report) == (not native and sys.version_info < (3, 14))


@posix_only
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
    subprocess.run([*pip, "--python", target / "bin" / "python", "install", source], check=True, env=ENVIRONMENT)
    shutil.rmtree(copy)

    session, command = machine.session(), [str(target / "bin" / "session-outline")]
    assert machine.json("list", command=command)[0]["id"] == session.id
    assert "<p>Hi.</p>" in machine.run("export", "--format=html", command=command).stdout
    assert machine.sidecar(command=[*command, "serve"]).prompts == ["Hello"]
    assert list(target.rglob("session_outline/py.typed"))
