"""Comparing and restoring lines of which a store has lost the endings or the tabs."""

import re
from collections.abc import Iterable

from ..edits import Doubt

_WORD = re.compile(r"\w+")
_COMMON_WORDS = frozenset(
    """break case catch continue default do done elif else end endif err error esac except false fi finally if nil none
    null ok pass public private raise return self then this throw true try undefined div span""".split()  # noqa: SIM905
)
TELLING = 8
"""The `substance` from which lines are unlikely to be equal by chance."""


def blurred(line: str, doubt: Doubt) -> str:
    """The line without what is in doubt."""
    if doubt == Doubt.NONE:
        return line
    if doubt == Doubt.ENDING:
        return line[:-2] + "\n" if line.endswith("\r\n") else line
    if doubt == Doubt.TRAILING or not line.startswith("\t"):
        return line.rstrip()
    rest = line.lstrip("\t")
    return ("  " * (len(line) - len(rest)) + rest).rstrip()


def bare(line: str) -> str:
    """Without its ending."""
    return line.rstrip("\r\n")


def substance(line: str) -> int:
    """The size of its words, apart from those that any program is full of. It is 0 for `}` and `return None`."""
    return sum(len(word) for word in _WORD.findall(line, 0, 200) if word.lower() not in _COMMON_WORDS)


def mostly_crlf(lines: Iterable[str]) -> bool | None:
    """None if no line has an ending."""
    ended = [line.endswith("\r\n") for line in lines if line.endswith("\n")]
    return 2 * sum(ended) > len(ended) if ended else None


class Indentation:
    """How a file is indented, as far as some lines that have their tabs show."""

    def __init__(self, lines: list[str]) -> None:
        self._spellings = {blurred(line, Doubt.TABS): bare(line) for line in lines}
        starts = [line[:2] for line in lines]
        self._has_tabs = sum(start.startswith("\t") for start in starts) > starts.count("  ")

    def restored(self, line: str) -> str:
        """A line that has two spaces for each leading tab."""
        rest = line.lstrip(" ")
        known = self._spellings.get(line.rstrip())
        if known is not None and rest.strip():
            return known[: len(known) - len(known.lstrip(" \t"))] + rest.lstrip("\t")
        depth = (len(line) - len(rest)) // 2 if self._has_tabs else 0
        return "\t" * depth + line[2 * depth :]
