"""`python -m scripts.bundle`, which the Node scripts call."""

import os
import shutil
import sys
from pathlib import Path

from . import bytecode, conda, interpreter, licences, wheels
from .targets import ROOT, TARGETS, UNIVERSAL

_NOT_FOR_TESTS = {"mypy", "py-rattler", "ruff"}


def fill(name: str, folder: Path) -> None:
    """One target's bundle."""
    target = UNIVERSAL if name == UNIVERSAL.name else TARGETS[name]
    shutil.rmtree(folder, ignore_errors=True)
    wheels.lay_bundled(target, folder / "libraries")
    packages = []
    if target is not UNIVERSAL:
        packages = list(conda.packages(target).values())
        interpreter.lay(target, folder / "python")
        bytecode.pack_standard_library(target, folder / "python")
        bytecode.add(folder / "libraries")
    (folder / "licences.txt").write_text(licences.collect(packages, folder / "libraries"), "utf-8")


def fill_for_wine(folder: Path) -> None:
    """The Windows VSIX's interpreter, with sources, the test tools, and this checkout on its path."""
    target = TARGETS["win32-x64"]
    shutil.rmtree(folder, ignore_errors=True)
    interpreter.lay(target, folder)
    site = folder / target.standard_library / "site-packages"
    shutil.copytree(wheels.installed(target, "dev.txt", _NOT_FOR_TESTS), site)
    (site / "session_outline.pth").write_text(os.path.relpath(ROOT / "server", site))
    bytecode.add(folder)


match sys.argv[1:]:
    case ["fill", name, folder]:
        fill(name, Path(folder))
    case ["wine", folder]:
        fill_for_wine(Path(folder))
    case ["compile", folder]:
        bytecode.add(Path(folder))
    case ["lock"]:
        conda.lock()
    case _:
        sys.exit("Usage: python -m scripts.bundle (fill TARGET FOLDER | wine FOLDER | compile FOLDER | lock)")
