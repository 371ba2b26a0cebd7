"""Listing the folders of a store, without following a link that leaves it."""

import os

from ..model.errors import UnreadableError
from ..model.records import Record, decode
from .files import Stamp, read_small, stamp_at


def scan(folder: str, troubles: list[str]) -> list[os.DirEntry[str]]:
    """A folder's entries. A missing folder is a normal state; any other failure is a trouble."""
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        troubles.append(f"{folder} cannot be listed: {error.strerror}")
        return []


def stamp_inside(item: os.DirEntry[str], store: str) -> Stamp | None:
    """The stamp of a regular file. A link counts only if it stays in the store."""
    try:
        if item.is_file() and (not item.is_symlink() or lies_inside(item.path, store)):
            # On Windows a listing's own figures lag behind a file that is held open.
            return stamp_at(item.path)
    except OSError:
        pass
    return None


def read_note(path: str, limit: int) -> Record:
    """The JSON object in a small file of a store. Empty if it is a link, or cannot be read."""
    try:
        return {} if os.path.islink(path) else decode(read_small(path, limit)) or {}
    except UnreadableError:
        return {}


def lies_inside(path: str, folder: str) -> bool:
    return os.path.realpath(path).startswith(os.path.join(os.path.realpath(folder), ""))
