"""The files that belong to a transcript: its subagents, its spilled output and the note on its title."""

import os

from ...model.errors import UnreadableError
from ...model.jobs import finish
from ...model.records import string
from ...system.files import read_small
from ...system.folders import read_note, scan
from ...system.lines import MAX_LINE
from .session_folder import MAX_NOTE, SessionFolder


class SessionFiles(SessionFolder):
    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.paths = [path]
        """The session's own transcripts, oldest first."""

    def spilled(self, name: str) -> str:
        for folder in finish(self.folders("tool-results")):
            for item in scan(folder, []):
                if item.name == name and item.is_file(follow_symlinks=False):
                    return read_small(item.path, MAX_LINE).decode("utf-8", "replace")
        raise UnreadableError("the whole output is no longer in the session's tool-results folder")

    def chose_title(self, title: str) -> bool:
        """False for a title that `/clear` carried over or that `/branch` made up."""
        note = read_note(os.path.join(self.project, self.id, "custom-title.json"), MAX_NOTE)
        return string(note.get("customTitle")) != title or note.get("by") not in ("carried", "auto")
