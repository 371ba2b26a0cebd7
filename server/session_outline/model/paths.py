"""Paths as text, by the rules of the system that recorded them."""

import ntpath
import os
import posixpath
import re
import sys
import unicodedata

DRIVE = re.compile(r"[A-Za-z]:([\\/]|$)")


def is_windows(path: str) -> bool:
    return bool(DRIVE.match(path)) or path.startswith("\\\\")


def is_local(path: str) -> bool:
    """Whether a recorded path may be looked at. Looking at a UNC path would contact its host."""
    return os.path.isabs(path) and path.replace("\\", "/")[:2] != "//"


def without_prefix(path: str) -> str:
    """The usual spelling of a Windows path that is written in the form for long ones."""
    return re.sub(r"^\\\\\?\\(UNC\\)?", lambda match: "\\\\" if match[1] else "", path)


def comparable(path: str, platform: str = sys.platform) -> str:
    """A form in which two spellings of one path are equal. Windows and macOS ignore case."""
    path = unicodedata.normalize("NFC", path)
    if is_windows(path):
        return ntpath.normpath(without_prefix(path)).replace("\\", "/").rstrip("/").lower()
    path = posixpath.normpath(path).rstrip("/")
    return path.lower() if platform == "darwin" else path


def is_within(path: str, folder: str) -> bool:
    """For paths in their `comparable` form."""
    return path == folder or path.startswith(folder + "/")


def join(base: str | None, path: str) -> str:
    """A recorded path made absolute by the rules of the system that recorded it."""
    rules = ntpath if is_windows(path) or is_windows(base or "") else posixpath
    return str(rules.normpath(rules.join(base or "", path)))


def relative(path: str, base: str | None) -> str:
    """A recorded path as seen from `base`, or unchanged if it lies elsewhere."""
    if not base or not comparable(path).startswith((folder := comparable(base)) + "/"):
        return path
    depth = comparable(path)[len(folder) :].count("/")
    return "/".join(re.split(r"[\\/]" if is_windows(path) else "/", join(None, path))[-depth:])


def file_name(path: str) -> str:
    """The last part of a recorded path."""
    return ntpath.basename(path) if is_windows(path) else posixpath.basename(path)


def has_name(path: str, name: str) -> bool:
    """Whether a recorded path may be of a file of that name, on any system."""
    return comparable(file_name(path)).lower() == comparable(name).lower()
