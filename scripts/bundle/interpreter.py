"""A CPython that runs from any folder, cut from conda-forge's packages."""

import shutil
from fnmatch import fnmatchcase
from pathlib import Path

from . import conda, elf
from .targets import PYTHON_TAG, Target

LEFT_OUT = [
    *("test", "_test*", "_ctypes_test", "_xxtestfuzz", "xxlimited*", "xxsubtype", "__phello__"),
    *("ensurepip", "venv", "site-packages", "config-*", "pydoc_data", "_remote_debugging"),
    *("tkinter", "_tkinter", "idlelib", "turtle", "turtledemo", "winsound"),
    *("curses", "_curses*", "readline"),
    *("ssl", "_ssl", "_hashlib", "_scproxy"),  # Without OpenSSL, hashlib uses CPython's own code.
]
"""Modules of the standard library. All others are kept, so any of them can be imported."""


def lay(target: Target, folder: Path) -> None:
    """The standard library is laid as source."""
    packages = conda.packages(target)
    python = packages["python"]

    binaries = [target.executable]
    if target.system == "win32":
        binaries += ["python3.dll", f"python{PYTHON_TAG}.dll"]
    for file in (python / target.compiled_modules).iterdir():
        if file.suffix in (".so", ".pyd") and _is_kept(file.name):
            binaries.append(f"{target.compiled_modules}/{file.name}")
    for binary in binaries:
        _copy_binary(target, python / binary, folder / binary)

    source = "Library/bin" if target.system == "win32" else "lib"
    for package, files in conda.SHARED_LIBRARIES.items():
        for name in files.get(target.system, []):
            _copy_binary(target, packages[package] / source / name, folder / target.shared_libraries / name)

    for file in (python / target.standard_library).rglob("*.py"):
        path = file.relative_to(python / target.standard_library)
        if _is_kept(path.parts[0]):
            copy = folder / target.standard_library / path
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


def _is_kept(file_name: str) -> bool:
    module = file_name.partition(".")[0]
    return not any(fnmatchcase(module, pattern) for pattern in LEFT_OUT)


def _copy_binary(target: Target, source: Path, copy: Path) -> None:
    """Only Linux files are stripped. Any change to a macOS file would break its signature."""
    data = source.read_bytes()
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_bytes(elf.stripped(data) if target.system == "linux" else data)
    copy.chmod(0o755)
