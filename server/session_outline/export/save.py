"""Writing an export: whole or not at all, and never into an agent's store."""

import os
import secrets
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from ..model.errors import RefusalError
from ..model.jobs import Job
from ..model.paths import comparable, is_within
from ..sources import open_sources
from ..sources.interface import Source

_IN_MEMORY = 32 << 20


def stores_of(sources: Iterable[Source]) -> list[str]:
    """With every agent's usual store, which is protected also when its source is off or set to another place."""
    return [store for source in (*open_sources(), *sources) for store in source.stores()]


def save(parts: Iterable[str], path: str, protected: list[str], replace: bool) -> Job[None]:
    """`protected` are the stores, and the transcript itself. Missing folders are made.

    The document has no name on disk until it is complete, so a process that is killed on the way leaves nothing.
    """
    target = Path(os.path.realpath(path))
    for place in protected:
        if is_within(comparable(str(target)), comparable(os.path.realpath(place))):
            raise RefusalError(f"{path} is in an agent's store, which is never written to")
    _check_target(target, path, replace)
    new_folders = [folder for folder in target.parents if not os.path.lexists(folder)]
    nearest_folder = new_folders[-1].parent if new_folders else target.parent
    if not os.path.isdir(nearest_folder):
        raise RefusalError(f"{path} cannot be written: {nearest_folder} is not a folder")
    try:
        with SpooledTemporaryFile(_IN_MEMORY, dir=str(nearest_folder)) as document:
            for part in parts:
                document.write(part.encode())
                yield
            _check_target(target, path, replace)
            document.seek(0)
            _put_in_place(document, target, new_folders)
    except OSError as error:
        raise RefusalError(f"{path} cannot be written: {error.strerror}") from None


def _check_target(target: Path, path: str, replace: bool) -> None:
    if not os.path.lexists(target):
        return
    if not os.path.isfile(target):
        raise RefusalError(f"{path} is not a regular file")
    if not replace:
        raise RefusalError(f"{path} exists already; it was not replaced")


def _put_in_place(document: IO[bytes], target: Path, new_folders: list[Path]) -> None:
    partial = target.with_name(f".export-{secrets.token_hex(4)}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(target, partial)
            shutil.copyfileobj(document, file)
        partial.replace(target)
    except BaseException:
        with suppress(OSError):
            partial.unlink()
        for folder in new_folders:
            with suppress(OSError):
                folder.rmdir()
        raise
