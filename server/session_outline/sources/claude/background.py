"""What `jobs/<short id>/state.json` says of a session that runs in the background."""

import os
from typing import NamedTuple

from ...model.records import moment, string
from ...system.folders import lies_inside, read_note
from .session_folder import MAX_NOTE, SessionFolder

_SHORT_ID = 8


class BackgroundJob(NamedTuple):
    intent: str = ""
    """The prompt that it was started with."""
    created: float = 0.0
    forked_from: str | None = None


def background_job(files: SessionFolder) -> BackgroundJob:
    """Empty for a session that has none."""
    store = os.path.dirname(os.path.dirname(files.project))
    path = os.path.join(store, "jobs", files.id[:_SHORT_ID], "state.json")
    state = read_note(path, MAX_NOTE) if os.path.exists(path) and lies_inside(path, store) else {}
    if state.get("sessionId", files.id) != files.id:
        return BackgroundJob()
    return BackgroundJob(
        intent=string(state.get("intent")).strip(),
        created=moment(state.get("createdAt")) or 0.0,
        forked_from=string(state.get("forkParentSessionId")) or None,
    )
