"""Transcripts that are a plain list of messages, each of text and tool calls. Cursor and Entire both write one."""

from abc import abstractmethod
from typing import NamedTuple

from ...model.lazy import lazy_pattern
from ...model.records import Record, mapping, mappings, moment, pretty, string, type_name
from ...model.session import USED, Outline, Turn, ignored, problem
from ...model.work import Call, Todo, Work
from .calls import asked_edits, asked_paths, images_in, plain_call
from .jsonl import LineReader, Parser, WorkParser
from .questions import DIALOG_TOOLS, TODO_TOOLS, add_dialog, asides_of
from .todos import TodoList

_ROLE = lazy_pattern(rb'"(?:role|type)": ?"(user|assistant|turn_ended)"')
_TAG = lazy_pattern(r"</?[\w-]++>")


class UserText(NamedTuple):
    """What a message in the user's name holds."""

    typed: str | None
    notice: str = ""
    """Injected text that can set the agent to work."""
    time: float | None = None


def notice_text(message: str) -> str:
    """A notification's own summary, or else its text without tags."""
    summary = message.partition("<summary>")[2].partition("</summary>")[0]
    return (summary or _TAG.sub("", message)).strip()


def add_nudge(outline: Outline, text: str, at: int) -> None:
    """A notification drew more work, so the text before it was an answer."""
    close_answer(outline)
    outline.say("nudge", text, at)


def close_answer(outline: Outline) -> None:
    segments = outline.turns[-1].segments if outline.turns else []
    if segments and segments[-1].kind == "text":
        segments[-1].closing = True


def as_blocks(content: object) -> object:
    return [{"type": "text", "text": content}] if string(content) else content


class MessageParser(Parser):
    def __init__(self) -> None:
        super().__init__()
        self.todos: dict[int, list[Todo]] = {}
        """By the position of a call, the to-do list as it left it."""
        self._todo_list = TodoList()
        self._notice: tuple[str, int] | None = None
        self._numbered = 0
        self._recovering = False

    @abstractmethod
    def message(self, record: Record) -> tuple[object, object]:
        """A record's role and its blocks."""

    @abstractmethod
    def read_user(self, text: str) -> UserText: ...

    @abstractmethod
    def is_numbered(self, text: str) -> bool:
        """Whether a user message counts towards the numbers in keys. Keys are stored, so this must never change."""

    @abstractmethod
    def key(self, record: Record, number: str) -> str:
        """The key of the turn that a record begins."""

    def said(self, text: str) -> str:
        return text

    def _recover(self, line: bytes, at: int) -> str:
        self._recovering = True
        entry = super()._recover(line, at)
        self._recovering = False
        return entry

    def opens_prompt(self, opening: bytes) -> bool:
        role = _ROLE.search(opening, 0, 200)
        return role is not None and role[1] == b"user"

    def take(self, record: Record, at: int) -> str:
        role, content = self.message(record)
        if role not in ("user", "assistant"):
            return problem(f"unknown record type {type_name(role)}")
        if type(content) is not list:
            self.outline.prompt_lost |= role == "user"
            return problem(f"malformed {role} record")
        if role == "user":
            return self._take_user(record, mappings(content), at)
        self._take_reply(record, mappings(content), at)
        return USED

    def _take_user(self, record: Record, blocks: list[Record], at: int) -> str:
        text = "\n".join(filter(None, [string(block.get("text")) for block in blocks]))
        found, images = self.read_user(text), len(images_in(blocks))
        number = f"at {at}"
        if not self._recovering and (text or images) and self.is_numbered(text):
            number = str(self._numbered)
            self._numbered += 1
        if found.typed is None or not (found.typed or images):
            if found.notice:
                self._notice = found.notice, at
            return ignored("injected context")
        time = found.time or moment(record.get("ts"))
        self.outline.add(Turn(found.typed, "prompt", self.key(record, number), time, at, images=images))
        self._notice = None
        return USED

    def _take_reply(self, record: Record, blocks: list[Record], at: int) -> None:
        outline = self.outline
        if outline.lacks_prompt:
            outline.add_unprompted(self.key(record, f"at {at}"), moment(record.get("ts")), at)
        if self._notice:
            add_nudge(outline, *self._notice)
            self._notice = None
        texts: list[str] = []
        # A line is longer than its number of blocks, so `at + index` cannot reach the next line's position.
        for index, block in enumerate(blocks):
            kind = block.get("type")
            if kind == "text":
                if text := self.said(string(block.get("text"))).strip("\n"):
                    texts.append(text)
                continue
            outline.say("text", "\n\n".join(texts), at + index - 1)
            texts = []
            if kind == "thinking":
                outline.say("thinking", string(block.get("thinking")), at + index)
            elif kind == "tool_use":
                self.take_call(block, at + index)
        outline.say("text", "\n\n".join(texts), at + len(blocks) - 1)

    def take_call(self, block: Record, at: int) -> None:
        name, arguments = string(block.get("name")), block.get("input")
        if name in TODO_TOOLS:
            self.todos[at] = self._todo_list.update(mapping(arguments))
        elif name in DIALOG_TOOLS:
            self.outline.turns[-1].asides += asides_of(_call(block, at))
        else:
            self.outline.touch(asked_paths(name, arguments))


class MessageWorkParser(WorkParser):
    def __init__(self, turn: Turn, parser: MessageParser) -> None:
        self.work, self._parser = Work(turn), parser

    def take(self, record: Record, at: int) -> None:
        role, content = self._parser.message(record)
        if role == "user":
            self.work.images += images_in(content)
            return
        self.work.note_time(moment(record.get("ts")))
        for index, block in enumerate(mappings(content)):
            if block.get("type") == "tool_use":
                call = _call(block, at + index)
                call.todos = self._parser.todos.get(call.at, call.todos)
                self.work.calls.append(call)


def _call(block: Record, at: int) -> Call:
    call, result = plain_call(string(block.get("name")), block.get("input"), at), mapping(block.get("result"))
    call.output = pretty(result.get("output") or "")
    if not result:
        call.outcome = "unrecorded"
    elif call.output.startswith("[Request interrupted by user"):
        call.outcome = "interrupted"
    else:
        call.outcome = "failed" if result.get("status") == "error" else "ok"
    if call.outcome in ("ok", "unrecorded"):
        call.edits = asked_edits(call.name, call.input)
    if call.edits and not call.target:
        call.target = call.edits[0].path
    add_dialog(call, result)
    return call


class MessageReader(LineReader[MessageParser, MessageWorkParser]):
    def new_work_parser(self, index: int) -> MessageWorkParser:
        return MessageWorkParser(self.outline.turns[index], self.parser)
