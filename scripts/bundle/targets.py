"""The platforms, as VS Code, conda-forge and pip each name them."""

import platform
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PYTHON = "3.14"
PYTHON_TAG = PYTHON.replace(".", "")


@dataclass(frozen=True)
class Target:
    name: str
    system: str
    """As `sys.platform`."""
    machine: str
    """As `platform.machine()`."""
    subdir: str
    wheel_tags: tuple[str, ...]

    @property
    def executable(self) -> str:
        return "python.exe" if self.system == "win32" else f"bin/python{PYTHON}"

    @property
    def standard_library(self) -> str:
        return "Lib" if self.system == "win32" else f"lib/python{PYTHON}"

    @property
    def compiled_modules(self) -> str:
        return "DLLs" if self.system == "win32" else f"lib/python{PYTHON}/lib-dynload"

    @property
    def shared_libraries(self) -> str:
        return "." if self.system == "win32" else "lib"


def _manylinux(machine: str) -> tuple[str, ...]:
    """Up to glibc 2.28, which VS Code itself needs."""
    return (*(f"manylinux_2_{minor}_{machine}" for minor in range(17, 29)), f"manylinux2014_{machine}")


TARGETS = {
    target.name: target
    for target in (
        Target("linux-x64", "linux", "x86_64", "linux-64", _manylinux("x86_64")),
        Target("linux-arm64", "linux", "aarch64", "linux-aarch64", _manylinux("aarch64")),
        Target("darwin-arm64", "darwin", "arm64", "osx-arm64", ("macosx_11_0_arm64",)),
        Target("darwin-x64", "darwin", "x86_64", "osx-64", ("macosx_11_0_x86_64",)),
        Target("win32-x64", "win32", "AMD64", "win-64", ("win_amd64",)),
    )
}
UNIVERSAL = Target("universal", "win32", "ARM64", "", ("win_arm64",))
"""It has no interpreter. Of the platforms that it serves, only Windows on Arm needs a compiled library: psutil."""


def this_machine() -> Target | None:
    if sys.platform == "win32":
        return TARGETS["win32-x64"]  # Windows on Arm runs it too.
    here = (sys.platform, platform.machine())
    return next((target for target in TARGETS.values() if (target.system, target.machine) == here), None)
