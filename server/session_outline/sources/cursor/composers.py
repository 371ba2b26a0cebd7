"""Conversations in the IDE's database, which calls them composers."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from zlib import crc32

from ...model.errors import UnreadableError
from ...model.jobs import Job, finish, in_one_slice
from ...model.records import Record, decode, leaves, mapping, mappings, moment, string, strings
from ...model.session import Call, Image, Outline, Status, Summary, Usage, Work, total_usage
from ...system.tail import Stamp, stamp_at
from ...system.workspace import Workspace
from ..formats.calls import unwrapped
from ..interface import Entry, Reader
from ..subagents import Subagents
from . import database
from .bubbles import REPLY, Bubble, add_to_work, outline_of, read_bubble
from .database import Rows
from .links import folder_in

_SLICE = 200
"""Bubbles read in one transaction. As many of the last are read again after every commit."""
_WORK_SLICE = 40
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

    def prompted(self) -> Job[float]:
        return in_one_slice(self._prompt_time)

    def _prompt_time(self) -> float:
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
        self._children: Subagents[ComposerReader] = Subagents(depth)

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

    def work(self, index: int) -> Job[Work]:
        turn, conversation = self.outline.turns[index], self._conversation
        bubbles = self._bubbles[turn.start // 2 : turn.end // 2]
        work = Work(turn, images=[Image("")] * turn.images, usage=total_usage(bubble.usage for bubble in bubbles))
        if turn.delegates:
            work.side_files = {path: stamp_at(path) for path in (self._path, self._path + "-wal")}

        def read_slice(start: int, rows: Rows) -> Work:
            part = Work(turn)
            for place, bubble in enumerate(bubbles[start : start + _WORK_SLICE], start):
                record = conversation.record(rows, bubble.id)[0] if conversation else None
                add_to_work(part, place, bubble, record or {}, partial(_content, rows))
            return part

        for start in range(0, len(bubbles), _WORK_SLICE):
            part = database.read(self._path, partial(read_slice, start))
            work.calls += part.calls
            work.models = list(dict.fromkeys(work.models + part.models))
            if part.seconds is not None:
                work.seconds = max(part.seconds, work.seconds or 0.0)
            yield
        if turn.delegates:
            yield from self._nest([call for call in work.calls if call.name.startswith("task")])
        return work

    def _nest(self, calls: list[Call]) -> Job[None]:
        for id in self._child_ids():
            task = None
            with suppress(UnreadableError):
                turns = (yield from self._children.read(id, partial(self._child, id))).outline.turns
                task = turns[0].prompt if turns else None
            for call in calls:
                if id in call.output or (task and task in leaves(call.input)):
                    yield from self._children.attach(call, id, partial(self._child, id), lambda _: 0)

    def _child_ids(self) -> list[str]:
        return strings(self._conversation.data.get("subagentComposerIds")) if self._conversation else []

    def _child(self, id: str) -> "ComposerReader":
        return ComposerReader(self._path, id, self._cwd, self._depth + 1)

    def usage(self) -> Usage | None:
        parts = [bubble.usage for bubble in self._bubbles]
        for id in self._child_ids():
            with suppress(UnreadableError):
                parts.append(finish(self._children.read(id, partial(self._child, id))).usage())
        return total_usage(parts)

    def span(self) -> tuple[float, float] | None:
        times = [bubble.time for bubble in self._bubbles if bubble.time]
        return (min(times), max(times)) if times else None


def _content(rows: Rows, key: str) -> str | None:
    value = rows.value("cursorDiskKV", key) if key.startswith("composer.content.") else None
    return value.decode("utf-8", "replace") if value else None
