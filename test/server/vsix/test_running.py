"""This machine's VSIX and the universal one, at work. Under Wine, this machine's is the one for Windows."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from composer import Composer, Database
from rollout import Rollout, pack
from vsix import HERE, install, interpreter_of

ISOLATED = ["-I", "-S", "-X", "utf8"]
COMMANDS = {
    "blame": [__file__],
    "list": [],
    "show": [],
    "search": ["Hello"],
    "export": ["--format=html"],
    "doctor": [],
}
"""With the arguments that each needs. A command that is not here is run with none."""

EVERY_MODULE = """
import importlib, pkgutil, runpy, sys
runpy.run_path(sys.argv[1])
import session_outline
for module in pkgutil.walk_packages(session_outline.__path__, "session_outline."):
    if not module.name.endswith("__main__") and (sys.platform == "win32" or ".windows_" not in module.name):
        importlib.import_module(module.name)
        print(module.name)
"""
STANDARD_LIBRARY = """
import bz2, ctypes, decimal, hashlib, lzma, sqlite3, unicodedata, uuid, zlib
from compression import zstd
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from xml.etree import ElementTree

assert sqlite3.connect(":memory:").execute("SELECT json_extract('[7]', '$[0]')").fetchone() == (7,)
assert all(module.decompress(module.compress(b"abc")) == b"abc" for module in (bz2, lzma, zlib, zstd))
assert ctypes.CFUNCTYPE(ctypes.c_int)(lambda: 7)() == 7
assert unicodedata.name("a") == "LATIN SMALL LETTER A"
assert hashlib.sha256(b"abc").hexdigest().startswith("ba7816bf")
assert all(hashlib.new(name) for name in hashlib.algorithms_guaranteed)
assert decimal.Decimal("0.1") * 3 == decimal.Decimal("0.3")
assert ElementTree.fromstring("<a>b</a>").text == "b"
assert uuid.uuid4() != uuid.uuid4()
assert "a".encode("shift_jis") == b"a"
with ProcessPoolExecutor(1, get_context("spawn")) as pool:
    assert pool.submit(abs, -7).result() == 7
"""


@pytest.fixture(scope="module")
def extension(tmp_path_factory):
    return install(HERE, tmp_path_factory.mktemp("vsix") / "a folder é")


@pytest.fixture(scope="module")
def universal(tmp_path_factory):
    return install("universal", tmp_path_factory.mktemp("universal"))


@pytest.fixture
def bundled(extension):
    return [str(extension / interpreter_of(HERE)), *ISOLATED]


@pytest.fixture(params=["bundled", "pythonPath", "universal"])
def launch(request, extension, bundled):
    python = bundled if request.param == "bundled" else [sys.executable, *ISOLATED]
    folder = request.getfixturevalue("universal") if request.param == "universal" else extension
    return [*python, str(folder / "server" / "launch.py")]


@pytest.fixture
def shop(machine, monkeypatch):
    """A workspace, on a machine with no programs and with settings that would lead a Python astray."""
    folder = machine.folder / "shop"
    folder.mkdir()
    (folder / "pygls.py").write_text("raise SystemExit('a project shadowed the bundle')")
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("PYTHONPATH", str(folder))
    monkeypatch.setenv("PYTHONHOME", str(folder))
    return str(folder)


def output_of(*command):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_sidecar_gives_first_rows_a_live_append_and_an_opened_turn(machine, launch, shop):
    transcript = machine.session("One \ufffd", "```python\npass\n```", cwd=shop)
    sidecar = machine.sidecar(shop, command=launch, cwd=shop)
    sidecar.until(lambda: sidecar.prompts == ["One \ufffd"])
    transcript.user("Two").save()
    sidecar.until(lambda: sidecar.prompts == ["One \ufffd", "Two"])
    assert "code-keyword" in str(sidecar.about("turn"))


def test_a_database_is_read(machine, launch, shop):
    database = Database(machine.folder / "cursor" / "globalStorage" / "state.vscdb")
    Composer(database, cwd=shop).turn("From SQLite", "a").save()
    database.close()
    shown = machine.run("show", "--location", f"cursor={machine.folder / 'cursor'}", cwd=shop, command=launch)
    assert "From SQLite" in shown.stdout


def test_an_archive_is_read(machine, launch, universal, shop):
    if Path(launch[-1]).is_relative_to(universal) and sys.platform != "linux" and sys.version_info < (3, 14):
        pytest.skip("neither this Python, this system nor the universal VSIX has zstd")
    pack(Rollout(machine.codex, cwd=shop).turn("From zstd", "a").save())
    assert "From zstd" in machine.run("show", cwd=shop, command=launch).stdout


def test_every_command_runs(machine, launch, shop):
    machine.session(cwd=shop)
    commands = re.findall(r"^    (\w+)", output_of(*launch, "--help"), re.MULTILINE)
    assert set(COMMANDS) < set(commands)
    for command in set(commands) - {"serve"}:
        done = machine.run(command, *COMMANDS.get(command, []), cwd=shop, command=launch)
        assert (command, done.returncode) == (command, 0), done.stderr


def test_every_module_of_ours_imports(launch, shop):
    *python, script = launch
    imported = output_of(*python, "-c", EVERY_MODULE, script).split()
    package = Path(script).with_name("session_outline")
    files = [file for file in package.rglob("*.py") if os.name == "nt" or not file.name.startswith("windows_")]
    assert len(imported) == len(files) - 2  # Less the package itself, and __main__.


def test_the_standard_librarys_compiled_parts_work(bundled, shop):
    output_of(*bundled, "-c", STANDARD_LIBRARY)


def test_the_bundled_python_uses_the_compiled_libraries_and_compiles_nothing(machine, bundled, extension, shop):
    machine.session(cwd=shop)
    done = machine.run("doctor", cwd=shop, command=[*bundled, "-v", str(extension / "server" / "launch.py")])
    assert "orjson" in done.stdout
    assert re.findall(r"^# code object from .*\.py$", done.stderr, re.MULTILINE) == []


def test_the_bundled_python_looks_nowhere_outside_the_extension(bundled, extension, shop):
    folders = output_of(*bundled, "-c", "import sys; print(*sys.path, sep='\\n')").splitlines()
    assert os.path.commonpath(folders).startswith(str(extension))
