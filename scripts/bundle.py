"""Fill `bundled/` with the sidecar's locked libraries: pure ones once, compiled ones for each system and version."""

import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parent.parent
BUNDLED = ROOT / "bundled"
VERSIONS = ["311", "312", "313", "314", "315"]
SYSTEMS = {
    "x86_64-linux-gnu": ["manylinux2014_x86_64", "manylinux_2_28_x86_64", "manylinux_2_39_x86_64"],
    "aarch64-linux-gnu": ["manylinux2014_aarch64", "manylinux_2_28_aarch64", "manylinux_2_39_aarch64"],
    "darwin-x86_64": ["macosx_13_0_x86_64"],
    "darwin-arm64": ["macosx_13_0_arm64"],
    "win_amd64": ["win_amd64"],
    "win_arm64": ["win_arm64"],
}
"""By the name that `server/launch.py` works out, pip's names for it."""
COMPILED = ["orjson", "backports-zstd", "psutil"]


def main() -> None:
    text = (ROOT / "requirements" / "bundle.txt").read_text().replace("\\\n", "")
    # The markers would be judged for this machine, and not for the one that a wheel is meant for.
    locked = {line.partition("==")[0]: re.sub(r";.*?(?=--hash)", "", line) for line in text.splitlines()}
    jobs = [("pure", "x86_64-linux-gnu", VERSIONS[0], [name for name in locked if name not in COMPILED])]
    for system in SYSTEMS:
        if "linux" not in system:
            jobs.append((system, system, VERSIONS[0], ["psutil"]))  # One build serves every version.
        for version in VERSIONS:
            names = ["orjson", *["backports-zstd"] * (version < "314"), *["watchdog"] * system.startswith("darwin")]
            jobs.append((f"{system}-{version}", system, version, names))

    shutil.rmtree(BUNDLED, ignore_errors=True)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda job: install(job[0], job[1], job[2], [locked[name] for name in job[3]]), jobs))
    # Of watchdog's macOS builds, only the compiled module differs from the pure copy.
    for unused in ("darwin*/watchdog", "*/bin", "**/tests", "**/*.dist-info/sboms"):
        for folder in list(BUNDLED.glob(unused)):
            shutil.rmtree(folder)
    for path in list(BUNDLED.glob("*/*.dist-info/*")):
        if path.name in ("RECORD", "INSTALLER", "REQUESTED", "WHEEL"):
            path.unlink()


def install(folder: str, system: str, version: str, requirements: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        listing = Path(scratch, "requirements.txt")
        listing.write_text("\n".join(requirements))
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile"]
        exact = ["--no-deps", "--require-hashes", "--only-binary=:all:", "--requirement", str(listing)]
        target = [
            f"--target={BUNDLED / folder}",
            f"--python-version={version}",
            *(f"--platform={name}" for name in SYSTEMS[system]),
        ]
        done = subprocess.run([*pip, *exact, *target], capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(f"{folder}: {done.stderr}")


if __name__ == "__main__":
    main()
