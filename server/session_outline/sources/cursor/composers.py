"""Conversations in the IDE's database, which calls them composers."""

from contextlib import suppress
from typing import NamedTuple
from zlib import crc32

from ...model.errors import UnreadableError
from ...model.jobs import Job, in_one_slice
from ...model.records import decode, mapping, moment, string, strings
from ...model.session import Status, Summary
from ...system.files import Stamp, stamp_at
from ...system.future_times import written_at
from ...system.workspace import Workspace
from ..interface import Entry, RawText
from . import database
from .bubbles import Bubble
from .conversation import Conversation
from .database import Rows
from .links import folder_in
from .reader import ComposerReader


class Composer(NamedTuple):
    """What a list needs of a `composerData` row."""

    checksum: int
    name: str
    time: float
    folder: str
    workspace_id: str
    is_child: bool
    children: list[str]
    generating: bool
    is_empty: bool


def read_composer(value: bytes) -> Composer:
    data = decode(value) or {}
    link = mapping(data.get("workspaceIdentifier"))
    return Composer(
        checksum=crc32(value),
        name=string(data.get("name")),
        time=moment(data.get("lastUpdatedAt")) or moment(data.get("createdAt")) or 0.0,
        folder=folder_in(link),
        workspace_id=string(link.get("id")),
        is_child=bool(
            data.get("isSubagent")
            or data.get("isBestOfNSubcomposer")
            or mapping(data.get("subagentInfo")).get("parentComposerId")
        ),
        children=strings(data.get("subagentComposerIds")),
        generating=data.get("status") == "generating",
        is_empty=not (data.get("fullConversationHeadersOnly") or data.get("conversation")),
    )


class ComposerEntry(Entry):
    def __init__(self, path: str, id: str, composer: Composer) -> None:
        self.id, self.path, self.composer, self.stamp = id, path, composer, Stamp(0, 0)
        self.folders: list[str] = []
        self._first = ""
        self._prompted: tuple[int, float] | None = None

    def folder(self, workspace: Workspace) -> str | None:
        return next((folder for folder in self.folders if workspace.place(folder)), None)

    def summary(self) -> Summary | None:
        composer = self.composer
        if not composer.name and not self._first and (first := database.read(self.path, self._first_prompt)):
            self._first = first.text or "[Image]"
        status: Status | None = "working" if composer.generating else None
        return Summary(composer.name or self._first, next(iter(self.folders), None), composer.time, status=status)

    def prompted(self) -> Job[float]:
        return in_one_slice(self._prompt_time)

    def _prompt_time(self) -> float:
        if self._prompted is None or self._prompted[0] != self.composer.checksum:
            last = database.read(self.path, self._last_prompt)
            self._prompted = self.composer.checksum, (last and last.time) or self.composer.time
        return self._prompted[1]

    def last_written(self) -> float:
        """The database is written for every conversation, so the last prompt is the better guide."""
        stamps = filter(None, map(stamp_at, (self.path, self.path + "-wal")))
        written = max(map(written_at, stamps), default=0.0)
        with suppress(UnreadableError):
            return min(written, self._prompt_time())
        return written

    def _first_prompt(self, rows: Rows) -> Bubble | None:
        conversation = Conversation(rows, self.id)
        return conversation.first_prompt(rows, conversation.ids)

    def _last_prompt(self, rows: Rows) -> Bubble | None:
        conversation = Conversation(rows, self.id)
        return conversation.first_prompt(rows, conversation.ids[::-1])

    def raw_text(self, with_work: bool) -> Job[RawText | None]:
        from .raw_text import RawRows

        return in_one_slice(lambda: RawRows(self.path, self.id, with_work and bool(self.composer.children)))

    def reader(self) -> ComposerReader:
        return ComposerReader(self.path, self.id, next(iter(self.folders), None))
