"""Starts the sidecar from the VSIX, on the bundled libraries alone. With arguments, it runs that command instead."""

import os
import re
import sys
from importlib.machinery import EXTENSION_SUFFIXES


def native_folders(suffix: str, processor: str) -> list[str]:
    """The folders of compiled modules that fit an interpreter, by the suffix that it wants them to have."""
    match = re.fullmatch(r"\.cp(?:ython-)?(\d+)-(.+)\.(?:so|pyd)", suffix)
    if match is None:
        return []
    system = f"darwin-{processor}" if match[2] == "darwin" else match[2]
    return [f"{system}-{match[1]}", system]


if __name__ == "__main__":
    server = os.path.dirname(os.path.abspath(__file__))
    bundled = os.path.join(os.path.dirname(server), "bundled")
    suffix = next((item for item in EXTENSION_SUFFIXES if item.startswith(".cp")), "")
    native = native_folders(suffix, os.uname().machine if sys.platform == "darwin" else "")
    sys.path += [server, *(os.path.join(bundled, folder) for folder in ("pure", *native))]

    from session_outline.cli import main

    sys.exit(main(sys.argv[1:] or ["serve"]))
