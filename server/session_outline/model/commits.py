"""The commits that shell commands made, from what git printed."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from .lazy import lazy_pattern

_COMMITS = lazy_pattern(r"\bgit\b[^\n;&|]{0,200}? (?:commit|cherry-pick|revert)(?![\w-])")
_REPORT = lazy_pattern(r"^\[(?:detached HEAD|[^\s\]]+)(?: \([^)\n]+\))? ([0-9a-f]{7,64})\] ([^\r\n]*)", re.MULTILINE)
_LOG_LINE = lazy_pattern(r"^([0-9a-f]{7,64}) (?:\(HEAD[^)\n]*\) )?([^\r\n]+)", re.MULTILINE)


class Commit(NamedTuple):
    hash: str
    """As git printed it, which is usually short."""
    subject: str


def commits_in(runs: Iterable[tuple[str, str]]) -> list[Commit]:
    """`runs` are commands with their output, in order. An amended commit gives way to its successor."""
    commits: list[Commit] = []
    knows_last = False
    for command, output in runs:
        if not _COMMITS.search(command):
            continue
        made = [commit for commit in _made_by(command, output) if commit not in commits]
        if knows_last and len(made) == 1 and "--amend" in command:
            commits.pop()
        commits += made
        knows_last = bool(made)  # A quiet commit can be the one that is amended next.
    return commits


def _made_by(command: str, output: str) -> list[Commit]:
    if reported := _REPORT.findall(output):
        return [Commit(*found) for found in reported]
    # A quiet commit shows only if the command goes on to list it.
    listed = _LOG_LINE.search(output)
    if listed and "nothing to commit" not in output and _is_message(listed[2], command):
        return [Commit(listed[1], listed[2])]
    return []


def _is_message(subject: str, command: str) -> bool:
    return re.search(rf"""["'\s]{re.escape(subject)}(?:["'\n]|\s*[;&])""", command) is not None
