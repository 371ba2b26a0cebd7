"""The packages in `dist/`."""

import json
import platform
import sys
import zipfile

import pytest

from project import ROOT

MANIFEST = json.loads((ROOT / "package.json").read_text("utf-8"))
PLATFORMS = ["linux-x64", "linux-arm64", "darwin-arm64", "darwin-x64", "win32-x64"]
HERE = f"{sys.platform}-{'arm64' if platform.machine().lower() in ('arm64', 'aarch64') else 'x64'}"


def open_vsix(target):
    """`npm test` always builds this machine's and the universal one, so to miss one of those is a failure."""
    path = ROOT / "dist" / f"{MANIFEST['name']}-{target}-{MANIFEST['version']}.vsix"
    if not path.exists() and target not in (HERE, "universal"):
        pytest.skip("needs the VSIX of another platform: npm test -- --target all")
    assert path.exists(), f"run: npm run package -- --target {HERE},universal"
    return zipfile.ZipFile(path)


def names_in(vsix):
    return {name.removeprefix("extension/") for name in vsix.namelist()}


def install(target, folder):
    """Unpack it as the editor does, with each file's mode. Returns the extension's folder."""
    with open_vsix(target) as vsix:
        for entry in vsix.infolist():
            vsix.extract(entry, folder)
            (folder / entry.filename).chmod(entry.external_attr >> 16)
    return folder / "extension"


def interpreter_of(target):
    return "bundled/python/python.exe" if target.startswith("win32") else "bundled/python/bin/python3.14"
