"""Bytecode made at build time, so that a first start, or one from a read-only folder, compiles nothing."""

import hashlib
import platform
import shutil
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path

from . import conda, interpreter
from .cache import cached
from .targets import PYTHON, PYTHON_TAG, Target, this_machine

_NO_COMPILER = (
    f"conda-forge's Python does not run on this machine, and bytecode needs Python {PYTHON}. "
    f"Delete .venv and build with Python {PYTHON} first on PATH, or use: npm run package -- --target universal"
)


def add(folder: Path, *options: str) -> None:
    """It is never compared with its source, because installing a VSIX does not keep the files' times."""
    compileall = ["-I", "-S", "-m", "compileall", "-q", "-f", "--invalidation-mode=unchecked-hash", *options]
    try:
        subprocess.run([_compiler(), *compileall, "-s", folder.absolute(), folder.absolute()], check=True)
    except OSError:
        sys.exit(_NO_COMPILER)


def pack_standard_library(target: Target, python: Path) -> None:
    """Replace its source by one archive of bytecode. That is not compressed, as the VSIX is."""
    library, archive_name = python / target.standard_library, f"python{PYTHON_TAG}.zip"
    add(library, "-b", "-o2")  # Without docstrings, which are a fifth of it.
    with zipfile.ZipFile(python / target.shared_libraries / archive_name, "w") as archive:
        for file in sorted(library.rglob("*.pyc")):
            archive.writestr(zipfile.ZipInfo(file.relative_to(library).as_posix()), file.read_bytes())
    for path in list(library.iterdir()):
        if path.is_file():
            path.unlink()
        elif path != python / target.compiled_modules:
            shutil.rmtree(path)
    if target.system == "win32":
        library.rmdir()
        # With this file, the registry's entries for another Python are not read.
        (python / f"python{PYTHON_TAG}._pth").write_text(f"{archive_name}\n{target.compiled_modules}\n")


def _compiler() -> Path:
    """Bytecode is the same on every platform, so this machine's interpreter compiles for all."""
    if platform.python_version().startswith(f"{PYTHON}."):
        return Path(sys.executable)
    host = this_machine()
    if host is None:
        sys.exit(_NO_COMPILER)
    packages = " ".join(folder.name for folder in conda.packages(host).values())
    name = f"compiler-{hashlib.sha256(packages.encode()).hexdigest()[:24]}"
    return cached(name, partial(interpreter.lay, host)) / host.executable
