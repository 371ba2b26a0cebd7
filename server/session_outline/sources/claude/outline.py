"""Records to turns."""

from collections.abc import Callable
from zlib import crc32

from ...model.records import Record, mapping, moment, string, type_name
from ...model.session import USED, Compaction, Segment, Turn, ignored, problem
from ..formats.jsonl import Parser
from . import heads
from .queue import Queue, QueuedTurns
from .replies import CONTEXT, REPEATED, Replies
from .rewinds import Rewinds
from .skim import IGNORED, skim
from .titles import Titles
from .typed import Machine, Typed, input_of, read_input
from .unreadable import lost_kind

_BOOKKEEPING = IGNORED[heads.BOOKS]


class ClaudeParser(Parser):
    def __init__(self, subagent: bool = False) -> None:
        super().__init__()
        self.titles = Titles()
        self.first_id: str | None = None
        self._subagent = subagent
        self._replies = Replies(self.outline)
        self.first_at = self._replies.first_at
        self.rewinds = Rewinds(self.outline)
        self.queue = Queue()
        self._queued = QueuedTurns(self.outline)

    def skim(self, lines: list[bytes], at: int) -> None:
        if self._subagent:
            self.parse(lines, at)
        else:
            skim(self, self._replies, lines, at)

    def take(self, record: Record, at: int) -> str:
        kind = record.get("type")
        if record.get("isSidechain") is True and not self._subagent:
            return IGNORED[heads.SIDECHAIN]
        if type(kind) is not str:
            return problem("record without a type")
        if handler := _HANDLERS.get(kind):
            return handler(self, record, at)
        return _BOOKKEEPING if kind in heads.BOOKKEEPING else problem(f"unknown record type {type_name(kind)}")

    def take_unreadable(self, opening: bytes) -> None:
        kind, last = lost_kind(opening), self.outline.turns[-1] if self.outline.turns else None
        if kind == "unknown" and not self._replies.unfinished:
            self._replies.after_damage = True
        elif kind == "prompt":
            # A command's expansion, and the attachment that repeats a queued prompt, begin as prompts do.
            expands = last is not None and last.kind == "command" and self._replies.unfinished
            if last is None or last.segments or not (expands or self._queued.is_unconfirmed(last)):
                self.outline.prompt_lost = True

    def _assistant(self, record: Record, at: int) -> str:
        if not self.outline.turns and self._subagent:  # Some versions do not record a subagent's task.
            self._begin(Typed(""), {"timestamp": record.get("timestamp")}, at)
        elif self.outline.lacks_prompt:
            self._note(record)
        return self._replies.take(record, at)

    def _user(self, record: Record, at: int) -> str:
        found = read_input(mapping(record.get("message")).get("content"), record)
        if isinstance(found, Machine) and found.kind == "result":
            self._replies.take_results(record, at)
            return USED
        if self._replies.repeated(record.get("uuid"), at):
            return REPEATED
        self._note(record)
        if record.get("isMeta"):
            self.rewinds.hidden.add(string(record.get("uuid")))
        if isinstance(found, Machine):
            return self._machine(found, record, at)
        self.queue.sent(found)
        # A prompt that was taken from the queue too late for the running turn is sent as a message after all.
        if twin := self._queued.confirm(found, unanswered=True):
            twin.images = found.images
            return USED
        self._queued.forget()
        if self._replies.last == "call" and found.kind != "command":
            self._replies.cut_off(at)
        self._replies.close_dialogs()
        self.rewinds.take_prompt(record, self._begin(found, record, at))
        return USED

    def _begin(self, typed: Typed, record: Record, at: int) -> Turn:
        time = moment(record.get("timestamp"))
        key = string(record.get("uuid")) or f"{at}-{time}-{crc32(typed.text.encode()):x}"
        self._replies.prompted(typed.expects_reply)
        return self.outline.add(Turn(typed.text, typed.kind, key, time, at, images=typed.images, pastes=typed.pastes))

    def _machine(self, found: Machine, record: Record, at: int) -> str:
        replies = self._replies
        match found.kind:
            case "malformed":
                if not replies.unfinished:
                    replies.after_damage = True
                return problem("malformed user record")
            case "summary":
                self._summarise(found.text)
            case "context" | "result":
                if found.text and replies.answered and not replies.cause:
                    replies.cause = Segment("nudge", found.text, at)
                return CONTEXT
            case "nudge" if not self.outline.turns:
                replies.cause = Segment("nudge", found.text, at)
            case _ if not self.outline.turns:
                return ignored("before the first prompt")
            case "nudge":
                replies.own_turn(record, at)
                replies.nudge(found.text, at)
            case "interrupted":
                replies.own_turn(record, at)
                replies.stop("interrupted", "Interrupted by the user", at)
            case "output":
                replies.own_turn(record, at)
                replies.stop("output", found.text, at)
        return USED

    def _summarise(self, summary: str) -> None:
        compactions, turns = self.outline.compactions, len(self.outline.turns)
        if not compactions or compactions[-1].summary or compactions[-1].before != turns:
            compactions.append(Compaction(turns))
        compactions[-1].summary = summary

    def _attachment(self, record: Record, at: int) -> str:
        attachment = mapping(record.get("attachment"))
        if attachment.get("type") != "queued_command":
            return IGNORED[heads.ATTACHMENT]
        if self._replies.repeated(record.get("uuid"), at):
            return REPEATED
        self._note(record)
        found = input_of(record)
        # The queue does not say who wrote an entry, so there its words alone decided.
        words = found if isinstance(found, Typed) else read_input(attachment.get("prompt"), {})
        twin = self._queued.confirm(words) if isinstance(words, Typed) else None
        if isinstance(words, Typed) and not twin:
            self.queue.attached(words)
        if isinstance(found, Machine):
            if twin:
                self._queued.retract(twin)
            return self._machine(found, record, at)
        if twin is None:
            self._begin(found, record, at)
            return USED
        twin.prompt, twin.images, twin.pastes = found.text, found.images, found.pastes
        if twin is not self.outline.turns[-1]:
            self.outline.rewrites += 1
        return USED

    def _queue_operation(self, record: Record, at: int) -> str:
        taken = self.queue.take(record, at)
        if taken is None or taken.typed is None:
            return _BOOKKEEPING
        typed = taken.typed
        key = f"queued-{taken.time or at}-{crc32(typed.text.encode()):x}"
        if self._replies.repeated(key, at):
            return REPEATED
        self._replies.prompted(typed.expects_reply)
        self._queued.add(Turn(typed.text, typed.kind, key, taken.time, at, pastes=typed.pastes), typed)
        return USED

    def _system(self, record: Record, at: int) -> str:
        if self._replies.repeated(record.get("uuid"), at):
            return REPEATED
        match record.get("subtype"):
            case "turn_duration":
                if self._replies.unfinished:
                    self._replies.last = "end"
            case "compact_boundary":
                self.outline.compactions.append(Compaction(len(self.outline.turns), key=string(record.get("uuid"))))
            case "local_command":
                self._note(record)
                found = input_of(record)
                if isinstance(found, Machine):
                    return self._machine(found, record, at)
                self._begin(found, record, at)
            case _:
                return ignored("system notice")
        return USED

    def _last_prompt(self, record: Record, _at: int) -> str:
        self.rewinds.take_mark(record)
        return _BOOKKEEPING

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


_HANDLERS: dict[str, Callable[[ClaudeParser, Record, int], str]] = {
    "assistant": ClaudeParser._assistant,
    "user": ClaudeParser._user,
    "attachment": ClaudeParser._attachment,
    "queue-operation": ClaudeParser._queue_operation,
    "system": ClaudeParser._system,
    "progress": lambda *_: IGNORED[heads.PROGRESS],
    "last-prompt": ClaudeParser._last_prompt,
    "custom-title": ClaudeParser._title,
    "ai-title": ClaudeParser._title,
    "summary": ClaudeParser._title,
    "pr-link": ClaudeParser._pull_request,
}
