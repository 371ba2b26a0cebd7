"""Records to turns."""

import re
from collections.abc import Callable
from zlib import crc32

from ...model.records import Record, decode, mapping, moment, string, type_name
from ...model.session import USED, Compaction, Segment, SegmentKind, Turn, ignored, problem
from ..formats.calls import path_in
from ..formats.jsonl import Parser
from . import heads
from .edits import EDIT_TOOLS
from .heads import (
    AFTER_MESSAGE,
    ATTACHMENT,
    BLOCK,
    BOOKS,
    CALL,
    CALL_ID,
    EDIT,
    HEAD,
    IS_ASSISTANT,
    IS_ATTACHMENT,
    NEXT_BLOCK,
    PROGRESS,
    RESPONSE,
    SIDECHAIN,
    TEXT,
)
from .queue import Queue, same
from .titles import Titles
from .tools import AGENT_TOOLS
from .typed import Machine, Typed, read_input

NO_RESPONSE = "No response requested."
_ATTACHMENT = ignored("injected attachment")
_BOOKKEEPING = ignored("bookkeeping")
_CONTEXT = ignored("injected context")
_EARLY = ignored("before the first prompt")
_PROGRESS = ignored("progress")
_REPEATED = ignored("written again")
_SIDECHAIN = ignored("a subagent's")
_SKIPPED = {PROGRESS: _PROGRESS, ATTACHMENT: _ATTACHMENT, SIDECHAIN: _SIDECHAIN, BOOKS: _BOOKKEEPING}
_SILENT_BLOCKS = ("redacted_thinking", "server_tool_use", "web_search_tool_result")
_LONG_LINE = 32 << 10


class ClaudeParser(Parser):
    def __init__(self, subagent: bool = False) -> None:
        super().__init__()
        self.titles = Titles()
        self.first_id: str | None = None
        self.first_at: dict[str, int] = {}
        """Where each message's uuid, and each edit's id, first stood. History can be written again."""
        self._subagent = subagent
        self._queue = Queue()
        self._unconfirmed: list[tuple[Turn, Typed]] = []
        self._meta: set[str] = set()
        self._children: dict[str, int] = {}
        # The response whose text may still be continued, and whether a tool call came after the last text.
        self._response: object = None
        self._called = False

    def skim(self, lines: list[bytes], at: int) -> None:
        if self._subagent:
            return self.parse(lines, at)
        skipped = [0] * (BOOKS + 1)
        # This loop is most of what a user waits for, so its usual paths make no call that they can do without.
        for line, head in zip(lines, map(HEAD.match, lines), strict=True):
            if head is None or line[-2] not in (125, 13):  # Cut short, if it does not end in `}` or a CR.
                self.parse_line(heads.without_images(line) if len(line) > _LONG_LINE else line, at)
            elif (kind := head.lastindex or 0) <= PROGRESS or kind >= SIDECHAIN:
                skipped[kind] += 1
            elif kind < TEXT and line.rfind(IS_ATTACHMENT if kind == ATTACHMENT else IS_ASSISTANT) < 0:
                self.parse_line(line, at)
            elif kind == ATTACHMENT:
                skipped[kind] += 1
            elif kind == CALL and line.find(NEXT_BLOCK, head.end()) < 0:
                self._called = True
                skipped[kind] += 1
            elif self._skim_text(line, head, at) if kind >= TEXT else self._skim_edit(line, head, at):
                skipped[kind] += 1
            else:
                self.parse_line(line, at)
            at += len(line)
        for kind, count in enumerate(skipped):
            if count:
                self.outline.ledger[_SKIPPED.get(kind, USED)] += count
        return None

    def _skim_text(self, line: bytes, head: re.Match[bytes], at: int) -> bool:
        """Parse only the block, if the line has just the one and is an ordinary new message."""
        end = line.find(b'"}]', head.end()) + 2
        rest = AFTER_MESSAGE.search(line, end)
        # If the slice stops inside the text, or spans two blocks, it is no JSON object.
        block = rest and end > 1 and b"isApiError" not in line[rest.end() :] and decode(line[head.end(BLOCK) : end])
        if not rest or not block:
            return False
        kind: SegmentKind = "text" if head.lastindex == TEXT else "thinking"
        text, uuid = block[kind], rest[1].decode()
        if type(text) is not str or text == NO_RESPONSE or uuid in self.first_at or not self.outline.turns:
            return False
        return self._said(kind, text, uuid, head[RESPONSE].decode("utf-8", "replace"), at) is USED

    def _skim_edit(self, line: bytes, head: re.Match[bytes], at: int) -> bool:
        if line.find(NEXT_BLOCK, head.end()) >= 0:
            return False
        self._edit(head[CALL_ID].decode("utf-8", "replace"), head[EDIT].decode("utf-8", "replace"), at)
        return True

    def take(self, record: Record, at: int) -> str:
        kind = record.get("type")
        if record.get("isSidechain") is True and not self._subagent:
            return _SIDECHAIN
        if type(kind) is not str:
            return problem("record without a type")
        if handler := _HANDLERS.get(kind):
            return handler(self, record, at)
        return _BOOKKEEPING if kind in heads.BOOKKEEPING else problem(f"unknown record type {type_name(kind)}")

    def _assistant(self, record: Record, at: int) -> str:
        if self._subagent and not self.outline.turns:  # Some versions do not record a subagent's task.
            self._begin(Typed(""), {"timestamp": record.get("timestamp")}, at)
        message = mapping(record.get("message"))
        content = message.get("content")
        blocks = [{"type": "text", "text": content}] if type(content) is str else content
        if type(blocks) is not list:
            return problem("malformed assistant record")
        verdict = USED
        for block in blocks:
            kind = block.get("type") if type(block) is dict else None
            if kind == "text" or kind == "thinking":
                text = block.get(kind)
                if type(text) is not str:
                    verdict = problem(f"malformed {kind} block")
                elif text == NO_RESPONSE and message.get("model") == "<synthetic>":
                    verdict = _CONTEXT
                else:
                    name: SegmentKind = "error" if record.get("isApiErrorMessage") else kind
                    said = self._said(name, text, record.get("uuid"), message.get("id"), at)
                    verdict = verdict if said is USED else said
            elif kind == "tool_use":
                self._call(block, at)
            elif kind not in _SILENT_BLOCKS:
                verdict = problem(f"unknown block type {type_name(kind)}")
        return verdict

    def _said(self, kind: SegmentKind, text: str, uuid: object, response: object, at: int) -> str:
        if not text or text.isspace():
            return USED
        if self._repeated(uuid, at):
            return _REPEATED
        if not self.outline.turns:
            return _EARLY
        segments = self.outline.turns[-1].segments
        if response == self._response and response and not self._called and segments and segments[-1].kind == kind:
            segments[-1].text += "\n\n" + text
        else:
            segments.append(Segment(kind, text, at))
        self._response, self._called = response, False
        return USED

    def _call(self, block: Record, at: int) -> None:
        self._called = True
        name = block.get("name")
        if name in EDIT_TOOLS:
            self._edit(block.get("id"), path_in(mapping(block.get("input"))), at)
        elif name in AGENT_TOOLS and self.outline.turns and not self._repeated(block.get("id"), at):
            self.outline.turns[-1].delegates = True

    def _edit(self, call_id: object, path: str, at: int) -> None:
        self._called = True
        if not self._repeated(call_id, at):
            self.outline.touch((path,))

    def _user(self, record: Record, at: int) -> str:
        found = read_input(mapping(record.get("message")).get("content"), record)
        if isinstance(found, Machine) and found.kind == "result":
            return USED
        if self._repeated(record.get("uuid"), at):
            return _REPEATED
        self._note(record)
        if record.get("isMeta"):
            self._meta.add(string(record.get("uuid")))
        if isinstance(found, Machine):
            return self._machine(found, at)
        self._queue.sent(found)
        # A prompt that was taken from the queue too late for the running turn is sent as a message after all.
        if twin := self._twin(found, unanswered=True):
            twin.images = found.images
            return USED
        self._unconfirmed.clear()
        self._branch_off(record)
        return self._begin(found, record, at)

    def _branch_off(self, record: Record) -> None:
        """A second prompt under one parent abandons the first, and all since."""
        parent = record.get("parentUuid", False)
        if parent is None:
            parent = "root of " + string(record.get("sessionId"))
        if type(parent) is str and parent not in self._meta:
            if parent in self._children:
                self.outline.rewind(self._children[parent])
            self._children[parent] = len(self.outline.turns)

    def _begin(self, typed: Typed, record: Record, at: int) -> str:
        time = moment(record.get("timestamp"))
        key = string(record.get("uuid")) or f"{at}-{time}-{crc32(typed.text.encode()):x}"
        self.outline.add(Turn(typed.text, typed.kind, key, time, at, images=typed.images, pastes=typed.pastes))
        return USED

    def _machine(self, found: Machine, at: int) -> str:
        outline = self.outline
        match found.kind:
            case "malformed":
                return problem("malformed user record")
            case "summary":
                last = outline.compactions[-1] if outline.compactions else None
                if last is None or last.summary or last.before != len(outline.turns):
                    outline.compactions.append(last := Compaction(len(outline.turns)))
                last.summary = found.text
            case "context" | "result":
                return _CONTEXT
            case _ if not outline.turns:
                return _EARLY
            case "interrupted":
                outline.say("interrupted", "Interrupted by the user", at)
            case "nudge":
                segments = outline.turns[-1].segments
                if segments and segments[-1].kind == "text" and not self._called:
                    segments[-1].closing = True
                outline.say("nudge", found.text, at)
            case "output":
                outline.say("output", found.text, at)
        return USED

    def _attachment(self, record: Record, at: int) -> str:
        attachment = mapping(record.get("attachment"))
        if attachment.get("type") != "queued_command":
            return _ATTACHMENT
        if self._repeated(record.get("uuid"), at):
            return _REPEATED
        self._note(record)
        found = attached_input(record)
        words = found if isinstance(found, Typed) else read_input(attachment.get("prompt"), {})
        twin = self._twin(words) if isinstance(words, Typed) else None
        if isinstance(words, Typed) and not twin:
            self._queue.attached(words)
        if isinstance(found, Machine):
            if twin:
                self._retract(twin)
            return self._machine(found, at)
        if twin is None:
            return self._begin(found, record, at)
        twin.prompt, twin.images, twin.pastes = found.text, found.images, found.pastes
        self.outline.rewrites += twin is not self.outline.turns[-1]
        return USED

    def _queue_operation(self, record: Record, at: int) -> str:
        taken = self._queue.take(record)
        if taken is None or taken.typed is None:
            return _BOOKKEEPING
        typed = taken.typed
        key = f"queued-{taken.time or at}-{crc32(typed.text.encode()):x}"
        if self._repeated(key, at):
            return _REPEATED
        turn = self.outline.add(Turn(typed.text, typed.kind, key, taken.time, at, pastes=typed.pastes))
        self._unconfirmed.append((turn, typed))
        return USED

    def _twin(self, typed: Typed, unanswered: bool = False) -> Turn | None:
        """The turn that a queue record has already made of this prompt."""
        for index, (turn, queued) in enumerate(self._unconfirmed):
            if same(queued, typed) and not (unanswered and (turn.segments or turn is not self.outline.turns[-1])):
                del self._unconfirmed[index]
                return turn
        return None

    def _retract(self, turn: Turn) -> None:
        """The queue does not say who wrote an entry. Its attachment has now said that it was no person."""
        turns = self.outline.turns
        index = next(index for index in reversed(range(len(turns))) if turns[index] is turn)
        self.outline.remove(index)
        if index:
            turns[index - 1].segments += turn.segments
            turns[index - 1].touched += turn.touched
            turns[index - 1].delegates |= turn.delegates
            turns[index - 1].end = turn.end

    def _system(self, record: Record, at: int) -> str:
        if self._repeated(record.get("uuid"), at):
            return _REPEATED
        match record.get("subtype"):
            case "compact_boundary":
                self.outline.compactions.append(Compaction(len(self.outline.turns)))
            case "local_command":
                self._note(record)
                found = read_input(record.get("content"), record)
                if isinstance(found, Machine):
                    return self._machine(found, at)
                if found.kind == "prompt" and not found.text.startswith("/"):
                    return self._machine(Machine("output", found.text), at)
                return self._begin(found._replace(kind="command"), record, at)
            case "turn_duration":
                pass
            case _:
                return ignored("system notice")
        return USED

    def _title(self, record: Record, _at: int) -> str:
        self.titles.take(record)
        return USED

    def _pull_request(self, record: Record, _at: int) -> str:
        self.outline.pull_request = string(record.get("prUrl")) or self.outline.pull_request
        return USED

    def _note(self, record: Record) -> None:
        outline = self.outline
        outline.id = string(record.get("sessionId")) or outline.id
        self.first_id = self.first_id or outline.id
        outline.cwd = outline.cwd or string(record.get("cwd")) or None
        outline.note_branch(string(record.get("gitBranch")))
        if "forkedFrom" in record:
            outline.forked_from = string(mapping(record["forkedFrom"]).get("sessionId")) or None

    def _repeated(self, key: object, at: int) -> bool:
        return type(key) is str and key != "" and self.first_at.setdefault(key, at) != at


def attached_input(record: Record) -> Typed | Machine:
    """What a `queued_command` attachment holds."""
    attachment = mapping(record.get("attachment"))
    flags = {**record, **attachment}
    if attachment.get("commandMode") not in (None, "prompt"):
        flags["promptSource"] = "system"
    return read_input(attachment.get("prompt"), flags)


_HANDLERS: dict[str, Callable[[ClaudeParser, Record, int], str]] = {
    "assistant": ClaudeParser._assistant,
    "user": ClaudeParser._user,
    "attachment": ClaudeParser._attachment,
    "queue-operation": ClaudeParser._queue_operation,
    "system": ClaudeParser._system,
    "progress": lambda *_: _PROGRESS,
    "custom-title": ClaudeParser._title,
    "ai-title": ClaudeParser._title,
    "summary": ClaudeParser._title,
    "pr-link": ClaudeParser._pull_request,
}
