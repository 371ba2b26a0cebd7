"""Reading and following one conversation in the IDE's database."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ...model.errors import ReplacedError, UnreadableError
from ...model.jobs import Job
from ...model.lazy import lazy_pattern
from ...model.records import string, strings
from ...model.session import Outline
from ...model.usage import Responses
from ...model.work import Call, Image, Todo, Work
from ...system.files import stamp_at
from ..meter import Meter
from ..reader import Reader
from ..subagents import Subagents
from . import database
from .bubbles import Bubble, add_to_work, outline_of
from .children import ChildIndex
from .conversation import Conversation
from .database import Rows

_RECENT = 200
"""The last bubbles, which are read again after every commit."""
_SLICE = 80
"""Bubbles read in one transaction."""
_ID = lazy_pattern(r"[\w-]{8,}")


class _Step(NamedTuple):
    work: Work
    place: int
    """Of the bubble, in the work's turn."""
    bubble: Bubble


class ComposerReader(Reader):
    def __init__(self, path: str, id: str, cwd: str | None, depth: int = 0) -> None:
        self._path, self._id, self._cwd, self._depth = path, id, cwd, depth
        self.outline = Outline()
        self._version: tuple[int, ...] | None = None
        self._refresh: Job[None] | None = None
        self._conversation: Conversation | None = None
        self._known: dict[str, tuple[int | None, Bubble]] = {}
        """By id, the row that a bubble was read from, and the bubble."""
        self._bubbles: list[Bubble] = []
        self._todos: dict[int, list[Todo]] = {}
        self._child_ids: dict[str, None] = {}
        self._children: Subagents[ComposerReader] = Subagents(depth)
        self._index = ChildIndex()

    def read(self) -> bool:
        refresh, self._refresh = self._refresh or self._read_changes(), None
        try:
            next(refresh)
        except StopIteration:
            # Even if something was new: a database that is written all the time would never be read to its end.
            return False
        self._refresh = refresh
        return True

    def _read_changes(self) -> Job[None]:
        # The version is taken before the transaction begins, so that no commit can fall between the two unseen.
        version = database.version(self._path)
        if version == self._version:
            return
        conversation, row_of = database.read(self._path, self._read_list)
        recent = {*conversation.ids[-_RECENT:], *conversation.inline}
        known = self._known
        stale = [id for id in conversation.ids if id in recent or id not in known or known[id][0] != row_of.get(id)]
        for start in range(0, len(stale), _SLICE):
            yield
            ids = stale[start : start + _SLICE]
            for bubble in database.read(self._path, partial(_read_bubbles, conversation, ids)):
                known[bubble.id] = row_of.get(bubble.id), bubble
            self.progress = 1 - (len(stale) - start) / len(conversation.ids)
        bubbles = [known[id][1] for id in conversation.ids]
        if bubbles != self._bubbles:
            self.outline, self._todos = yield from outline_of(bubbles)
            self._bubbles, self._known = bubbles, {id: known[id] for id in conversation.ids}
        self._conversation, self._version, self.progress = conversation, version, 1.0
        self._child_ids = dict.fromkeys(strings(conversation.data.get("subagentComposerIds")))
        self.outline.id, self.outline.cwd = self._id, self._cwd
        self.outline.title = string(conversation.data.get("name")) or None

    def _read_list(self, rows: Rows) -> tuple[Conversation, dict[str, int]]:
        conversation = Conversation(rows, self._id)
        return conversation, rows.versions("cursorDiskKV", conversation.prefix)

    def work(self, index: int) -> Job[Work]:
        return (yield from self._load([index]))[0]

    def works(self, indexes: list[int]) -> Job[list[Work]]:
        return [work.snapshot() for work in (yield from self._load(indexes))]

    def _load(self, indexes: list[int]) -> Job[list[Work]]:
        """Short turns share a transaction, which costs more to begin than they cost to read."""
        turns, conversation, todos = self.outline.turns, self._conversation, self._todos
        last = turns[-1] if turns else None
        works: list[Work] = []
        steps: list[_Step] = []
        for turn in [turns[index] for index in indexes]:
            bubbles = self._bubbles[turn.start // 2 : turn.end // 2]
            work = Work(turn, images=[Image("")] * turn.images, responses=_responses_of(bubbles))
            if turn.delegates:
                work.side_files = {path: stamp_at(path) for path in (self._path, self._path + "-wal")}
            works.append(work)
            steps += [_Step(work, place, bubble) for place, bubble in enumerate(bubbles)]
        for start in range(0, len(steps), _SLICE):
            parts = database.read(self._path, partial(_read_steps, conversation, steps[start : start + _SLICE]))
            for work, part in parts:
                for call in part.calls:
                    call.todos = todos.get(call.at, call.todos)
                    if call.outcome == "pending" and work.turn is not last:
                        call.outcome = "interrupted"
                work.calls += part.calls
                work.models = list(dict.fromkeys(work.models + part.models))
                if part.seconds is not None:
                    work.seconds = max(part.seconds, work.seconds or 0.0)
            yield
        for work in works:
            if work.turn.delegates:
                yield from self._nest([call for call in work.calls if call.name.startswith("task")])
        return works

    def _nest(self, calls: list[Call]) -> Job[None]:
        unnamed = []
        for call in calls:
            if named := next((id for id in _ID.findall(call.output) if id in self._child_ids), None):
                yield from self._attach(call, named)
            else:
                unnamed.append(call)
        if any(id is None for _, id in self._index.match(unnamed)):
            yield from self._index.learn(self._child_ids, self._read_child)
        for call, id in self._index.match(unnamed):
            if id is None:
                call.subagent_trouble = self._index.trouble
            else:
                yield from self._attach(call, id)

    def _attach(self, call: Call, id: str) -> Job[None]:
        return self._children.attach(call, id, partial(self._child, id), lambda _: 0)

    def _read_child(self, id: str) -> "Job[ComposerReader]":
        return self._children.read(id, partial(self._child, id))

    def _child(self, id: str) -> "ComposerReader":
        return ComposerReader(self._path, id, self._cwd, self._depth + 1)

    def meter(self) -> Meter:
        return _ComposerMeter(self)

    def responses(self) -> Iterator[Responses | None]:
        """All of its own and its subagents', in slices."""
        yield from self.read_to_end()
        yield _responses_of(self._bubbles)
        for id in list(self._child_ids):
            with suppress(UnreadableError):
                child = yield from self._read_child(id)
                yield from child.responses()

    def span(self) -> tuple[float, float] | None:
        times = [bubble.time for bubble in self._bubbles if bubble.time]
        return (min(times), max(times)) if times else None


def _read_bubbles(conversation: Conversation, ids: list[str], rows: Rows) -> list[Bubble]:
    return [conversation.bubble(rows, id) for id in ids]


def _read_steps(conversation: Conversation | None, steps: list[_Step], rows: Rows) -> list[tuple[Work, Work]]:
    """Each work with what the steps add to it. It is not changed here, since a transaction may be tried again."""
    parts: list[tuple[Work, Work]] = []
    for work, place, bubble in steps:
        if not parts or parts[-1][0] is not work:
            parts.append((work, Work(work.turn)))
        record = conversation.record(rows, bubble.id)[0] if conversation else None
        add_to_work(parts[-1][1], place, bubble, record or {}, partial(_content, rows))
    return parts


def _content(rows: Rows, key: str) -> str | None:
    value = rows.value("cursorDiskKV", key) if key.startswith("composer.content.") else None
    return value.decode("utf-8", "replace") if value else None


class _ComposerMeter(Meter):
    """A conversation has few counts, and is edited in place, so it is counted anew each time."""

    def __init__(self, reader: ComposerReader) -> None:
        self._reader = reader
        self._has_counted = False

    def new_responses(self) -> Iterator[Responses | None]:
        if self._has_counted:
            raise ReplacedError("the conversation may have been edited")
        self._has_counted = True
        return self._reader.responses()


def _responses_of(bubbles: list[Bubble]) -> Responses:
    return {bubble.id: bubble.response for bubble in bubbles if bubble.response}
