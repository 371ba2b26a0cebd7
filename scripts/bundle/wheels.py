"""The locked Python libraries, for a platform that need not be this one."""

import hashlib
import shutil
import subprocess
import sys
from collections.abc import Collection
from functools import partial
from pathlib import Path

from packaging.requirements import Requirement

from . import elf
from .cache import cached, cannot_download
from .targets import PYTHON, PYTHON_TAG, ROOT, TARGETS, UNIVERSAL, Target

_VERSIONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
"""Those that `pythonPath` may name."""
_SYSTEM_NAMES = {"linux": "Linux", "darwin": "Darwin", "win32": "Windows"}
_NEVER_INSTALLED = {"backports-zstd"}
"""It has no build for the bundled Python. For older ones, `server/fallback` stands in."""
_UNUSED = [
    *("bin", "include", "**/tests", "**/*.pyi", "**/*.pxd", "**/*.[ch]", "**/*.[ch]pp"),
    *(f"*.dist-info/{name}" for name in ("sboms", "RECORD", "INSTALLER", "REQUESTED")),
]


def lay_bundled(target: Target, folder: Path) -> None:
    shutil.copytree(installed(target, "bundle.txt"), folder)
    unused = list(_UNUSED)
    if target is UNIVERSAL:
        unused.append(f"**/*.cp{PYTHON_TAG}-*.pyd")  # What remains is pure, or fits every version of Python.
    for pattern in unused:
        for path in list(folder.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
    if target.system == "linux":
        for module in folder.rglob("*.so"):
            module.write_bytes(elf.stripped(module.read_bytes()))


def installed(target: Target, lock: str, left_out: Collection[str] = ()) -> Path:
    """A folder in the cache, with the target's libraries from a file in `requirements/`."""
    lines = []
    for line in (ROOT / "requirements" / lock).read_text().replace("\\\n", "").splitlines():
        specification, _, hashes = line.partition("--hash")
        requirement = Requirement(specification)
        if requirement.name not in {*left_out, *_NEVER_INSTALLED} and _is_needed(requirement, target):
            lines.append(f"{requirement.name}{requirement.specifier} --hash{hashes}\n")
    listing = "".join(lines)
    digest = hashlib.sha256(f"{PYTHON} {target.wheel_tags} {listing}".encode()).hexdigest()
    return cached(f"wheels-{target.name}-{digest[:24]}", partial(_install, target, listing))


def _is_needed(requirement: Requirement, target: Target) -> bool:
    """Pip would judge the marker for this machine."""
    if requirement.marker is None:
        return True
    platforms = [UNIVERSAL, *TARGETS.values()] if target is UNIVERSAL else [target]
    environments = [_environment(platform, version) for platform in platforms for version in _VERSIONS]
    return any(requirement.marker.evaluate(environment) for environment in environments)


def _environment(target: Target, version: str) -> dict[str, str]:
    return {
        "os_name": "nt" if target.system == "win32" else "posix",
        "sys_platform": target.system,
        "platform_system": _SYSTEM_NAMES[target.system],
        "platform_machine": target.machine,
        "python_version": version,
        "python_full_version": f"{version}.0",
    }


def _install(target: Target, listing: str, folder: Path) -> None:
    file = folder.with_name("requirements.txt")
    file.write_text(listing)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile"]
    exact = ["--no-deps", "--require-hashes", "--only-binary=:all:", f"--requirement={file}"]
    foreign = [f"--python-version={PYTHON}", *(f"--platform={tag}" for tag in target.wheel_tags)]
    done = subprocess.run([*pip, *exact, *foreign, f"--target={folder}"], capture_output=True, text=True, check=False)
    if done.returncode:
        cannot_download(f"the Python libraries for {target.name}", done.stderr.strip())
