"""What the agent said and called, and which turn it belongs to."""

from typing import Literal, NamedTuple
from zlib import crc32

from ...model.records import Record, mapping, mappings, moment, string, type_name
from ...model.session import USED, Outline, Segment, SegmentKind, Turn, ignored, problem
from ..formats.calls import path_in
from .dialogs import answers_in, feedback_in, questions_asked
from .edits import EDIT_TOOLS
from .heads import QUESTION_TOOL
from .tools import DELEGATING_TOOLS, PLAN_TOOLS

NO_RESPONSE = "No response requested."
CONTEXT = ignored("injected context")
REPEATED = ignored("written again")
_SILENT_BLOCKS = ("redacted_thinking", "server_tool_use", "web_search_tool_result")


Said = Literal["text", "thinking", "error"]
Step = Literal["prompt", "thinking", "call", "result", "text", "error", "end"]


class _Dialog(NamedTuple):
    """A question or a plan that waits for the user."""

    turn: Turn
    tool: str
    questions: list[str]


class Replies:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self.first_at: dict[str, int] = {}
        """Where each message's uuid, and each edit's id, first stood. History can be written again."""
        self.last: Step = "end"
        """What the last turn so far ends in."""
        self.cause: Segment | None = None
        """A hidden message that came after the answer. It is shown if it draws another."""
        self.after_damage = False
        """A record of unknown kind was lost after the answer."""
        self._dialogs: dict[str, _Dialog] = {}
        self._response: object = None
        """The response whose text may still be continued."""

    @property
    def needs_records(self) -> bool:
        """Whether the next lines must be parsed whole."""
        return self._outline.lacks_prompt or self.after_damage or self.cause is not None or len(self._dialogs) > 0

    @property
    def answered(self) -> bool:
        segments = self._outline.turns[-1].segments if self._outline.turns else []
        return bool(segments) and segments[-1].kind == "text" and self.last == "text"

    @property
    def unfinished(self) -> bool:
        return self.last in ("prompt", "thinking", "call", "result")

    def repeated(self, key: object, at: int) -> bool:
        return type(key) is str and key != "" and self.first_at.setdefault(key, at) != at

    def prompted(self, expects_reply: bool) -> None:
        self.last = "prompt" if expects_reply else "end"
        self.cause, self.after_damage = None, False

    def close_dialogs(self) -> None:
        self._dialogs.clear()

    def take(self, record: Record, at: int) -> str:
        """An `assistant` record."""
        message = mapping(record.get("message"))
        content = message.get("content")
        blocks = [{"type": "text", "text": content}] if type(content) is str else content
        if type(blocks) is not list:
            return problem("malformed assistant record")
        if message.get("model") == "<synthetic>" and blocks and mapping(blocks[0]).get("text") == NO_RESPONSE:
            # On resuming, the program adds this to a conversation that ends without a reply.
            if not self.repeated(record.get("uuid"), at) and self.unfinished:
                self.cut_off(at)
            return CONTEXT
        if self.needs_records and string(record.get("uuid")) not in self.first_at:
            self._find_turn(record, at)
        verdicts = [self._block(mapping(block), record, at) for block in blocks]
        return next((verdict for verdict in reversed(verdicts) if verdict is not USED), USED)

    def _find_turn(self, record: Record, at: int) -> None:
        response = mapping(record.get("message")).get("id")
        is_new = not response or response != self._response
        if self.after_damage and is_new and not self.cause and string(record.get("parentUuid")) not in self.first_at:
            self._outline.prompt_lost = True
        cause = self.cause
        self.own_turn(record, at)
        if cause and is_new:
            self.nudge(cause.text, cause.at)
        self.cause, self.after_damage = None, False

    def own_turn(self, record: Record, at: int) -> Turn:
        """The turn that a record of work belongs to."""
        if self._outline.lacks_prompt:
            time = moment(record.get("timestamp"))
            key = string(record.get("uuid")) or f"{at}-{time}-{crc32(string(record.get('sessionId')).encode()):x}"
            self._outline.add_unprompted(key, time, at)
        return self._outline.turns[-1]

    def _block(self, block: Record, record: Record, at: int) -> str:
        kind = block.get("type")
        if kind == "text" or kind == "thinking":
            text = block.get(kind)
            if type(text) is not str:
                return problem(f"malformed {kind} block")
            name: Said = "error" if record.get("isApiErrorMessage") else kind
            return self.say(name, text, string(record.get("uuid")), record["message"].get("id"), at)
        if kind == "tool_use":
            self._call(block, at)
        elif kind not in _SILENT_BLOCKS:
            return problem(f"unknown block type {type_name(kind)}")
        return USED

    def say(self, kind: Said, text: str, uuid: str, response: object, at: int) -> str:
        if not text or text.isspace():
            return USED
        turns = self._outline.turns
        if not turns or (uuid and self.first_at.setdefault(uuid, at) != at):
            return REPEATED
        segments = turns[-1].segments
        if response == self._response and response and self.last == kind and segments and segments[-1].kind == kind:
            segments[-1].text += "\n\n" + text
        else:
            segments.append(Segment(kind, text, at))
        self._response, self.last = response, kind
        return USED

    def edit(self, call_id: object, path: str, at: int) -> None:
        if not self.repeated(call_id, at):
            self._outline.touch((path,))

    def _call(self, block: Record, at: int) -> None:
        self.last = "call"
        name, call_id, arguments = string(block.get("name")), string(block.get("id")), mapping(block.get("input"))
        if name in EDIT_TOOLS:
            self.edit(call_id, path_in(arguments), at)
        elif name in DELEGATING_TOOLS and self._outline.turns and not self.repeated(call_id, at):
            self._outline.turns[-1].delegates = True
        elif name in (*PLAN_TOOLS, QUESTION_TOOL) and self._outline.turns and not self.repeated(call_id, at):
            dialog = self._dialogs[call_id] = _Dialog(self._outline.turns[-1], name, questions_asked(arguments))
            self._add_asides(dialog.turn, [string(arguments.get("plan")), *dialog.questions])

    def take_results(self, record: Record, at: int) -> None:
        """Of results, the outline keeps only what passed through a dialog."""
        if self.last == "call":
            self.last = "result"
        details = mapping(record.get("toolUseResult"))
        for block in mappings(mapping(record.get("message")).get("content")):
            dialog = self._dialogs.pop(string(block.get("tool_use_id")), None)
            words = [feedback_in(block, record)]
            if dialog and dialog.tool in PLAN_TOOLS:
                words.append(string(details.get("plan")))
            elif dialog or ("answers" in details and "questions" in details):
                for question in answers_in(block, record, dialog.questions if dialog else []):
                    words += (question.text, question.answer)
            if any(words) and not self.repeated(record.get("uuid"), at):
                self._add_asides(dialog.turn if dialog else self.own_turn(record, at), words)

    def _add_asides(self, turn: Turn, words: list[str | None]) -> None:
        turn.asides = tuple(dict.fromkeys([*turn.asides, *filter(None, words)]))
        if turn is not self._outline.turns[-1]:
            self._outline.rewrites += 1

    def nudge(self, text: str, at: int) -> None:
        """A message that makes the agent go on. What it had said last stays an answer."""
        if self.answered:
            self._outline.turns[-1].segments[-1].closing = True
        self._outline.say("nudge", text, at)
        self.cause, self.after_damage = None, False

    def stop(self, kind: SegmentKind, text: str, at: int) -> None:
        """End the last turn with something other than an answer."""
        self._outline.say(kind, text, at)
        self.prompted(expects_reply=False)

    def cut_off(self, at: int) -> None:
        if not self._outline.lacks_prompt:
            self.stop("interrupted", "Interrupted: the session ended during this turn", at)
