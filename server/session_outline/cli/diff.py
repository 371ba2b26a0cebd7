"""`session-outline diff`"""

import os
import re
import sys
from argparse import Namespace
from contextlib import suppress

from ..model.changes import FileChange, changes
from ..model.changes.patch import MASKED, patch_of
from ..model.errors import UnreadableError
from ..model.jobs import finish
from ..model.paths import is_local, is_windows, relative
from ..model.session import Outline
from ..render.plain import escape_controls
from ..render.text import TextRenderer
from ..sessions.review import review_of, text_on_disk
from ..sessions.unrecorded import unrecorded_commands
from ..system.workspace import Workspace, checkout_around
from .lookup import catalogue_of, session, turn_index
from .output import print_json, warn

_HARMLESS = re.compile(r"(\r\n|\f)")


def run(options: Namespace) -> None:
    catalogue, renderer = catalogue_of(options), TextRenderer(options.reveal)
    listing = session(catalogue, options.session)
    files: list[FileChange] = []
    unrecorded = 0
    if listing.entry is None:
        outline = Outline()
        turn_index(options, outline)  # It refuses any --turn.
    else:
        opened = listing.open()
        outline = finish(opened.read())
        if (index := turn_index(options, outline)) is None:
            files = finish(review_of(opened)).files
            unrecorded = finish(unrecorded_commands(opened))
        else:
            work = finish(opened.work(outline.turns[index].key))
            files, unrecorded = changes(work, outline.cwd), work.unrecorded_commands
        if opened.skipped:
            warn(f"skipped lines: {opened.skipped}")
    if unrecorded:
        commands = "1 command" if unrecorded == 1 else f"{unrecorded} commands"
        warn(f"{commands} may have changed other files that the agent did not record")
    if options.json:
        print_json([_as_json(change, outline.cwd, renderer) for change in files])
        return
    if not files:
        warn("no change to a file is recorded")
    for change in files:
        _print_patch(change, outline.cwd, catalogue.workspace, renderer)


def _as_json(change: FileChange, cwd: str | None, renderer: TextRenderer) -> dict[str, object]:
    masked = renderer.masked_keeping_controls
    fields: dict[str, object] = {
        "path": masked(relative(change.path, cwd)),
        "added": change.added,
        "removed": change.removed,
        "whole": change.whole,
    }
    if change.whole:
        fields |= {"before": change.before and masked(change.before), "after": change.after and masked(change.after)}
    return fields | {
        "created": change.created,
        "deleted": change.deleted,
        "moved_from": change.moved_from and masked(relative(change.moved_from, cwd)),
        "incomplete": change.incomplete,
        "interleaved": change.interleaved,
        "unconfirmed": change.unconfirmed,
        "rewound": change.rewound,
    }


def _print_patch(change: FileChange, cwd: str | None, workspace: Workspace, renderer: TextRenderer) -> None:
    top, label = _top_of(cwd, workspace), renderer.line(relative(change.path, cwd), 1000)
    if not all(_is_inside(relative(path, top)) for path in (change.path, change.moved_from or change.path)):
        warn(f"{label}: it lies outside the project, where git apply changes nothing; --json has it")
        return
    today = None
    with suppress(UnreadableError):
        today = text_on_disk(change.path, workspace, cwd)
    mask = renderer.masked_keeping_controls
    text, flaws = patch_of(change, lambda path: relative(path, top).replace(_separator(path), "/"), today, mask)
    if mask(change.path) != change.path:
        text, flaws = "", [MASKED]
    shown = _inert(text, keeps_harmless=not sys.stdout.isatty())
    if renderer.reveal and not sys.stdout.isatty():
        shown = text
    elif _inert(text, keeps_harmless=True) != text:
        flaws.append("its control codes are escaped, so the patch is not the real change; --reveal pipes them")
    sys.stdout.write(shown)
    for flaw in flaws:
        warn(f"{label}: {flaw}; --reveal shows it" if flaw == MASKED else f"{label}: {flaw}")


def _top_of(cwd: str | None, workspace: Workspace) -> str | None:
    """git takes a patch's paths from the top of the checkout, and silently skips those that it finds elsewhere."""
    if cwd and is_local(cwd) and workspace.place(cwd) and os.path.isdir(cwd):
        return checkout_around(cwd) or cwd
    return cwd


def _is_inside(name: str) -> bool:
    return not (is_windows(name) or name.startswith(("/", "../", "..\\")))


def _separator(path: str) -> str:
    return "\\" if is_windows(path) else "/"


def _inert(text: str, keeps_harmless: bool) -> str:
    """A patch needs its CRLFs and form feeds. A terminal needs neither."""
    if not keeps_harmless:
        return escape_controls(text.replace("\r\n", "\n"))
    return "".join(part if _HARMLESS.fullmatch(part) else escape_controls(part) for part in _HARMLESS.split(text))
