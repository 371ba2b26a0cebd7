"""A file's edits, applied in order to all that is known of it."""

from ..edits import Text, split_lines
from .hunks import Patcher
from .made import MadeEdit
from .weave import Hand, Line, Weave, disown


class Replay:
    def __init__(self) -> None:
        self.weave = Weave()
        self.existed = True
        self.exists = True
        self.incomplete = False
        """Some edit removed or added lines that are not recorded."""
        self.shifted = False
        """Something else changed the file between two edits, and it is not known how."""
        self.fragmentary = False
        """Some lines are known only in part."""
        self.samples: list[str] = []
        """Lines of replaced text, which show how the file is indented."""
        self._last: MadeEdit | None = None
        self._deleted: list[Line] = []
        self._seen_in: str | None = None
        """The turn in which the whole file was last seen."""
        self._unseen: MadeEdit | None = None
        """An edit that only named the file. The next whole text may show what it did."""

    @property
    def lacks_lines(self) -> bool:
        return self.incomplete or self._unseen is not None

    def apply(self, made: MadeEdit, compare: bool = True) -> None:
        """Without `compare`, writing a whole file replaces all of its lines, also those that stay the same."""
        edit, last = made.edit, self._last
        same_turn = last is not None and last.turn == made.turn
        self.weave.rewound = made.rewound
        if last is None:
            self.existed = edit.kind != "create"
        if edit.kind == "create" or not self.exists:
            self._see_no_file(made)
        if edit.before:
            self._see(edit.before, made)
        if self._unseen and (edit.after or edit.only_names) and same_turn and self.weave.is_whole:
            self._unseen = None  # The next whole text shows what both edits did.
        if self._unseen:
            self._give_up_on_unseen(made)
        self._last, self.exists = made, edit.kind != "delete"
        removals = len(self.weave.removed)
        patcher = Patcher(self.weave, made, same_turn)
        # Since the last turn the user may have changed the file, which only the hunks would tell from this edit.
        if edit.hunks and not (edit.after and self._seen_in == made.turn and self.weave.is_whole):
            patcher.apply_hunks()
            if edit.after:
                self._see(edit.after, made)
        elif edit.after:
            self._write([patcher.written(line, edit.after.doubt) for line in edit.after.lines], made, compare)
        elif edit.replacements:
            patcher.apply_replacements()
        elif self.exists and not edit.is_move:
            self._unseen = made
        if not self.exists:
            self._write([], made)
            self._deleted = self.weave.removed[removals:]
            disown(self.weave.every_line())
        if edit.after or edit.kind == "create":
            self._seen_in = made.turn
        self.shifted |= patcher.shifted
        self.fragmentary |= patcher.fragmentary
        if edit.hunks and not edit.before:
            self.samples += [line for old, new, _ in edit.replacements for line in _whole_lines(old, new)]

    def _see_no_file(self, made: MadeEdit) -> None:
        if self.exists or made.edit.kind == "create":
            self._unseen = None
            self.weave.replace(0, len(self.weave.lines), [], "other")
            disown(self.weave.every_line())
            self.weave.ends_here = self.weave.numbered = True
        elif not made.edit.after and not made.edit.before:
            # Someone else has brought it back, most likely as it was.
            self._rewrite([Line(line.text, line.doubt, "other") for line in self._deleted], "other")
            self.shifted = True

    def _see(self, text: Text, made: MadeEdit) -> None:
        """The file is known to be this text now."""
        weave, unseen, self._seen_in = self.weave, self._unseen, made.turn
        if unseen and weave.is_whole and (unseen.turn == made.turn or unseen.edit.kind == "create"):
            author = unseen if unseen.turn == made.turn and not unseen.edit.copied else None
            self._rewrite([Line(line, text.doubt, "agent", author) for line in text.lines], "agent")
            self._unseen = None
        elif self._agrees_with(text):
            weave.make_room(len(weave.lines), len(text.lines) - len(weave.lines))
            for line, seen in zip(weave.lines, text.lines, strict=True):
                if line.text is None or text.doubt < line.doubt:
                    line.text, line.doubt = seen, text.doubt
        else:
            if not weave.ends_here:
                weave.make_room(len(weave.lines), 1)
            self.shifted |= weave.numbered and not weave.is_whole
            self._rewrite([Line(line, text.doubt, "other") for line in text.lines], "other")
        weave.ends_here = weave.numbered = True

    def _agrees_with(self, text: Text) -> bool:
        lines = self.weave.lines
        if not self.weave.numbered or len(lines) > len(text.lines):
            return False
        if self.weave.ends_here and len(lines) < len(text.lines):
            return False
        pairs = zip(lines, text.lines, strict=False)
        return all(line.may_be(Line(seen, text.doubt)) for line, seen in pairs if line.text != seen)

    def _give_up_on_unseen(self, made: MadeEdit) -> None:
        """What an edit did stays unknown. That does not matter if it made a file that is now replaced or deleted."""
        replaced = made.edit.after is not None or made.edit.kind == "delete"
        if self.existed or not replaced:
            self.incomplete = True
            self.weave.ends_here = self.weave.ends_here and (replaced or bool(made.edit.before))
        self._unseen = None

    def _write(self, lines: list[Line], made: MadeEdit, compare: bool = True) -> None:
        if not self.existed and (made.edit.after or not self.exists):
            self.incomplete = False
        elif not self.weave.is_whole:
            self.incomplete = True
        if compare:
            self._rewrite(lines, "agent", made.edit.copied)
        else:
            self.weave.replace(0, len(self.weave.lines), lines, "agent")
        self.weave.ends_here = self.weave.numbered = True

    def _rewrite(self, lines: list[Line], by: Hand, copied: bool = False) -> None:
        self.weave.rewrite(0, len(self.weave.lines), lines, by, restoring=copied or by == "other")


def _whole_lines(old: str, new: str) -> list[str]:
    """A first line may have begun before the text does."""
    return [line for text in (old, new) for index, line in enumerate(split_lines(text)) if index or line[0] == "\t"]
