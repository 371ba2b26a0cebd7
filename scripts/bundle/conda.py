"""The interpreter's packages from conda-forge, locked by file name and hash in `requirements/python.txt`."""

import asyncio
import hashlib
import sys
from functools import partial
from pathlib import Path

from rattler import BuildString, Channel, Client, GenericVirtualPackage, PackageName, Version, solve
from rattler.package_streaming import download_to_path, extract

from .cache import cached, cannot_download
from .targets import PYTHON, PYTHON_TAG, ROOT, TARGETS, Target

_CHANNEL = "conda-forge"
_LOCK = ROOT / "requirements" / "python.txt"
_OLDEST_SYSTEM = {
    "linux": {"__unix": "0", "__linux": "4.18", "__glibc": "2.28"},
    "darwin": {"__unix": "0", "__osx": "11.0"},
    "win32": {"__win": "10"},
}
SHARED_LIBRARIES = {
    "bzip2": {"linux": ["libbz2.so.1.0"], "darwin": ["libbz2.dylib"], "win32": ["libbz2.dll"]},
    "libexpat": {"linux": ["libexpat.so.1"], "darwin": ["libexpat.1.dylib"], "win32": ["libexpat.dll"]},
    "libffi": {"linux": ["libffi.so.8"], "darwin": ["libffi.8.dylib"], "win32": ["ffi-8.dll"]},
    "liblzma": {"linux": ["liblzma.so.5"], "darwin": ["liblzma.5.dylib"], "win32": ["liblzma.dll"]},
    "libmpdec": {"linux": ["libmpdec.so.4"], "darwin": ["libmpdec.4.dylib"], "win32": ["libmpdec-4.dll"]},
    "libsqlite": {"linux": ["libsqlite3.so.0"], "darwin": ["libsqlite3.dylib"], "win32": ["sqlite3.dll"]},
    "libuuid": {"linux": ["libuuid.so.1"]},
    "libzlib": {"linux": ["libz.so.1"], "darwin": ["libz.1.dylib"], "win32": ["zlib.dll"]},
    "vc14_runtime": {"win32": ["vcruntime140.dll", "vcruntime140_1.dll"]},
    "zstd": {"linux": ["libzstd.so.1"], "darwin": ["libzstd.1.dylib"], "win32": ["zstd.dll"]},
}
"""What is taken from each package besides `python`, under the names that the interpreter links to."""


def packages(target: Target) -> dict[str, Path]:
    """By name, extracted and not installed: installing writes a prefix into binaries, which breaks signatures."""
    found = {}
    for line in _LOCK.read_text().splitlines():
        path, digest = line.split(" sha256:")
        subdir, file = path.split("/")
        if subdir == target.subdir:
            name = file.rsplit("-", 2)[0]
            found[name] = cached(f"{name}-{digest[:24]}", partial(_fetch, path, digest))
    return found


def _fetch(path: str, digest: str, folder: Path) -> None:
    archive = folder.with_name(Path(path).name)
    try:
        asyncio.run(download_to_path(Client.default_client(), Channel(_CHANNEL).base_url + path, archive))
    except Exception as error:  # Rattler's errors have no base class of their own.
        cannot_download(f"{path} from {_CHANNEL}", error)
    if hashlib.sha256(archive.read_bytes()).hexdigest() != digest:
        sys.exit(f"{path} from {_CHANNEL} does not have the hash that {_LOCK.name} gives.")
    extract(archive, folder)


def lock() -> None:
    _LOCK.write_text("".join(line for target in TARGETS.values() for line in _newest(target)), newline="\n")


def _newest(target: Target) -> list[str]:
    system = [
        GenericVirtualPackage(PackageName(name), Version(version), BuildString("0"))
        for name, version in _OLDEST_SYSTEM[target.system].items()
    ]
    solving = solve(
        [_CHANNEL],
        [f"python {PYTHON}.* *_cp{PYTHON_TAG}"],
        constraints=["icu <0"],  # Some builds of SQLite link to it, and it is larger than all the rest.
        platforms=[target.subdir, "noarch"],  # type: ignore[list-item]
        virtual_packages=system,
    )
    wanted = {"python", *(name for name, files in SHARED_LIBRARIES.items() if target.system in files)}
    records = [record for record in asyncio.run(solving) if record.name.normalized in wanted]
    return sorted(f"{target.subdir}/{record.file_name} sha256:{(record.sha256 or b'').hex()}\n" for record in records)
