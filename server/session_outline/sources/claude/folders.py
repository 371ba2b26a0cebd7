"""How Claude Code names the folder of a working directory's sessions."""

import re
import unicodedata
from functools import lru_cache

from ...model.jobs import Job
from ...model.records import decode, string
from ...system.files import open_regular
from ...system.lines import backward
from ...system.workspace import Workspace

_MAX_NAME = 200
_ENCODED = re.compile(r"-|[A-Za-z]--")


def folder_name(path: str) -> str:
    """Today's name: each UTF-16 unit that is not a letter or a digit becomes a dash, and a long name gets a hash."""
    name = _dashed(path, wide=True)
    if len(name) <= _MAX_NAME:
        return name
    total = 0
    for unit in memoryview(path.encode("utf-16", "surrogatepass")[2:]).cast("H"):
        total = (total * 31 + unit) & 0xFFFFFFFF
    return f"{name[:_MAX_NAME]}-{_base36(min(total, 2**32 - total))}"


@lru_cache(maxsize=4096)
def is_filed_under(path: str, name: str) -> bool:
    """Whether `name` is this very directory's folder, in some version."""
    forms = {unicodedata.normalize(form, path) for form in ("NFC", "NFD")}
    return name.lower() in {*_spellings(path), *(folder_name(form).lower() for form in forms)}


def may_be_named(path: str, name: str) -> bool:
    """Whether `name` could be this directory's folder, given that older versions hashed long names otherwise."""
    return any(name.lower()[:_MAX_NAME] == spelling[:_MAX_NAME] for spelling in _spellings(path))


def last_recorded_under(name: str, transcript: str) -> Job[str | None]:
    """The last directory in a transcript whose folder has that name."""
    with open_regular(transcript) as (file, stamp):
        for _, line in backward(file, 0, stamp.size):
            record = decode(line) or {}
            directory = string(record.get("relocatedCwd")) or string(record.get("cwd"))
            if directory and may_be_named(directory, name):
                return directory
            yield
    return None


def why_candidate(name: str, workspace: Workspace) -> str | None:
    """Why a folder may hold sessions of the workspace. Each session's recorded directory then decides."""
    lower = name.lower()
    if any(is_filed_under(root.path, name) for root in workspace.roots):
        return "exact name"
    for root in workspace.roots:
        for spelling in _spellings(root.path):
            if lower.startswith((spelling.rstrip("-") + "-")[:_MAX_NAME]):
                return "same prefix"
        # The same place by another route, such as a mapped drive.
        last = re.split(r"[\\/]", root.path.rstrip("\\/"))[-1]
        if last and any(lower.endswith("-" + spelling) for spelling in _spellings(last)):
            return "same last part"
    return None if _ENCODED.match(name) else "name chosen by a host"


@lru_cache(maxsize=4096)
def _spellings(path: str) -> frozenset[str]:
    """Versions differ in Unicode form, and in counting units or code points. Drive letters come in either case."""
    forms = {unicodedata.normalize(form, path) for form in ("NFC", "NFD")}
    return frozenset(_dashed(form, wide).lower() for form in forms for wide in (True, False))


def _dashed(path: str, wide: bool) -> str:
    return re.sub(r"[^A-Za-z0-9]", lambda match: "--" if wide and ord(match[0]) > 0xFFFF else "-", path)


def _base36(number: int) -> str:
    rest, digit = divmod(number, 36)
    return (_base36(rest) if rest else "") + "0123456789abcdefghijklmnopqrstuvwxyz"[digit]
