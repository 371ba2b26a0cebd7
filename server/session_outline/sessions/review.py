"""What a whole session changed, and how that stands now."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

from ..model.changes import FileChange, changes_of
from ..model.errors import UnreadableError
from ..model.jobs import Job
from ..model.paths import comparable, is_within
from ..system.files import read_small
from ..system.workspace import Workspace
from .edit_log import EditLog, are_same
from .listing import Listing
from .open_session import OpenSession

_MAX_FILE = 64 << 20


@dataclass(frozen=True, eq=False)
class Review:
    """A session's net changes at one moment. Its properties are pure but can be slow: use them on a worker thread."""

    edited: list[FileChange]
    """Every file that was edited, also where the edits cancel out."""
    cwd: str | None

    @cached_property
    def files(self) -> list[FileChange]:
        """Those that differ in the end, in the order of their first edits."""
        return [change for change in self.edited if not change.is_undone]

    @property
    def added(self) -> int:
        return sum(change.added for change in self.files)

    @property
    def removed(self) -> int:
        return sum(change.removed for change in self.files)


@dataclass
class _Kept:
    log: EditLog = field(default_factory=EditLog)
    review: Review = field(default_factory=lambda: Review([], None))


_kept: WeakKeyDictionary[OpenSession, _Kept] = WeakKeyDictionary()


def review_of(session: OpenSession) -> Job[Review]:
    """A job for the session's thread. It loads only turns that are new and may have edits, and compares nothing.

    While no edit is new it returns the same object. Otherwise the files with no new edit keep their `FileChange`,
    and so their counts.
    """
    kept = _kept.setdefault(session, _Kept())
    edits = yield from kept.log.read(session)
    old = {change.path: change for change in kept.review.edited}
    edited = [
        old[change.path] if change.path in old and are_same(old[change.path].edits, change.edits) else change
        for change in changes_of(edits)
    ]
    if edited != kept.review.edited or kept.review.cwd != session.outline.cwd:
        kept.review = Review(edited, session.outline.cwd)
    return kept.review


def changed_on_disk(change: FileChange, workspace: Workspace, cwd: str | None) -> bool | None:
    """Whether the file is no longer as the edits left it. It reads the file, on any thread.

    None if that cannot be told: the file lies outside the workspace, where nothing is opened, or too little is known.
    """
    try:
        still = change.is_still(text_on_disk(change.path, workspace, cwd))
    except UnreadableError:
        return None
    return None if still is None else not still


def text_on_disk(path: str, workspace: Workspace, cwd: str | None) -> str | None:
    """Today's text of a recorded path, or None for no file. Raises `UnreadableError` outside the workspace."""
    if found := workspace.file(path, cwd):
        return read_text(found)
    here = os.path.normpath(workspace.moved(path))
    roots = [comparable(root.path) for root in workspace.roots if root.place.relation != "previous"]
    if "\0" not in here and any(is_within(comparable(here), root) for root in roots) and not os.path.lexists(here):
        return None
    raise UnreadableError("the file is not in the workspace")


def read_text(path: str) -> str:
    """With its own line endings."""
    return read_small(path, _MAX_FILE).decode("utf-8", "replace")


def other_live_sessions(listings: Iterable[Listing], session: str) -> list[Listing]:
    """Those to ask `also_touched` of."""
    return [listing for listing in listings if listing.running and listing.entry and listing.id != session]


def also_touched(other: Listing, files: Iterable[FileChange]) -> Job[set[str]]:
    """The paths of those `files` that another session edited too. A job for that session's thread.

    The same file in another worktree is another file, and a fork's copy of a turn is no other edit.
    """
    ours = {comparable(change.path): change for change in files}
    try:
        theirs = yield from review_of(other.open())
    except UnreadableError:
        return set()
    touched = set()
    for change in theirs.edited:
        if own := ours.get(comparable(change.path)):
            copied = {(made.turn, made.time) for made in own.edits if made.time}
            if any((made.turn, made.time) not in copied for made in change.edits):
                touched.add(own.path)
    return touched
