"""Every line that a file has had, in one order, with who added it and who removed it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ..edits import Doubt
from .compare import common_pairs, differences, similar_pairs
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
    rewound: bool = False
    """A rewound turn added it."""
    replaces: "Line | None" = None
    """The line of which it is someone else's rewrite."""
    overwrites_agent: bool = False
    """Someone else put it in place of the agent's lines."""

    @property
    def is_agents(self) -> bool:
        """It counts as the agent's addition, whatever someone else has done to it."""
        if self.added_by != "agent" or self.removed_by == "agent":
            return False
        return self.removed_by is None or not self.rewound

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
        self.rewound = False
        """The edit that is being applied is of a rewound turn."""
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
        gone: list[Line] = []
        for line in self.lines[at : at + count]:
            if by == "agent" and gone:
                disown(line.buried)
            dead += line.buried
            line.buried = ()
            if line.text is not None:
                _set_remover(line, by)
                dead.append(line)
                gone.append(line)
        # What someone else rewrote as the following line stays with that line.
        staying = list(following.buried[-1:]) if following.replaces in following.buried[-1:] else []
        dead += following.buried[: len(following.buried) - len(staying)]
        following.buried = ()
        self.removed += gone
        self.added += new
        if by == "agent":
            texts = {bare(line.text or "") for line in new}
            disown(line for line in dead if line.removed_by == "other" and bare(line.text or "") in texts)
            for line in new:
                line.rewound = self.rewound
        if restoring and dead and new:
            new, dead = _succeeded(new, dead, gone if by == "other" else [])
        else:
            (new[0] if new else following).buried, dead = dead, []
        following.buried = [*(dead or following.buried), *staying]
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


def disown(lines: Iterable[Line]) -> None:
    """The agent has overwritten the place of these lines, so those that someone else had removed are its no more."""
    for line in lines:
        if line.added_by == "agent" and line.removed_by == "other":
            line.removed_by = "agent"


def _set_remover(line: Line, by: Hand | None) -> None:
    """To remove a rewrite is also to remove the lines that it stands for, and to bring it back undoes that."""
    line.removed_by = by
    if by == "other":
        return
    remover: Hand = by or "other"
    earlier = line.replaces
    while earlier and earlier.removed_by not in (None, remover):
        earlier.removed_by = remover
        earlier = earlier.replaces


def _succeeded(new: list[Line], dead: list[Line], rewritten: list[Line]) -> tuple[list[Line], list[Line]]:
    """The new lines, with dead ones in place of their equals, and the dead that come after them all.

    `rewritten` are those of the dead that someone else has just replaced. Each is buried at its likeliest successor.
    """
    lines, done, just_gone = list(new), 0, set(rewritten)
    overwrites = any(line.is_agents or line.overwrites_agent for line in rewritten)
    doubt = max(line.doubt for line in (*new, *dead))
    # Putting back what the agent replaced is one more rewrite of the agent's lines.
    keys = zip(dead, _keys(dead, doubt), strict=True)
    revivable = [line if overwrites and line.removed_by == "agent" else key for line, key in keys]
    equals = [pair for pair in common_pairs(revivable, _keys(new, doubt)) if dead[pair[0]].may_be(new[pair[1]])]
    rewrites = []
    for old, fresh in differences(equals, len(dead), len(new)):
        lefts = [index for index in old if dead[index] in just_gone]
        rights = [index for index in fresh if new[index].added_by == "other"]
        pairs = similar_pairs([dead[index].text or "" for index in lefts], [new[index].text or "" for index in rights])
        rewrites += [(lefts[left], rights[right]) for left, right in pairs]
    for line in new:
        line.overwrites_agent = overwrites and line.added_by == "other"
    revived = set(equals)
    for left, right in sorted(equals + rewrites):
        line = dead[left]
        if (left, right) in revived:
            lines[right] = line
            line.learn(new[right].text, new[right].doubt)
            _set_remover(line, None)
            line.buried = dead[done:left]
        else:
            new[right].replaces, new[right].buried = line, dead[done : left + 1]
            new[right].overwrites_agent = line.is_agents or line.overwrites_agent
        done = left + 1
    return lines, dead[done:]
