"""The numbered excerpts with which Claude Code tells the agent that a file has changed on disk."""

from collections.abc import Sequence
from typing import NamedTuple

from ...model.changes.spelling import bare
from ...model.lazy import lazy_pattern

_NUMBERED = lazy_pattern(r" *(\d{1,9})[\t→](.*)")
_CONTEXT = 3
"""An excerpt ends in at least as many unchanged lines, unless the file ends first."""


class Snippet(NamedTuple):
    text: str
    length: int | None
    """Of the whole file, in UTF-16 units."""

    def measures(self, text: str) -> bool:
        """Whether the file was as long as this text, with either kind of line ending."""
        size = len(text.encode("utf-16-le", "surrogatepass")) // 2
        return self.length in (size, size - text.count("\r\n"))

    def applied_to(self, before: Sequence[str]) -> str | None:
        """The file's new text, with LF. An excerpt does not say what it replaces, so the length has to confirm it."""
        old, new, done = [bare(line) for line in before], list[str](), 0
        for stated, lines in self._excerpts():
            # The number is taken as the old file's, or else as the new one's.
            starts = (stated, stated - len(new) + done)
            start = next((at for at in starts if at >= done and (not at or old[at : at + 1] == lines[:1])), None)
            if start is None:
                return None
            new += old[done:start] + lines
            done = _end_of(lines, old, start)
        if not new:
            return None
        texts = ("\n".join(lines) + ending for lines in (new + old[done:], new) for ending in ("\n", ""))
        return next(filter(self.measures, texts), None)

    def _excerpts(self) -> list[tuple[int, list[str]]]:
        """Each with the index of its first line. There are none if the snippet was cut short."""
        excerpts: list[tuple[int, list[str]]] = []
        for part in self.text.split("\n...\n"):
            rows = part.split("\n")
            found = [match for row in rows if (match := _NUMBERED.fullmatch(row))]
            if len(found) < len(rows):
                return []
            excerpts.append((int(found[0][1]) - 1, [bare(match[2]) for match in found]))
        return excerpts


def _end_of(lines: list[str], old: list[str], start: int) -> int:
    """Where in the old file an excerpt ends: at the nearest of the places that have most of its last lines."""

    def shared(end: int) -> int:
        most = min(len(lines), end - start)
        return next((count for count in range(most) if old[end - 1 - count] != lines[-1 - count]), most)

    ends = [end for end in range(start + _CONTEXT, len(old) + 1) if old[end - _CONTEXT : end] == lines[-_CONTEXT:]]
    return max(ends, key=lambda end: (shared(end), -abs(end - start - len(lines))), default=len(old))
