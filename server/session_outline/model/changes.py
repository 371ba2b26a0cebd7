"""The net change that a turn made to each file."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise

from .paths import join
from .session import Edit, Work

GAP = "⋯\n"
"""Stands between the parts of a file that the transcript has, where it does not have all."""
_MAX_COMPARED = 250_000


@dataclass(frozen=True)
class FileChange:
    """Its texts are compared only when its counts are asked for."""

    path: str
    edits: list[Edit]

    @property
    def added(self) -> int:
        return self._counts[0]

    @property
    def removed(self) -> int:
        return self._counts[1]

    @cached_property
    def _counts(self) -> tuple[int, int]:
        whole = self.whole if len(self.edits) > 1 else None
        if whole and (net := _count(*whole)):
            return net
        counts = [edit.counts or _estimate(edit) for edit in self.edits]
        return sum(added for added, _ in counts), sum(removed for _, removed in counts)

    @property
    def whole(self) -> tuple[str, str] | None:
        """The file before the first edit and after the last, if nothing else changed it in between."""
        texts = [edit.whole for edit in self.edits if edit.whole]
        if len(texts) == len(self.edits) and all(one[1] == other[0] for one, other in pairwise(texts)):
            return texts[0][0], texts[-1][1]
        return None

    @property
    def sides(self) -> tuple[str, str]:
        hunks = [hunk for edit in self.edits for hunk in edit.hunks]
        return self.whole or (GAP.join(_ended(old) for old, _ in hunks), GAP.join(_ended(new) for _, new in hunks))


def changes(work: Work, cwd: str | None) -> list[FileChange]:
    by_path: dict[str, list[Edit]] = {}
    for edit in work.edits():
        by_path.setdefault(join(cwd, edit.path), []).append(edit)
    return [FileChange(path, edits) for path, edits in by_path.items()]


def _estimate(edit: Edit) -> tuple[int, int]:
    pairs = [edit.whole] if edit.whole else edit.hunks
    counts = [_count(old, new) or (len(_lines(new)), len(_lines(old))) for old, new in pairs]
    return sum(added for added, _ in counts), sum(removed for _, removed in counts)


def _count(before: str, after: str) -> tuple[int, int] | None:
    """Lines added and removed, or None if comparing them would take too long."""
    old, new = _lines(before), _lines(after)
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    start = next((n for n, (one, other) in enumerate(zip(old, new, strict=False)) if one != other), None)
    start = min(len(old), len(new)) if start is None else start
    old, new = old[start:], new[start:]
    if len(old) * len(new) > _MAX_COMPARED:
        return None
    kept = sum(block.size for block in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks())
    return len(new) - kept, len(old) - kept


def _lines(text: str) -> list[str]:
    return _ended(text).split("\n")[:-1]


def _ended(text: str) -> str:
    return text if not text or text.endswith("\n") else text + "\n"
