"""Comparing and restoring lines of which a store has lost the endings or the tabs."""

import re
from collections.abc import Iterable
from functools import cached_property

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


class Style:
    """How a file spells its lines, as far as some of them show."""

    def __init__(self, lines: Iterable[tuple[str, Doubt]]) -> None:
        self._lines = lines

    @cached_property
    def _with_tabs(self) -> list[tuple[str, Doubt]]:
        return [(line, doubt) for line, doubt in self._lines if doubt < Doubt.TABS]

    @cached_property
    def _has_crlf(self) -> bool:
        ended = [line for line, doubt in self._with_tabs if doubt == Doubt.NONE and line.endswith("\n")]
        return 2 * sum(line.endswith("\r\n") for line in ended) > len(ended)

    @cached_property
    def _has_tabs(self) -> bool:
        starts = [line[:2] for line, _ in self._with_tabs]
        return sum(start.startswith("\t") for start in starts) > starts.count("  ")

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {blurred(line, Doubt.TABS): bare(line) for line, _ in self._with_tabs}

    def restored(self, line: str, doubt: Doubt) -> str:
        if doubt == Doubt.NONE:
            return line
        body = bare(line)
        ending = line[len(body) :]
        if doubt == Doubt.TABS and body.startswith("  "):
            body = self._indented(body)
        return body + ("\r\n" if ending == "\n" and self._has_crlf else ending)

    def _indented(self, body: str) -> str:
        known = self._spellings.get(body.rstrip())
        if known is not None and blurred(known + "|", Doubt.TABS) == body + "|":
            return known
        if not self._has_tabs:
            return body
        depth = (len(body) - len(body.lstrip(" "))) // 2
        return "\t" * depth + body[2 * depth :]
