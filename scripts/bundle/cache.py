"""Downloads, kept in the user's cache folder so that every checkout shares them."""

import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import platformdirs


def cached(name: str, make: Callable[[Path], None]) -> Path:
    """The folder of this name, which must stand for its contents. `make` creates it the first time."""
    cache = Path(os.environ.get("SESSION_OUTLINE_BUILD_CACHE") or platformdirs.user_cache_dir("session-outline-build"))
    folder = cache.absolute() / name
    if folder.is_dir():
        return folder
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        made = Path(scratch, "made")
        make(made)
        try:
            made.rename(folder)
        except OSError:
            if not folder.is_dir():  # If it is, another build was quicker.
                raise
    return folder


def cannot_download(what: str, cause: object) -> NoReturn:
    advice = "If this machine is offline, connect it and try again: a first build needs the network."
    sys.exit(f"{cause}\n\nCould not download {what}. {advice}")
