"""One change to one file, as a store records it. Lines keep their endings."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache
from typing import Literal, NamedTuple

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_SHARED_FROM = 10_000


class Doubt(IntEnum):
    """What a store may have lost of a line. Each includes those before it."""

    NONE = 0
    ENDING = 1
    """CRLF is written as LF."""
    TRAILING = 2
    """White space at its end is cut."""
    TABS = 3
    """Each leading tab is written as two spaces."""


class Text(NamedTuple):
    """All of a file."""

    lines: tuple[str, ...]
    doubt: Doubt = Doubt.NONE


class Hunk(NamedTuple):
    lines: tuple[str, ...]
    """Each starts with a space, `-` or `+`."""
    start: int | None = None
    """How many lines of the old file come before it. None where the store has no line numbers."""
    doubt: Doubt = Doubt.NONE
    """`TRAILING` is only for its end: the last line that is not blank, and those after it."""
    at_end: bool = False
    """The file ends where it does."""
    under: str = ""
    """A line somewhere above it, which stands in for a number."""


class Replacement(NamedTuple):
    """Its texts may begin and end in the middle of a line."""

    old: str
    new: str
    everywhere: bool = False


class Edit(NamedTuple):
    """It has whichever forms the store has. With no `hunks`, `replacements` or `after`, it only names the file."""

    path: str
    kind: Literal["update", "create", "delete"] = "update"
    hunks: tuple[Hunk, ...] = ()
    replacements: tuple[Replacement, ...] = ()
    before: Text | None = None
    after: Text | None = None
    time: float | None = None
    copied: bool = False
    """It brought in lines that were written elsewhere, as `cp` and `git checkout` do."""
    moved_from: str | None = None
    """The file's former path. If this edit creates the file, another deletes that path."""

    @property
    def only_names(self) -> bool:
        """The store says that an existing file changed, but not how."""
        return self.kind == "update" and not (self.hunks or self.replacements or self.after or self.moved_from)

    @property
    def is_move(self) -> bool:
        """It takes the file at `moved_from`, as it is, to `path`."""
        return self.kind == "update" and self.moved_from is not None


def split_lines(text: str) -> list[str]:
    """Only LF ends a line, as in git."""
    lines = text.splitlines(keepends=True)
    has_other_breaks = len(lines) != text.count("\n") + (not text.endswith("\n"))
    return _LINE.findall(text) if has_other_breaks else lines


def whole_text(path: str, text: str, doubt: Doubt = Doubt.NONE) -> Text:
    """The versions of a large file share their lines, so that each costs only a list."""
    lines = split_lines(text)
    if len(text) < _SHARED_FROM:
        return Text(tuple(lines), doubt)
    return Text(tuple(map(_lines_seen_in(path).setdefault, lines, lines)), doubt)


@lru_cache(maxsize=4)
def _lines_seen_in(path: str) -> dict[str, str]:
    del path
    return {}


def side_of(hunks: Iterable[Hunk], sign: Literal["-", "+"]) -> list[str]:
    """The old lines or the new ones, with their context."""
    return [line[1:] for hunk in hunks for line in hunk.lines if line[0] in (sign, " ")]


def core_of(line: str) -> str:
    """What tells a line from others, whatever a formatter does to its indentation."""
    return line.strip().removeprefix("\ufeff")


@dataclass
class Written:
    """All that some edits may have written, as cores of lines. It rules them out as a line's author."""

    lines: set[str] = field(default_factory=set)
    parts: set[str] = field(default_factory=set)
    """These may be only part of a line. The empty one stands for any."""

    def add(self, edit: Edit) -> None:
        self.lines.update(core_of(line[1:]) for hunk in edit.hunks for line in hunk.lines if line[0] == "+")
        if edit.is_move:
            self.parts.add("")  # It leads to the edits under the former name.
        elif edit.after:
            self.lines.update(map(core_of, edit.after.lines))
        elif edit.replacements and not edit.hunks:
            self.parts.update(core_of(line) for _, new, _ in edit.replacements for line in _telling_parts(new))
        elif not edit.hunks and edit.kind != "delete":
            self.parts.add("")

    def may_hold(self, cores: set[str], joined: str) -> bool:
        """`joined` has the cores in one text."""
        return not self.lines.isdisjoint(cores) or any(part in joined for part in self.parts)


def _telling_parts(text: str) -> list[str]:
    """A text with no words changes a line only by taking some away."""
    return [line for line in text.split("\n") if line.strip()] or [""]
