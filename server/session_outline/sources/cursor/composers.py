"""Conversations in the IDE's database, which calls them composers."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from zlib import crc32

from ...model.errors import UnreadableError
from ...model.records import Record, decode, leaves, mapping, mappings, moment, string, strings
from ...model.session import Image, Outline, Status, Summary, Usage, Work, total_usage
from ...system.tail import Stamp
from ...system.workspace import Workspace
from ..formats.calls import unwrapped
from ..interface import Entry, Reader
from . import database
from .bubbles import REPLY, Bubble, outline_of, read_bubble, work_of
from .database import Rows
from .links import folder_in

MAX_DEPTH = 3
_SLICE = 200
"""Bubbles read in one transaction. As many of the last are read again after every commit."""
_OPENING = 20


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


class Conversation:
    """A composer's bubbles in order, whether they are rows of their own or, in the oldest form, inline."""

    def __init__(self, rows: Rows, id: str) -> None:
        self.data = decode(rows.value("cursorDiskKV", f"composerData:{id}")) or {}
        if not self.data:
            raise UnreadableError(f"conversation {id} was deleted")
        self.prefix = f"bubbleId:{id}:"
        inline = mappings(self.data.get("conversation"))
        self.inline = {string(item.get("bubbleId")) or f"{id} {n}": item for n, item in enumerate(inline)}
        headers = mappings(self.data.get("fullConversationHeadersOnly"))
        types = {string(item.get("bubbleId")): item.get("type") for item in headers}
        self.ids = list(types or self.inline)
        self.replies = {id for id, kind in types.items() if kind == REPLY}
        for capability in mappings(self.data.get("capabilities")):
            for bubble, tool in mapping(unwrapped(mapping(capability.get("data")).get("bubbleDataMap"))).items():
                if bubble in self.inline:
                    self.inline[bubble].setdefault("toolFormerData", tool)

    def record(self, rows: Rows, id: str) -> tuple[Record | None, int]:
        if id in self.inline:
            return self.inline[id], crc32(repr(self.inline[id]).encode())
        value = rows.value("cursorDiskKV", self.prefix + id)
        return decode(value), crc32(value)

    def bubbles(self, rows: Rows, ids: list[str]) -> Iterator[Bubble]:
        return (read_bubble(id, *self.record(rows, id)) for id in ids)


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
        if not composer.name and not self._first:
            self._first = self._prompt(slice(_OPENING)).text or "[Image]"
        status: Status | None = "working" if composer.generating else None
        return Summary(composer.name or self._first, next(iter(self.folders), None), composer.time, status=status)

    def prompted(self) -> float:
        if self._prompted is None or self._prompted[0] != self.composer.checksum:
            self._prompted = self.composer.checksum, self._prompt(slice(None, None, -1)).time or self.composer.time
        return min(self._prompted[1], self.composer.time)

    def _prompt(self, among: slice) -> Bubble:
        def look(rows: Rows) -> Bubble:
            conversation = Conversation(rows, self.id)
            bubbles = conversation.bubbles(
                rows, [id for id in conversation.ids[among] if id not in conversation.replies]
            )
            return next((bubble for bubble in bubbles if bubble.is_prompt), Bubble("", 0, ""))

        return database.read(self.path, look)

    def reader(self) -> "ComposerReader":
        return ComposerReader(self.path, self.id, next(iter(self.folders), None))


class ComposerReader(Reader):
    def __init__(self, path: str, id: str, cwd: str | None, depth: int = 0) -> None:
        self._path, self._id, self._cwd, self._depth = path, id, cwd, depth
        self.outline = Outline()
        self._version: tuple[int, ...] | None = None
        self._conversation: Conversation | None = None
        self._known: dict[str, tuple[int | None, Bubble]] = {}
        self._wanted: dict[str, int | None] = {}
        self._bubbles: list[Bubble] = []

    def read(self) -> bool:
        # The version is taken before the transaction begins, so that no commit can fall between the two unseen.
        version, begins = database.version(self._path), not self._wanted
        if begins and version == self._version:
            return False
        conversation = database.read(self._path, self._read_slice)
        self._version = version if begins else self._version
        self.progress = 1 - len(self._wanted) / max(len(conversation.ids), 1)
        if self._wanted:
            return True
        bubbles = [self._known[id][1] for id in conversation.ids]
        if bubbles != self._bubbles:
            self._bubbles, self.outline = bubbles, outline_of(bubbles)
            self._known = {id: self._known[id] for id in conversation.ids}
        data = conversation.data
        self.outline.id, self.outline.cwd, self.outline.title = self._id, self._cwd, string(data.get("name")) or None
        # Not True: a database that is written all the time would never be read to its end.
        return False

    def _read_slice(self, rows: Rows) -> Conversation:
        if not self._wanted or self._conversation is None:
            self._conversation = conversation = Conversation(rows, self._id)
            row_of = rows.versions("cursorDiskKV", conversation.prefix)
            recent = {*conversation.ids[-_SLICE:], *conversation.inline}
            stale = (id for id in conversation.ids if id in recent or self._known.get(id, (0,))[0] != row_of.get(id))
            self._wanted = {id: row_of.get(id) for id in stale}
        for bubble in list(self._conversation.bubbles(rows, list(self._wanted)[:_SLICE])):
            self._known[bubble.id] = self._wanted.pop(bubble.id), bubble
        return self._conversation

    def work(self, index: int) -> Work:
        turn, conversation = self.outline.turns[index], self._conversation
        bubbles = self._bubbles[turn.start // 2 : turn.end // 2]

        def look(rows: Rows) -> Work:
            def content(key: str) -> str | None:
                value = rows.value("cursorDiskKV", key) if key.startswith("composer.content.") else None
                return value.decode("utf-8", "replace") if value else None

            records = [(conversation and conversation.record(rows, bubble.id)[0]) or {} for bubble in bubbles]
            return work_of(turn, bubbles, records, content)

        work = database.read(self._path, look)
        work.images = [Image("")] * turn.images
        children = self._children() if turn.delegates else []
        for call in work.calls:
            said = list(leaves(call.input))
            for child in children if call.name.startswith("task") else ():
                turns = child.outline.turns
                if turns and (turns[0].prompt in said or child._id in call.output):
                    call.subagent = child.work(0)
        return work

    def _children(self) -> "list[ComposerReader]":
        children = []
        for id in strings(self._conversation.data.get("subagentComposerIds")) if self._conversation else ():
            with suppress(UnreadableError):
                child = ComposerReader(self._path, id, self._cwd, self._depth + 1)
                children += [child] if self._depth < MAX_DEPTH and child.read_all() else []
        return children

    def usage(self) -> Usage | None:
        return total_usage(
            [*(bubble.usage for bubble in self._bubbles), *(child.usage() for child in self._children())]
        )

    def span(self) -> tuple[float, float] | None:
        times = [bubble.time for bubble in self._bubbles if bubble.time]
        return (min(times), max(times)) if times else None
