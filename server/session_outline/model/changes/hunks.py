"""Applying hunks and replacements to a file that is known in part."""

from itertools import groupby

from ..edits import Doubt, Hunk, Replacement, split_lines
from .locate import Overlap, fits, known_count, likeness, overlap
from .made import MadeEdit
from .spelling import TELLING, bare, blurred, substance
from .weave import Line, Weave

_MAX_LINES = 2_000_000
"""A greater line number is taken as none."""


class Patcher:
    """Applies one edit."""

    def __init__(self, weave: Weave, made: MadeEdit, same_turn: bool) -> None:
        """`same_turn` says whether the file's previous edit was in this turn."""
        self._weave, self._made, self._same_turn = weave, made, same_turn
        self.shifted = False
        """The file was not as the earlier edits left it."""
        self.fragmentary = False
        """Some lines are known only in part."""

    def written(self, text: str, doubt: Doubt) -> Line:
        return Line(text, doubt, "agent", None if self._made.edit.copied else self._made)

    def apply_hunks(self) -> None:
        growth = after_last = 0
        for hunk in self._made.edit.hunks:
            old, new = _side(hunk, "-"), _side(hunk, "+")
            if hunk.start is not None and hunk.start < _MAX_LINES and self._weave.numbered:
                at = self._place_by_number(hunk, old, new, max(hunk.start + growth, 0))
            else:
                at = self._place_by_text(hunk, old, after_last)
            if at is not None:
                self._apply(hunk, old, new, at)
                after_last = at + len(new)
            growth += len(new) - len(old)

    def _place_by_number(self, hunk: Hunk, old: list[Line], new: list[Line], at: int) -> int | None:
        weave = self._weave
        if self._is_repeat(hunk, old, new, at):
            return None
        if fits(weave, at, old):
            if not self._same_turn and not known_count(weave, at, len(old)) and (found := self._moved(old, at)):
                return self._shift(found.at - found.wanted.start, at)
            return at
        self.shifted = True
        if hunk.at_end and at == 0:
            return self._reconcile(range(len(weave.lines)), old)
        if (found := overlap(weave, old, at)) and fits(weave, found.at - found.wanted.start, old):
            return self._shift(found.at - found.wanted.start, at)
        if like := likeness(weave, old):
            return self._shift(self._reconcile(like, old), at)
        if at + len(old) > len(weave.lines) and all(map(Line.may_be, weave.lines[at:], old)):
            weave.ends_here = False
            return at
        at = min(at, len(weave.lines))
        return self._reconcile(range(at, at), old)

    def _is_repeat(self, hunk: Hunk, old: list[Line], new: list[Line], at: int) -> bool:
        """A command's diff also has what a subagent did meanwhile, which may be recorded already."""
        weave = self._weave
        if not self._same_turn or not new or known_count(weave, at, len(new)) < len(new) or not fits(weave, at, new):
            return False
        return not fits(weave, at, old) or (hunk.at_end and len(old) < len(new) == len(weave.lines) - at)

    def _moved(self, old: list[Line], at: int) -> Overlap | None:
        """Between turns, lines that an edit wrote can move to where nothing is known."""
        found = overlap(self._weave, old, at)
        if found is None or not fits(self._weave, found.at - found.wanted.start, old):
            return None
        shared = self._weave.lines[found.at : found.at + len(found.wanted)]
        telling = [line for line in shared if substance(line.text or "") >= TELLING]
        return found if len(telling) >= 3 and any(line.added_by for line in telling) else None

    def _reconcile(self, place: range, old: list[Line]) -> int:
        theirs = [Line(line.text, line.doubt, "other") for line in old]
        self._weave.rewrite(place.start, len(place), theirs, "other", restoring=True)
        return place.start

    def _shift(self, found: int, stated: int) -> int:
        """Someone else added or removed lines above. Where is not known, so the nearest unknown stretch takes it up."""
        self.shifted = True
        lines = self._weave.lines
        unknown = [index for index in range(min(found, len(lines))) if lines[index].text is None]
        if stated > found:
            at = unknown[-1] if unknown else found
            self._weave.replace(at, 0, [Line(added_by="other") for _ in range(stated - found)], "other")
            return stated
        surplus = unknown[max(len(unknown) - (found - stated), 0) :]
        for index in reversed(surplus):
            self._weave.replace(index, 1, [], "other")
        return found - len(surplus)

    def _place_by_text(self, hunk: Hunk, old: list[Line], start: int) -> int | None:
        weave = self._weave
        if not old and weave.ends_here:
            return len(weave.lines)
        if hunk.under:
            headings = (at for at in range(start, len(weave.lines)) if hunk.under in (weave.lines[at].text or ""))
            start = next(headings, start)
        if found := overlap(weave, old, start):
            if len(found.wanted) == len(old) or (weave.numbered and fits(weave, found.at - found.wanted.start, old)):
                return found.at - found.wanted.start
            weave.numbered = False
            weave.make_room(found.at + len(found.wanted), len(old) - found.wanted.stop)
            weave.make_room(found.at, found.wanted.start)
            return found.at
        if weave.is_whole:
            if self._made.unconfirmed:
                return None  # It cannot have worked.
            if like := likeness(weave, old):
                self.shifted = True
                return self._reconcile(like, old)
        return self._set_apart()

    def _set_apart(self) -> int:
        """Room for lines whose place is not known: after all the others, with a gap between."""
        weave = self._weave
        self.shifted |= weave.is_whole
        weave.numbered = weave.ends_here = False
        weave.make_room(len(weave.lines), 1)
        return len(weave.lines)

    def _apply(self, hunk: Hunk, old: list[Line], new: list[Line], at: int) -> None:
        weave = self._weave
        weave.make_room(len(weave.lines), at + len(old) - len(weave.lines))
        present = weave.lines[at : at + len(old)]
        for line, seen in zip(present, old, strict=True):
            line.learn(seen.text, seen.doubt)
        if hunk.doubt == Doubt.TABS:
            new = _with_tabs(present, new, self._made.edit.replacements)
        place, taken = at, 0
        for is_context, group in groupby(hunk.lines, key=lambda line: line[0] == " "):
            signs = [line[0] for line in group]
            added, removed = len(signs) - signs.count("-"), signs.count("-")
            if not is_context:
                lines = [self.written(line.text or "", line.doubt) for line in new[taken : taken + added]]
                _end_alike(lines, weave.lines[place : place + removed])
                weave.replace(place, removed, lines, "agent", restoring=self._made.edit.copied)
            place, taken = place + added, taken + added
        if hunk.at_end and place == len(weave.lines):
            weave.ends_here = True
        elif hunk.at_end and at:
            self.shifted = True

    def apply_replacements(self) -> None:
        for replacement in self._made.edit.replacements:
            old, new = (text.replace("\r\n", "\n") for text in (replacement.old, replacement.new))
            if not old and self._weave.ends_here and not self._weave.lines:
                self._weave.replace(0, 0, self._written_lines(new), "agent")
            elif not self._replace_known(Replacement(old, new, replacement.everywhere)):
                self._replace_unknown(old, new)

    def _replace_known(self, replacement: Replacement) -> bool:
        """Whether its old text was found."""
        old, new, everywhere = replacement
        lines = self._weave.lines
        # No text holds a NUL that stands for an unknown line, so no match spans one.
        text = "".join(["\0\n" if line.text is None else line.text for line in lines]).replace("\r\n", "\n")
        found = text.rfind(old) if everywhere else text.find(old)
        if not old or "\0" in old or found < 0:
            return False
        while found >= 0:
            start = text.rfind("\n", 0, found) + 1
            end = text.find("\n", found + len(old)) + 1 or len(text)
            if text[found + len(old) : end] == "\0\n":
                end = found + len(old)
            at, count = text.count("\n", 0, start), len(split_lines(text[start:end]))
            result = text[start:found] + new + text[found + len(old) : end]
            written = self._written_lines(result)
            _end_alike(written, lines[at : at + count])
            self._weave.rewrite(at, count, written, "agent")
            text = text[:start] + result + text[end:]
            found = text.rfind(old, 0, found) if everywhere else -1
        return True

    def _replace_unknown(self, old: str, new: str) -> None:
        weave = self._weave
        if weave.is_whole and self._made.unconfirmed:
            return  # It cannot have worked.
        at, self.fragmentary = self._set_apart(), True
        weave.lines += [Line(bare(line) + "\n", Doubt.ENDING) for line in split_lines(old)]
        written = [self.written(bare(line) + "\n", Doubt.ENDING) for line in split_lines(new)]
        weave.rewrite(at, len(weave.lines) - at, written, "agent")

    def _written_lines(self, text: str) -> list[Line]:
        return [self.written(line, Doubt.ENDING) for line in split_lines(text)]


def _side(hunk: Hunk, sign: str) -> list[Line]:
    doubts = [hunk.doubt] * len(hunk.lines)
    if hunk.doubt == Doubt.TRAILING:
        sure = max((index for index, line in enumerate(hunk.lines) if line.strip()), default=0)
        doubts[:sure] = [Doubt.NONE] * sure
    return [Line(line[1:], doubt) for line, doubt in zip(hunk.lines, doubts, strict=True) if line[0] in (sign, " ")]


def _with_tabs(present: list[Line], new: list[Line], replacements: tuple[Replacement, ...]) -> list[Line]:
    """The strings that were replaced have the tabs that the hunk lacks. They serve if they give the same lines."""
    if not replacements or any(line.doubt == Doubt.TABS and (line.text or "").startswith("  ") for line in present):
        return new
    text = "".join(blurred(line.text or "", Doubt.ENDING) for line in present)
    for old_text, new_text, everywhere in replacements:
        text = text.replace(old_text, new_text, -1 if everywhere else 1)
    exact = [Line(line, Doubt.ENDING) for line in split_lines(text)]
    return exact if len(exact) == len(new) and all(map(Line.may_be, exact, new)) else new


def _end_alike(new: list[Line], replaced: list[Line]) -> None:
    """Lines whose endings are in doubt end as the line that they replace did."""
    if not replaced or replaced[0].doubt != Doubt.NONE or not (model := replaced[0].text or "").endswith("\n"):
        return
    for line in new:
        if line.doubt == Doubt.ENDING and line.text and line.text.endswith("\n"):
            line.text, line.doubt = line.text[:-1] + model[len(bare(model)) :], Doubt.NONE
