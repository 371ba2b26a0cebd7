"""Choosing the sentences of an answer or a plan that fit.

The text is a tree: a section holds its paragraphs, and a paragraph or an item holds its further sentences and the list
that follows it. What comes early in any branch is kept before what comes late in another. So each section keeps its
start, and nothing stands without what it belongs to.
"""

import re
from dataclasses import dataclass

from .condensing import BOTH_ENDS, CUT, ENDING, LIST_MARK, Line, cut, sentences

_LONGEST_ENDING = 200
_LONG_SENTENCE = 250
"""A first sentence up to this length is kept whole, whatever the limit."""
_SELF_PRAISE = re.compile(r"\W*(?:\w+ )?benefits\b.*", re.IGNORECASE)
_LAST = 10**9


@dataclass(eq=False)
class _Part:
    """A heading or a sentence."""

    text: str
    line: int
    parent: "_Part | None"
    rank: int
    """About how many characters have to be read to reach it, by one who skips the insides of other branches."""
    inner_rank: int
    """The rank of its next child."""

    def add(self, text: str, line: int) -> "_Part":
        part = _Part(text, line, self, self.inner_rank, self.inner_rank + len(text))
        self.inner_rank += len(text)
        return part

    @property
    def lineage(self) -> list["_Part"]:
        """Itself, and all that it belongs to."""
        parts, part = [], self
        while part.parent:
            parts.append(part)
            part = part.parent
        return parts


class Excerpts:
    def __init__(self, lines: list[Line], keeps_ending: bool) -> None:
        """An answer's ending is where a question or the next step stands."""
        self.whole = "\n".join(line.text for line in lines)
        self._parts = _parts_of(lines)
        self._ending = _ending_of(lines, self._parts) if keeps_ending else []
        # A heading, or a sentence that ends in a colon, is kept only with something that it introduces.
        statements = [part for part in self._parts if not part.text.endswith(":")] or self._parts
        self._ranked = sorted(statements, key=lambda part: part.rank)

    def within(self, limit: int) -> str:
        if len(self.whole) <= limit:
            return self.whole
        kept = set(self._ranked[0].lineage)
        if _length(kept) > max(limit, _LONG_SENTENCE):
            return cut(self._text(kept), limit)
        if limit >= BOTH_ENDS and _length({*kept, *self._ending}) <= limit:
            kept.update(self._ending)
        room = limit - _length(kept)
        for part in self._ranked:
            new = set() if part in kept else set(part.lineage) - kept
            room -= _length(new)
            if room < 0:
                break
            kept |= new
        return self._text(kept)

    def _text(self, kept: set[_Part]) -> str:
        lines: dict[int, list[str]] = {}
        words: list[str] = []
        is_after_cut = False
        for part in self._parts:
            if part in kept:
                words = lines.setdefault(part.line, [])
                words.append(f"{ENDING} {part.text}" if is_after_cut and part in self._ending[:1] else part.text)
            elif not is_after_cut:
                words.append(CUT)
            is_after_cut = part not in kept
        return "\n".join(map(" ".join, lines.values()))


def _length(parts: set[_Part]) -> int:
    return sum(len(part.text) + 1 for part in parts)


def _parts_of(lines: list[Line]) -> list[_Part]:
    """In the order of the text."""
    root = _Part("", 0, None, 0, 0)
    sections, parts = [(0, root)], [root]
    list_owner = item = root
    for number, (text, level) in enumerate(lines):
        if level:
            sections = [(outer, part) for outer, part in sections if outer < level]
            list_owner = item = heading = sections[-1][1].add(text, number)
            if _SELF_PRAISE.fullmatch(text):
                heading.inner_rank = _LAST
            sections.append((level, heading))
            parts.append(heading)
            continue
        is_item = bool(LIST_MARK.match(text.lstrip()))
        if is_item:
            parent = item if text.startswith(" ") else list_owner
        elif parts[-1].text.endswith(":"):
            parent = parts[-1]
        else:
            parent = sections[-1][1]
        start, *rest = sentences(text)
        first = parent.add(start, number)
        parts += [first, *(first.add(sentence, number) for sentence in rest)]
        if not is_item:
            list_owner = item = parts[-1] if parts[-1].text.endswith(":") else first
        elif not text.startswith(" "):
            item = first
    return parts[1:]


def _ending_of(lines: list[Line], parts: list[_Part]) -> list[_Part]:
    """The last sentences of a closing paragraph. One that a heading or a colon introduces is no such thing."""
    if not lines or lines[-1].heading_level or LIST_MARK.match(lines[-1].text.lstrip()):
        return []
    if not lines[-1].text.endswith((".", "?", "!")) or (len(lines) > 1 and lines[-2].text.endswith(":")):
        return []
    ending = [part for part in parts if part.line == len(lines) - 1]
    length = _length(set(ending))
    while length > _LONGEST_ENDING and len(ending) > 1:
        length -= len(ending.pop(0).text) + 1
    return ending
