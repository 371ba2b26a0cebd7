"""Requests about what a session, or one turn of it, changed."""

import os
from asyncio import gather, to_thread
from typing import NamedTuple

from ..model.changes import FileChange, changes
from ..model.errors import UnreadableError
from ..model.jobs import Job
from ..model.paths import is_local
from ..model.work import Work
from ..render.text import TextRenderer
from ..sessions.open_session import OpenSession
from ..sessions.review import also_touched, changed_on_disk, other_live_sessions, review_of
from ..sessions.unrecorded import unrecorded_commands
from . import protocol as wire
from .file_views import diff_of, file_info
from .rows import label
from .service import Service
from .turn_view import item_at


class _Changed(NamedTuple):
    title: str
    number: int | None
    """Of the turn, unless it is the whole session's."""
    cwd: str | None
    files: list[FileChange]
    """Also those whose edits cancel out, so that a file keeps its place while the session goes on."""


async def review(service: Service, params: wire.ReviewParams) -> wire.ReviewInfo:
    title, number, cwd, edited = await _changed(service, params)
    follower = service.follower
    others = other_live_sessions(follower.listings, (await follower.find(params["session"])).id)
    touched = await gather(
        *(follower.scanners[other.source].thread.run(also_touched(other, edited)) for other in others)
    )

    unrecorded = await service.with_session(params["session"], lambda session: _unrecorded(session, params.get("turn")))

    def describe() -> list[wire.ReviewedFile]:
        return [
            wire.ReviewedFile(
                info=file_info(index, change, cwd, TextRenderer()),
                created=change.created,
                deleted=change.deleted,
                changedSince=bool(changed_on_disk(change, follower.workspace, cwd)),
                alsoTouchedBy=[
                    label(other.summary.title)
                    for other, paths in zip(others, touched, strict=True)
                    if change.path in paths
                ],
                hidesChange=diff_of(change, reveal=False)["hidesChange"],
            )
            for index, change in enumerate(edited)
            if number is not None or not change.is_undone
        ]

    return wire.ReviewInfo(title=label(title), files=await to_thread(describe), unrecordedCommands=unrecorded)


async def diff(service: Service, params: wire.FileParams) -> wire.Diff:
    changed = await _changed(service, params)
    made = await to_thread(diff_of, item_at(changed.files, params["file"]), params.get("reveal", False))
    if changed.number is not None:
        made["number"] = changed.number
    return made


async def file(service: Service, params: wire.FileParams) -> wire.Location:
    """Where a changed file is today. It may be anywhere on this machine."""
    changed = await _changed(service, params)
    recorded = item_at(changed.files, params["file"]).path

    def locate() -> wire.Location:
        if path := service.follower.workspace.file(recorded, changed.cwd):
            return wire.Location(path=path, line=None)
        if is_local(recorded) and os.path.isfile(recorded):
            return wire.Location(path=recorded, line=None)
        raise UnreadableError(f"{TextRenderer().line(recorded, 300)} is not on this machine any more")

    return await to_thread(locate)


async def _changed(service: Service, params: wire.ReviewParams) -> _Changed:
    if "turn" not in params:
        return await service.with_session(params["session"], _changed_by_session)
    key = params["turn"]

    def load(session: OpenSession) -> Job[tuple[_Changed, Work]]:
        work = yield from session.work(key)
        return _Changed(session.outline.name, session.index_of(key) + 1, session.outline.cwd, []), work

    changed, work = await service.with_session(params["session"], load)
    return changed._replace(files=await to_thread(changes, work, changed.cwd))


def _unrecorded(session: OpenSession, turn: str | None) -> Job[int]:
    if turn is None:
        return (yield from unrecorded_commands(session))
    return (yield from session.work(turn)).unrecorded_commands


def _changed_by_session(session: OpenSession) -> Job[_Changed]:
    found = yield from review_of(session)
    return _Changed(session.outline.name, None, found.cwd, found.edited)
