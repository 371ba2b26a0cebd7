"""A file's change as the page lists it and the diff editor shows it. Comparing and masking can be slow."""

from ..model.changes import FileChange
from ..model.paths import file_name, relative
from ..render.facts import doubts
from ..render.text import TextRenderer
from . import protocol as wire

_PATH = 300


def change_count(files: list[FileChange]) -> wire.ChangeCount:
    added, removed = sum(file.added for file in files), sum(file.removed for file in files)
    return wire.ChangeCount(files=len(files), added=added, removed=removed)


def file_info(index: int, change: FileChange, cwd: str | None, renderer: TextRenderer) -> wire.FileInfo:
    return wire.FileInfo(
        file=index,
        name=renderer.line(file_name(change.path), _PATH),
        path=renderer.line(relative(change.path, cwd), _PATH),
        added=change.added,
        removed=change.removed,
        notes=notes_on(change),
        hasDiff=not change.named_only,
    )


def notes_on(change: FileChange) -> list[str]:
    """What its counts alone do not say."""
    holds = {
        "deleted": change.deleted,
        "moved": change.moved_from is not None,
        "lines not recorded": change.named_only,
        "some lines not recorded": change.incomplete and not change.named_only,
    }
    return [note for note, is_true in holds.items() if is_true] + doubts(change)


def diff_of(change: FileChange, reveal: bool) -> wire.Diff:
    before, after = change.sides
    renderer = TextRenderer()
    diff = wire.Diff(
        name=renderer.line(file_name(change.path), _PATH),
        notes=notes_on(change),
        before=before if reveal else renderer.masked_keeping_controls(before),
        after=after if reveal else renderer.masked_keeping_controls(after),
        whole=change.whole,
        numbered=change.numbered,
        hidesChange=False,
    )
    if renderer.has_secrets:
        changed = set(before.splitlines()) ^ set(after.splitlines())
        shown = {*diff["before"].splitlines(), *diff["after"].splitlines()}
        diff["hidesChange"] = not changed <= shown
    return diff
