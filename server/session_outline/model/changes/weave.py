"""Every line that a file has had, in one order, with who added it and who removed it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ..edits import Doubt
from .compare import common_pairs, differences
from .made import MadeEdit
from .spelling import bare, blurred

Hand = Literal["agent", "other"]
"""`other` is the user, or anything else that the store does not record."""


@dataclass(slots=True, eq=False)
class Line:
    text: str | None = None
    """None while it is unknown. Learning it later fills in every version that has the line."""
    doubt: Doubt = Doubt.NONE
    added_by: Hand | None = None
    """None if it was there at the start."""
    author: MadeEdit | None = None
    removed_by: Hand | None = None
    buried: Sequence["Line"] = ()
    """The removed lines that come just before it."""

    def may_be(self, other: "Line") -> bool:
        if self.text is None or other.text is None or self.text == other.text:
            return True
        doubt = max(self.doubt, other.doubt)
        return blurred(self.text, doubt) == blurred(other.text, doubt)

    def learn(self, text: str | None, doubt: Doubt) -> None:
        if self.text is None or doubt < self.doubt:
            self.text, self.doubt = text, doubt


class Weave:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        """The file as it is now, as far as its last known line."""
        self.ends_here = False
        """Nothing follows `lines`."""
        self.numbered = True
        """Each unknown line stands for one line of the file, and not for any number of them."""
        self.added: list[Line] = []
        self.removed: list[Line] = []
        """These two are journals, which a reader may empty."""
        self._end = Line()

    @property
    def is_whole(self) -> bool:
        return self.ends_here and all(line.text is not None for line in self.lines)

    def every_line(self) -> Iterator[Line]:
        for line in self.lines:
            yield from line.buried
            yield line
        yield from self._end.buried

    def make_room(self, at: int, count: int) -> None:
        """Unknown lines that were always there."""
        fresh = [Line() for _ in range(count)]
        if fresh and at == len(self.lines):
            fresh[0].buried, self._end.buried = self._end.buried, ()
        self.lines[at:at] = fresh

    def replace(self, at: int, count: int, new: list[Line], by: Hand, restoring: bool = False) -> None:
        """With `restoring`, a line that was removed here earlier comes back as itself."""
        following = self.lines[at + count] if at + count < len(self.lines) else self._end
        dead: list[Line] = []
        for line in self.lines[at : at + count]:
            dead += line.buried
            line.buried = ()
            if line.text is not None:
                line.removed_by = by
                dead.append(line)
                self.removed.append(line)
        dead += following.buried
        following.buried = ()
        self.added += new
        if restoring and dead and new:
            new, dead = _revived(new, dead)
        else:
            (new[0] if new else following).buried, dead = dead, []
        following.buried = dead or following.buried
        self.lines[at : at + count] = new

    def rewrite(self, at: int, count: int, new: list[Line], by: Hand, restoring: bool = False) -> None:
        """Like `replace`, but lines that are on both sides stay."""
        old = self.lines[at : at + count]
        doubt = max((line.doubt for line in (*old, *new)), default=Doubt.NONE)
        kept = []
        for left, right in common_pairs(_keys(old, doubt), _keys(new, doubt)):
            if by == "other" and old[left].may_be(new[right]):
                old[left].learn(new[right].text, new[right].doubt)
            elif _is_respelt(old[left], new[right]):
                new[right].author = old[left].author
                new[right].added_by = "other" if old[left].added_by == "other" else by
                continue
            kept.append((left, right))
        # A file's worth of lines is too many to shift for each difference.
        rest = self.lines[at + count :]
        del self.lines[at:]
        done = 0
        for gone, come in differences(kept, len(old), len(new)):
            self.lines += old[done : gone.stop]
            following = old[gone.stop : gone.stop + 1] or rest[:1]
            start = len(self.lines) - len(gone)
            self.lines += following
            arriving = new[come.start : come.stop]
            if by == "other" and any(old[index].text is None for index in gone):
                for line in arriving:
                    line.added_by = None
            self.replace(start, len(gone), arriving, by, restoring)
            del self.lines[len(self.lines) - len(following) :]
            done = gone.stop
        self.lines += old[done:] + rest


def _keys(lines: list[Line], doubt: Doubt) -> list[object]:
    """Lines are matched whatever their endings. An unknown line matches none."""
    if doubt <= Doubt.ENDING:
        return [line if line.text is None else bare(line.text) for line in lines]
    return [line if line.text is None else blurred(line.text, doubt) for line in lines]


def _is_respelt(old: Line, new: Line) -> bool:
    return not old.may_be(new) or (new.doubt < old.doubt and new.text != old.text)


def _revived(new: list[Line], dead: list[Line]) -> tuple[list[Line], list[Line]]:
    """The new lines, with dead ones in place of their equals, and the dead that come after them all."""
    lines, done = list(new), 0
    doubt = max(line.doubt for line in (*new, *dead))
    for left, right in common_pairs(_keys(dead, doubt), _keys(new, doubt)):
        if dead[left].may_be(new[right]):
            line = lines[right] = dead[left]
            line.learn(new[right].text, new[right].doubt)
            line.removed_by, line.buried, done = None, dead[done:left], left + 1
    return lines, dead[done:]
