"""Transcripts that are a plain list of messages, each of text and tool calls. Cursor and Entire both write one."""

from abc import abstractmethod

from ...model.records import Record, mapping, mappings, moment, pretty, string, type_name
from ...model.session import USED, Call, Turn, Work, ignored, problem
from .calls import asked_edits, images_in, plain_call
from .jsonl import LineReader, Parser, WorkParser


class MessageParser(Parser):
    @abstractmethod
    def message(self, record: Record) -> tuple[object, object]:
        """A record's role and its blocks."""

    @abstractmethod
    def typed(self, text: str) -> str | None:
        """What the user typed of a user message's text, or None if nothing."""

    def said(self, text: str) -> str:
        return text

    @abstractmethod
    def key(self, record: Record) -> str:
        """The key of the turn that a record begins."""

    def take(self, record: Record, at: int) -> str:
        role, content = self.message(record)
        if role not in ("user", "assistant"):
            return problem(f"unknown record type {type_name(role)}")
        if type(content) is not list:
            return problem(f"malformed {role} record")
        blocks, outline = mappings(content), self.outline
        if role == "user":
            prompt = self.typed("\n".join(filter(None, (string(block.get("text")) for block in blocks))))
            images = len(images_in(blocks))
            if prompt is None or not (prompt or images):
                return ignored("injected context")
            outline.add(Turn(prompt, "prompt", self.key(record), moment(record.get("ts")), at, images=images))
            return USED
        texts: list[str] = []
        for index, block in enumerate([*blocks, {}]):
            if block.get("type") == "text":
                texts += filter(None, [self.said(string(block.get("text"))).strip("\n")])
                continue
            # A line is longer than its number of blocks, so `at + index` cannot reach the next line's position.
            outline.say("text", "\n\n".join(texts), at + index - 1)
            texts = []
            if block.get("type") == "thinking":
                outline.say("thinking", string(block.get("thinking")), at + index)
            outline.touch(edit.path for edit in asked_edits(string(block.get("name")), block.get("input")))
        return USED if outline.turns else ignored("before the first prompt")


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
                self.work.calls.append(_call(block, at + index))


def _call(block: Record, at: int) -> Call:
    call, result = plain_call(string(block.get("name")), block.get("input"), at), mapping(block.get("result"))
    call.output = pretty(result.get("output") or "")
    call.outcome = "unrecorded" if not result else "failed" if result.get("status") == "error" else "ok"
    if call.outcome != "failed":
        call.edits = asked_edits(call.name, call.input)
    if call.edits and not call.target:
        call.target = call.edits[0].path
    return call


class MessageReader(LineReader[MessageParser, MessageWorkParser]):
    def new_work_parser(self, index: int) -> MessageWorkParser:
        return MessageWorkParser(self.outline.turns[index], self.parser)
