"""Counting the commands that may have changed a project's files, of which the store has no diff."""

import re

from ...model.paths import comparable, is_within
from ...model.shell_writes import writes_files
from ...model.work import Work

_ABSOLUTE_TARGET = re.compile(
    r"(?:>>?[ ]*|\b(?:rm|tee|touch)(?:[ ]+-\w+)*[ ]+)(/[\w./-]+)(?=[ ]*(?:$|[;&|)]|\d?[<>]))", re.MULTILINE
)


def unrecorded_commands(work: Work, folder: str | None) -> int:
    """A log in `/tmp`, or any other plain path outside the folder, does not count."""

    def unless_outside(write: re.Match[str]) -> str:
        return "" if folder and not is_within(comparable(write[1]), comparable(folder)) else write[0]

    commands = [call.target for member in work.family() for call in member.calls if call.has_unrecorded_writes]
    return sum(writes_files(_ABSOLUTE_TARGET.sub(unless_outside, command)) for command in commands)
