"""What a turn or a session did to one file."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..edits import Doubt, split_lines
from ..jobs import Job, finish
from ..paths import comparable, is_windows
from ..work import Work
from .compare import common_count
from .made import MadeEdit, edits_of
from .replay import Replay
from .sides import GAP, as_left, as_reviewed, is_interleaved, shown
from .spelling import bare, blurred


class _Result(NamedTuple):
    sides: tuple[str, str]
    existed: bool
    exists: bool
    whole: bool
    numbered: bool
    incomplete: bool
    interleaved: bool


@dataclass(frozen=True, eq=False)
class FileChange:
    """Pure, and safe on any thread.

    `path`, `edits`, `unconfirmed` and `rewound` cost nothing. The rest apply the edits on first use, and the counts
    then compare the two sides, which takes a while for a large file.
    """

    path: str
    """Absolute, by the rules of the system that recorded it."""
    edits: Sequence[MadeEdit]

    @property
    def unconfirmed(self) -> bool:
        """The result of some edit is not recorded, so it may have failed."""
        return any(made.unconfirmed for made in self.edits)

    @property
    def rewound(self) -> bool:
        """Some edit is of a rewound turn. No store says whether the file was restored with it."""
        return any(made.rewound for made in self.edits)

    @property
    def added(self) -> int:
        """Of a shortest diff of `sides`. As in the editor's diff, a line's ending is not compared."""
        return self._counts[0]

    @property
    def removed(self) -> int:
        return self._counts[1]

    @property
    def sides(self) -> tuple[str, str]:
        """The two texts for a diff editor. An unknown line is `GAP`, and a last `GAP` is the rest of the file.

        What someone else changed between two edits is on both sides, but a line of the agent's stays as it wrote it.
        """
        return self._result.sides

    @property
    def whole(self) -> bool:
        """`sides` are the real file, all of it, before and after."""
        return self._result.whole

    @property
    def before(self) -> str | None:
        """The first of `sides`, or None if there was no file."""
        return None if self.created else self.sides[0]

    @property
    def after(self) -> str | None:
        return None if self.deleted else self.sides[1]

    @property
    def created(self) -> bool:
        return not self._result.existed

    @property
    def deleted(self) -> bool:
        return not self._result.exists

    @property
    def moved_from(self) -> str | None:
        """The path that `before` had, where the store records a move as such and not as a deletion and a creation."""
        origin = _origin(self.edits)
        return None if _key(origin) == _key(self.path) or self.edits[0].edit.kind == "create" else origin

    @property
    def numbered(self) -> bool:
        """The line numbers of `sides` are the file's. If not, each `GAP` is any number of lines."""
        return self._result.numbered

    @property
    def incomplete(self) -> bool:
        """Some edit's lines are not recorded, so the file changed by more than the counts say."""
        return self._result.incomplete

    @property
    def named_only(self) -> bool:
        """The store says that it changed, but not how. Its counts are 0, and there is no diff to open."""
        return self.incomplete and self.sides[0] == self.sides[1]

    @property
    def interleaved(self) -> bool:
        """Something else changed the file between two of the edits. That is left out."""
        return self._result.interleaved

    @property
    def is_empty(self) -> bool:
        """The edits cancel out."""
        return not _surely_changes(self.edits) and self.is_undone

    @property
    def is_undone(self) -> bool:
        """Like `is_empty`, but also true where a rewind took the edits back. It always applies them."""
        if self.created or self.deleted:
            return self.created and self.deleted
        return self.sides[0] == self.sides[1] and not self.incomplete and not self.moved_from

    def is_still(self, text: str | None) -> bool | None:
        """Whether a file's text, or None for no file, is as the edits left it. None if that cannot be told."""
        if text is None or self.deleted:
            return text is None and self.deleted
        if self.incomplete:
            return None
        known, now = split_lines(self._left), split_lines(text)
        if not self.numbered:
            rest = "".join(blurred(line, Doubt.ENDING) for line in now)
            return all(bare(line) in rest for line in known if line != GAP)
        if known[-1:] == [GAP]:
            known, now = known[:-1], now[: len(known) - 1]
        if len(known) != len(now):
            return False
        doubt = Doubt.ENDING if self.whole else Doubt.TABS
        pairs = zip(known, now, strict=True)
        return all(blurred(one, doubt) == blurred(other, doubt) for one, other in pairs if one not in (other, GAP))

    def replay(self) -> Replay:
        return finish(self._replaying())

    def prepare(self) -> Job[None]:
        """Apply the edits now, one to a slice, for a caller that may lose interest."""
        if "_result" not in vars(self):
            vars(self)["_result"] = self._result_of((yield from self._replaying()))

    def _replaying(self) -> Job[Replay]:
        replay = Replay()
        for made in self.edits:
            # The two ends are compared in any case, and for a lone edit that is all that is needed.
            replay.apply(made, compare=len(self.edits) > 1)
            yield
        return replay

    @cached_property
    def _result(self) -> _Result:
        return self._result_of(self.replay())

    @staticmethod
    def _result_of(replay: Replay) -> _Result:
        before, after = as_reviewed(replay)
        interleaved = is_interleaved(replay)
        whole = replay.weave.is_whole and not (replay.lacks_lines or replay.fragmentary or interleaved)
        sides = shown(before, replay), shown(after, replay)
        if replay.lacks_lines and before == after:
            sides = GAP, GAP
        return _Result(
            sides, replay.existed, replay.exists, whole, replay.weave.numbered, replay.lacks_lines, interleaved
        )

    @cached_property
    def _left(self) -> str:
        """The file after the last edit, with all that others did to it."""
        if not self.interleaved:
            return self.sides[1]
        replay = self.replay()
        return shown(as_left(replay), replay)

    @cached_property
    def _counts(self) -> tuple[int, int]:
        old, new = ([bare(line) for line in split_lines(side)] for side in self.sides)
        kept = common_count(old, new)
        return len(new) - kept, len(old) - kept


def changes(work: Work, cwd: str | None) -> list[FileChange]:
    """The files that a turn changed, with its subagents, in the order of their first edits.

    Pure. It costs about as much as the turn's hunks are long, unless a file's edits look as if they cancel out.
    """
    return [change for change in changes_of(edits_of(work, cwd)) if not change.is_empty]


def changes_of(edits: Iterable[MadeEdit]) -> list[FileChange]:
    """Edits by file, also where they cancel out. Nothing is applied or compared."""
    by_path: dict[str, list[MadeEdit]] = {}
    for made in edits:
        edit = made.edit
        if edit.is_move and (earlier := by_path.pop(_key(edit.moved_from or ""), None)):
            by_path[_key(edit.path)] = earlier
        by_path.setdefault(_key(edit.path), []).append(made)
    return [FileChange(_final_path(found), found) for found in by_path.values()]


def _key(path: str) -> str:
    return comparable(path) if is_windows(path) else path


def _origin(edits: Sequence[MadeEdit]) -> str:
    first = edits[0].edit
    return (first.is_move and first.moved_from) or first.path


def _final_path(edits: Sequence[MadeEdit]) -> str:
    return _origin(edits) if edits[-1].edit.kind == "delete" else edits[-1].edit.path


def _surely_changes(edits: Sequence[MadeEdit]) -> bool:
    """A quick test: hunks that add other lines than they remove cannot cancel out."""
    first, last = edits[0].edit, edits[-1].edit
    if (first.kind == "create") != (last.kind == "delete"):
        return True
    if not all(made.edit.hunks and made.edit.kind == "update" and not made.rewound for made in edits):
        return False
    lines = [line for made in edits for hunk in made.edit.hunks for line in hunk.lines]
    added, removed = (Counter(line[1:].strip() for line in lines if line[0] == sign) for sign in "+-")
    return added != removed
