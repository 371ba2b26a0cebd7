"""Rollout records to turns."""

from ...model.records import Record, count, mapping, mappings, moment, string, type_name
from ...model.session import USED, Compaction, Segment, Turn, TurnKind, ignored, problem
from ..formats.jsonl import Parser
from ..formats.messages import close_answer
from .call_notes import CallNotes
from .events import image_count, kind_and_body, output_of, sent_text, shell_line, text_of
from .kinds import (
    AGENT_MESSAGES,
    CALLS,
    HEAD,
    HOSTED_CALLS,
    OUTPUTS,
    PASSIVE,
    PROMPT_EVENTS,
    STEP_EVENTS,
    TWIN,
    UNDECIDED_EVENTS,
)
from .markup import as_markdown
from .prompts import Injected, is_injected, notice_in, read_prompt, without_ide_context
from .rollouts import Header, cwd_in, is_bare_header, is_header, read_header
from .turns import Origin, Turns, is_real_id

_HEADER_TYPES = ("session_meta", None)


class CodexParser(Parser):
    def __init__(self, child: bool = False) -> None:
        super().__init__()
        self.header: Header | None = None
        self.bare = False
        self.has_plain_lines = True
        """Lines have heads, and none is left out for its ordinal."""
        self.has_copied_history = False
        self.turns = Turns(self.outline)
        self.calls = CallNotes(self.outline, self.turns)
        self.tracks_tasks = False
        self.first_task_ended_at: int | None = None
        self.settled = False
        """The last turn is at work, so a step begins nothing new."""
        self._recovering = False
        """A message that is recovered from a damaged line must not move the keys of those after it."""
        self._child = child
        self._task = ""
        self._running = False
        self._opening: int | None = None
        """Where the lines of the next turn begin, if that is before its prompt."""
        self._awaits_prompt = False
        self._may_have_lost_prompt = False
        self._notice: tuple[str, int] | None = None
        """What may have drawn the work that comes next, and where it stands."""
        self._plan: Segment | None = None
        self._reviewing = False

    def _recover(self, line: bytes, at: int) -> str:
        self._recovering = True
        entry = super()._recover(line, at)
        self._recovering = False
        return entry

    def take(self, record: Record, at: int) -> str:
        if record.get("type") in _HEADER_TYPES and is_header(record):
            return self._take_header(record)
        if self.header and self.header.own_from and count(record.get("ordinal")) < self.header.own_from:
            return ignored("the parent's history")
        kind, body = kind_and_body(record, self.bare)
        outline = self.outline
        match kind:
            case "model:message":
                return self._take_message(record, body, at)
            case "UserMessage":
                if self._reviewing:
                    self._reviewing = False
                    return ignored("a copy of the reviewer's task")
                self._take_prompt(record, body, at)
            case "AgentMessage" | "Plan":
                self._take_answer(kind, record, body, at)
            case "Reasoning":
                self._settle(record, at)
                outline.say("thinking", text_of(body), at)
            case "task_started":
                self._start_task(string(body.get("turn_id")), at)
            case "task_complete" | "turn_aborted" | "error":
                self._end_task(kind, record, body, at)
            case "HookPrompt":
                close_answer(self.outline)
                self._note_notice("\n\n".join(string(part.get("text")) for part in mappings(body.get("fragments"))), at)
            case "thread_rolled_back":
                self._running = self.settled = False
                first = self.turns.roll_back(count(body.get("num_turns")))
                if first is not None and self._is_inherited(self.turns.origins[-1].task):
                    self.turns.drop_from(first)
            case "EnteredReviewMode":
                self._start_review(record, body, at)
            case "SubAgentActivity":
                if outline.turns:
                    outline.turns[-1].delegates = True
            case "compacted":
                outline.compactions.append(Compaction(len(outline.turns), string(body.get("message")), key=str(at)))
            case "thread_name_updated":
                outline.title = string(body.get("thread_name")) or outline.title
            case _ if kind in HOSTED_CALLS:
                self._settle(record, at)
            case _ if kind in CALLS:
                self._settle(record, at)
                self.calls.take_call(kind, body)
            case _ if kind in OUTPUTS:
                self._take_output(body, at)
            case _ if kind in STEP_EVENTS:
                self._take_step(kind, record, body, at)
            case _ if kind in AGENT_MESSAGES:
                self._take_agent_message(record, body, at)
            case _:
                return PASSIVE.get(kind) or problem(f"unknown record type {type_name(kind)}")
        return USED

    def opens_prompt(self, opening: bytes) -> bool:
        if self.bare:
            return b'"role":"user"' in opening[:200]
        head = HEAD.match(opening)
        return head is not None and head["event"] in PROMPT_EVENTS and not self._reviewing

    def take_unreadable(self, opening: bytes) -> None:
        super().take_unreadable(opening)
        head = HEAD.match(opening)
        if self._awaits_prompt and (head is None or head["event"] in UNDECIDED_EVENTS):
            self._may_have_lost_prompt = True
        if head and head["event"] == b"task_complete":
            self._running = False
        self.settled = False

    def _take_header(self, record: Record) -> str:
        header = read_header(record)
        if self.header and not header.base:
            self.has_copied_history = True
            return ignored("a header copied from the parent")
        if self.header and header.base:
            # A backtrack goes on in a new file, which says how much of the history it keeps.
            self.turns.abandon_from(header.base[1])
        self.begin_rollout(header, is_bare_header(record))
        return USED

    def begin_rollout(self, header: Header, bare: bool) -> None:
        outline = self.outline
        self.header, self.bare = header, bare
        self._running = self.settled = False
        self.has_plain_lines = not self.bare and not header.own_from
        outline.id, outline.cwd = header.id or None, header.cwd or outline.cwd
        outline.forked_from = header.forked_from or outline.forked_from
        outline.note_branch(header.branch)
        if header.forked_from:
            self.turns.drop_shell_lines_before(header.id)

    def _is_inherited(self, task: str) -> bool:
        """A fork inherits its parent's live prompts, and not its `!` lines or what it abandoned. Ids sort by time."""
        return bool(self.header and self.header.forked_from) and "" < task < (self.outline.id or "")

    def _take_message(self, record: Record, body: Record, at: int) -> str:
        """The model's side of a message."""
        if body.get("role") != "user":
            return TWIN
        text = text_of(body)
        if shell := shell_line(text):
            if self._is_inherited(self._task):
                return ignored("the parent's history")
            command, output = shell
            self._begin("!" + command, "shell", self._key("!" + command, at), record, at)
            self.outline.say("output", output, at)
            return USED
        if not is_injected(text):
            self.expect_prompt()
            # The model's copy of a prompt comes first, and is the one that holds its images.
            if self._opening is None and self.outline.turns and image_count(body):
                self._opening = at
        elif notice := notice_in(text):
            if text.startswith("<hook_prompt"):
                close_answer(self.outline)
            self._note_notice(notice, at)
        else:
            self.outline.cwd = self.outline.cwd or cwd_in(text) or None
        return TWIN

    def expect_prompt(self) -> None:
        self._awaits_prompt, self.settled = True, False

    def _take_prompt(self, record: Record, body: Record, at: int) -> None:
        message = without_ide_context(text_of(body))
        found, key = read_prompt(message), self._key(message, at)
        if isinstance(found, Injected):
            if not self.tracks_tasks:
                close_answer(self.outline)
            self._notice, self._may_have_lost_prompt = None, False
            self._settle(record, at)
            self.outline.say("nudge", found.text, at)
            self.turns.origins[-1].injected += 1
            self.turns.origins[-1].numbered += not self._recovering
        else:
            turn = self._begin(found.text, "prompt", key, record, at)
            turn.images, turn.asides = image_count(body), found.questions

    def _take_agent_message(self, record: Record, body: Record, at: int) -> None:
        text = sent_text(body)
        if self._child and (self._opening is not None or not self.outline.turns):
            self._begin(text, "prompt", self._key(text, at), record, at)
            self.turns.origins[-1].from_agent = True
        else:
            self._note_notice(text or "A message from another agent", at)

    def _start_review(self, record: Record, body: Record, at: int) -> None:
        typed = string(mapping(body.get("target")).get("instructions"))
        prompt = typed or f"/review {string(body.get('user_facing_hint'))}".strip()
        turn = self._begin(prompt, "prompt" if typed else "command", self._key(prompt, at), record, at)
        turn.delegates = self._reviewing = True
        self._running = False

    def _key(self, message: str, at: int) -> str:
        if self._recovering:
            return f"recovered-{self._name_of_work(at)}"
        return self.turns.keys.next(self.outline.id, self._task, message)

    def _name_of_work(self, at: int) -> str:
        return self._task if is_real_id(self._task) else f"{self.outline.id} {at}"

    def _begin(self, prompt: str, kind: TurnKind, key: str, record: Record, at: int) -> Turn:
        start = at if self._opening is None else self._opening
        turn = self.outline.add(Turn(prompt, kind, key, moment(record.get("timestamp")), start))
        origin = Origin(self._task, count(record.get("ordinal")), at, numbered=1)
        self.turns.note(origin)
        if self._recovering:
            origin.numbered, origin.steered = 0, False  # What ran before it ended in a crash.
        self._mark_settled()
        return turn

    def _settle(self, record: Record, at: int) -> None:
        """The agent is at work. If no prompt came first, decide which turn that belongs to."""
        if self.settled:
            return
        outline = self.outline
        outline.prompt_lost |= self._may_have_lost_prompt and not self._reviewing
        if outline.lacks_prompt:
            start = at if self._opening is None else self._opening
            outline.add_unprompted(self._name_of_work(at), moment(record.get("timestamp")), start)
            self.turns.note(Origin(self._task, count(record.get("ordinal")), at))
        else:
            self.turns.go_on(self._task)
        segments = outline.turns[-1].segments
        if self._notice and (self._opening is not None or (segments and segments[-1].closing)):
            outline.say("nudge", *self._notice)
        self._mark_settled()

    def _mark_settled(self) -> None:
        self._opening = self._notice = self._plan = None
        self._awaits_prompt = self._may_have_lost_prompt = False
        self.settled = True

    def _note_notice(self, text: str, at: int) -> None:
        """It is shown only if it draws more work. Otherwise it is context for the next prompt."""
        self._notice, self.settled = (text, at), False

    def _take_answer(self, kind: str, record: Record, body: Record, at: int) -> None:
        text = as_markdown(text_of(body))
        plan = self._plan if self._notice is None else None
        self._settle(record, at)
        self.outline.say("text", text, at)
        segments = self.outline.turns[-1].segments
        if body.get("phase") == "final_answer":
            self._running = False
        if not text.strip():
            return
        if kind == "Plan":
            self._plan, self.settled = segments[-1], False
        elif len(segments) > 1 and segments[-2] is plan:
            # The rest of the message that held a plan is stored after it. The plan stays the answer.
            del segments[-2]
            if plan.text.strip() not in text:
                self.outline.say("text", plan.text, at + 1)

    def _start_task(self, task: str, at: int) -> None:
        if self._running and self._opening is None and task != self._task and not self._reviewing:
            # The task before it never ended, so its process did.
            self.outline.say("interrupted", "Interrupted", at - 1)
        self._task, self._opening, self._plan = task, at, None
        self.tracks_tasks = self._running = self._awaits_prompt = True
        self.settled = False
        self.calls.asked = {}

    def _end_task(self, kind: str, record: Record, body: Record, at: int) -> None:
        outline = self.outline
        if outline.prompt_lost:
            self._settle(record, at)
        if kind == "error":
            error = text_of(body)
        else:
            error = string(body.get("error")) or string(mapping(body.get("error")).get("message"))
        segments = outline.turns[-1].segments if outline.turns else []
        if kind == "turn_aborted":
            outline.say("interrupted", "Interrupted", at)
        elif error and not (segments and segments[-1].text == error):
            outline.say("error", error, at)
        else:
            close_answer(self.outline)
        self.first_task_ended_at = self.first_task_ended_at or at
        self._opening = self._plan = None
        self._reviewing = self._running = self.settled = False
        self._awaits_prompt = kind != "error"

    def _take_output(self, body: Record, at: int) -> None:
        text, _ = output_of(body)
        is_from_user = self.calls.take_output(body, text)
        if not is_from_user and self._opening is not None and not body.get("call_id"):
            # An app starts a task with output that no call asked for.
            self._note_notice(notice_in(text) or text, at)

    def _take_step(self, kind: str, record: Record, body: Record, at: int) -> None:
        task = string(body.get("turn_id"))
        if kind == "FunctionCallOutput" and (notice := notice_in(output_of(body)[0])):
            self._note_notice(notice, at)
            return
        is_late = task not in ("", self._task) and task in self.turns.tasks
        if not is_late and body.get("source") != "user_shell":
            self._settle(record, at)
        self.calls.take_step(task, body, at)
