"""What each VSIX holds."""

import io
import os
import re
import tomllib
import zipfile
from pathlib import PurePosixPath

import pytest

from project import ROOT
from session_outline.model.version import VERSION
from session_outline.sources import AGENTS
from vsix import MANIFEST, PLATFORMS, interpreter_of, names_in, open_vsix

every_vsix = pytest.mark.parametrize("target", [*PLATFORMS, "universal"])
each_platform = pytest.mark.parametrize("target", PLATFORMS)
WHEEL_TAGS = {
    "linux-x64": r"manylinux\w+_x86_64",
    "linux-arm64": r"manylinux\w+_aarch64",
    "darwin-arm64": r"macosx_\w+_(arm64|universal2)",
    "darwin-x64": r"macosx_\w+_(x86_64|universal2)",
    "win32-x64": "win_amd64",
}
UNCHECKED_BYTECODE_OF_3_14 = b"\x2b\x0e\r\n\x01\0\0\0"


@pytest.fixture
def vsix(target):
    with open_vsix(target) as vsix:
        yield vsix


def test_one_version_and_one_list_of_agents():
    assert MANIFEST["version"] == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"] == VERSION
    settings = MANIFEST["contributes"]["configuration"]["properties"]
    sources, locations = settings["sessionOutline.sources"], settings["sessionOutline.locations"]
    assert sources["default"] == sources["items"]["enum"] == list(locations["properties"]) == AGENTS
    assert locations["scope"] == settings["sessionOutline.pythonPath"]["scope"] == "machine"


@every_vsix
def test_it_holds_all_of_our_files(vsix):
    server = [path for path in (ROOT / "server").rglob("*") if path.is_file() and path.suffix != ".pyc"]
    wanted = {path.relative_to(ROOT).as_posix() for path in server if not path.name.startswith(".")}
    wanted |= {step["media"]["markdown"] for step in MANIFEST["contributes"]["walkthroughs"][0]["steps"]}
    wanted |= {"out/extension.js", "out/page/main.js", "out/page/main.css", "out/page/codicon.ttf", MANIFEST["icon"]}
    wanted |= {"readme.md", "changelog.md", "LICENSE.txt", "media/assets/outline.svg"}
    assert wanted - names_in(vsix) == set()


@every_vsix
def test_it_holds_nothing_that_is_only_for_development(vsix):
    unwanted = r"^(test|node_modules|scripts|sample|\.)|\.(map|tsx?|jsonl|pdb|a|h)$|/\.made-from|(?<!-314)\.pyc$"
    assert [name for name in names_in(vsix) if re.search(unwanted, name)] == []


@every_vsix
def test_it_is_at_most_25_mb(vsix):
    assert os.path.getsize(vsix.filename) <= 25_000_000


@every_vsix
def test_its_manifest_names_its_platform(vsix, target):
    named = re.findall(r'TargetPlatform="([^"]*)"', vsix.read("extension.vsixmanifest").decode())
    assert named == ([] if target == "universal" else [target])


@every_vsix
def test_it_has_the_licence_of_every_work(vsix, target):
    text = vsix.read("extension/out/third-party-licences.txt").decode()
    works = {"preact", "vscode-languageclient", "@vscode/codicons"}
    works |= set(re.findall(r"([^/\n]+)\.dist-info/METADATA", "\n".join(vsix.namelist())))
    assert any(work.startswith("pygls-") for work in works)
    assert [work for work in works if f"===== {work} =====" not in text] == []
    if target != "universal":
        conda = ["python", "bzip2", "libexpat", "libffi", "liblzma", "libmpdec", "libsqlite", "libzlib", "zstd"]
        conda += {"linux": ["libuuid"], "darwin": [], "win32": ["vc14_runtime"]}[target.partition("-")[0]]
        assert [work for work in conda if f"===== {work}-" not in text] == []
        assert "PYTHON SOFTWARE FOUNDATION LICENSE" in text


@each_platform
def test_its_wheels_are_for_its_platform_and_its_python(vsix, target):
    fits = re.compile(rf"^Tag: (py3-none|cp314-cp314|cp3\d+-abi3)-(any|{WHEEL_TAGS[target]})\b", re.MULTILINE)
    wheels = [name for name in vsix.namelist() if name.endswith(".dist-info/WHEEL")]
    assert [name for name in wheels if not fits.search(vsix.read(name).decode())] == []
    for library in ("orjson", "rapidfuzz", "stringzilla"):
        assert any(f"/{library}-" in name for name in wheels), library
    assert any("/psutil-" in name for name in wheels) == (not target.startswith("linux"))
    assert any("_watchdog_fsevents" in name for name in vsix.namelist()) == target.startswith("darwin")


@pytest.mark.parametrize("target", [target for target in PLATFORMS if target != "win32-x64"])
def test_its_interpreter_may_be_run(vsix, target):
    assert vsix.getinfo(f"extension/{interpreter_of(target)}").external_attr >> 16 == 0o100755


@each_platform
def test_every_module_has_bytecode(vsix):
    sources = [PurePosixPath(name) for name in vsix.namelist() if name.endswith(".py")]
    compiled = [f"{path.parent}/__pycache__/{path.stem}.cpython-314.pyc" for path in sources]
    assert {vsix.read(name)[:8] for name in compiled} == {UNCHECKED_BYTECODE_OF_3_14}
    [archive] = [name for name in vsix.namelist() if name.endswith("/python314.zip")]
    with zipfile.ZipFile(io.BytesIO(vsix.read(archive))) as library:
        assert {library.read(name)[:8] for name in library.namelist()} == {UNCHECKED_BYTECODE_OF_3_14}


def test_the_universal_one_has_no_interpreter_and_nothing_for_one_version_of_python():
    with open_vsix("universal") as vsix:
        names = names_in(vsix)
    assert [name for name in names if name.startswith("bundled/python/")] == []
    assert [name for name in names if re.search(r"\.cp(ython-)?3\d+", name)] == []
    assert "bundled/libraries/psutil/_psutil_windows.pyd" in names


def test_the_interpreter_is_locked_by_name_and_hash_with_no_address():
    lines = (ROOT / "requirements" / "python.txt").read_text().splitlines()
    assert [line for line in lines if not re.fullmatch(r"[\w-]+/[\w.-]+ sha256:[0-9a-f]{64}", line)] == []
    assert len([line for line in lines if "/python-3.14." in line]) == len(PLATFORMS)
