"""Rollout records to turns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

from ...model.records import Record, count, mapping, moment, string, type_name
from ...model.session import USED, Compaction, Turn, TurnKind, ignored, problem
from ...system.tail import END
from ..formats.jsonl import Parser
from ..formats.patches import BEGIN_PATCH, edits_in
from .events import arguments_of, image_count, kind_and_body, shell_line, text_of, typed_text
from .rollouts import Header, cwd_in, is_bare_header, is_header, read_header

STEP_EVENTS = ("CommandExecution", "FileChange", "McpToolCall", "Extension", "WebSearch", "Plan")
CALLS = ("model:function_call", "model:custom_tool_call", "model:local_shell_call")
_BOOKKEEPING, _TWIN = ignored("bookkeeping"), ignored("the model's copy of a message")
_PASSIVE = {
    **dict.fromkeys(["turn_context", "token_usage_record", "token_count", *STEP_EVENTS], USED),
    **dict.fromkeys(["model:function_call_output", "model:custom_tool_call_output", "model:tool_search_output"], USED),
    **dict.fromkeys(["model:web_search_call", "model:tool_search_call", "model:image_generation_call"], USED),
    **dict.fromkeys(["model:reasoning", "model:compaction"], _TWIN),
    **dict.fromkeys(
        """world_state inter_agent_communication_metadata thread_settings_applied model:additional_tools model:state
        model:ghost_snapshot context_compacted ContextCompaction exited_review_mode ExitedReviewMode web_search_end
        CollabAgentToolCall collab_waiting_end collab_close_end collab_agent_interaction_end mcp_tool_call_end
        image_generation_end view_image_tool_call thread_goal_updated guardian_assessment undo_completed
        dynamic_tool_call_request dynamic_tool_call_response""".split(),  # noqa: SIM905
        _BOOKKEEPING,
    ),
}
"""Kinds that add nothing to the outline, with their entries for the ledger."""

# The start of a line as Codex writes it, as far as its kind. A line that does not match is parsed whole.
HEAD = re.compile(
    rb'\{"timestamp":"[^"]*+",(?:"ordinal":\d++,)?"type":"(?:(response_item)","payload":\{"type":"(\w++)"'
    rb'(?:,(?:"id":"[^"]*+",)?"role":"(assistant|developer)")?'
    rb'|event_msg","payload":\{"type":"(?:item_completed","thread_id":"[^"]*+","turn_id":"([^"\\]*+)","item":\{"type":")?'
    rb'(\w++)"|(\w++)")'
)


@dataclass(slots=True)
class Origin:
    """Where a turn came from."""

    task: str
    ordinal: int
    prompt_at: int
    steered: bool
    end: int = END
    """Lines from here on are of turns that are not listed."""


class CodexParser(Parser):
    def __init__(self, child: bool = False) -> None:
        super().__init__()
        self.header: Header | None = None
        self.bare = False
        self.origins: list[Origin] = []
        self.late: dict[str, list[int]] = {}
        """By task, where its steps' events stand if that is outside the turn that began the task."""
        self.tracks_tasks = False
        self._child = child
        self._task = ""
        self._opening: int | None = None
        self._reviewing = False

    def skim(self, lines: list[bytes], at: int) -> None:
        ledger = self.outline.ledger
        for line in lines:
            head = None if self.bare or (self.header and self.header.own_from) else HEAD.match(line)
            if head and line[-2] in b"}\r" and (verdict := self._skip(head, line, at)):
                ledger[verdict] += 1
            else:
                self.parse_line(line, at)
            at += len(line)

    def _skip(self, head: re.Match[bytes], line: bytes, at: int) -> str | None:
        is_item, item, role, task, event, other = head.groups()
        if role and item == b"message":
            return _TWIN
        kind = "model:" + item.decode() if is_item else (event or other).decode()
        if kind in CALLS:
            return None if BEGIN_PATCH.encode() in line else USED
        if kind in STEP_EVENTS:
            if task is None or kind == "FileChange":
                return None
            self._step(task.decode("utf-8", "replace"), at)
        return _PASSIVE.get(kind)

    def take(self, record: Record, at: int) -> str:
        if is_header(record):
            return self._take_header(record)
        if self.header and count(record.get("ordinal")) < self.header.own_from:
            return ignored("the parent's history")
        kind, body = kind_and_body(record, self.bare)
        outline = self.outline
        match kind:
            case "UserMessage":
                if self._reviewing:
                    self._reviewing = False
                    return ignored("a copy of the reviewer's task")
                self._begin(typed_text(body), "prompt", record, at, image_count(body))
            case "AgentMessage" | "Reasoning":
                outline.say("text" if kind == "AgentMessage" else "thinking", text_of(body), at)
            case "model:message":
                return self._message(record, body, at)
            case "model:agent_message":
                if self._child and not outline.turns:
                    self._begin(text_of(body).partition("Payload:\n")[2], "prompt", record, at)
                else:
                    return _BOOKKEEPING
            case "task_started":
                self._task, self._opening, self.tracks_tasks = string(body.get("turn_id")), at, True
            case "task_complete" | "turn_aborted" | "error":
                self._end(kind, body, at)
            case "thread_rolled_back":
                self._roll_back(count(body.get("num_turns")))
            case "EnteredReviewMode":
                typed = string(mapping(body.get("target")).get("instructions"))
                hint = f"/review {string(body.get('user_facing_hint'))}".strip()
                self._begin(typed or hint, "prompt" if typed else "command", record, at)
                self._reviewing = outline.turns[-1].delegates = True
            case "SubAgentActivity":
                for turn in outline.turns[-1:]:
                    turn.delegates = True
            case "compacted":
                outline.compactions.append(Compaction(len(outline.turns), string(body.get("message"))))
            case "thread_name_updated":
                outline.title = string(body.get("thread_name")) or outline.title
            case _ if kind in CALLS:
                outline.touch(edit.path for edit in edits_in(arguments_of(body)))
            case _:
                if kind in STEP_EVENTS:
                    self._step(string(body.get("turn_id")), at)
                    for path, change in mapping(body.get("changes")).items():
                        outline.touch([string(mapping(change).get("move_path")) or path])
                return _PASSIVE.get(kind) or problem(f"unknown record type {type_name(kind)}")
        return USED

    def _take_header(self, record: Record) -> str:
        header, outline = read_header(record), self.outline
        if self.header and not header.base:
            return ignored("a header copied from the parent")
        if self.header and header.base:
            # A backtrack goes on in a new file, which says how much of the history it keeps.
            cut = header.base[1]
            abandoned = [
                n for n, item in enumerate(self.origins) if item.ordinal >= cut and not outline.turns[n].rewound
            ]
            if abandoned:
                outline.rewind(abandoned[0])
        self.header, self.bare = header, is_bare_header(record)
        outline.id, outline.cwd = header.id or None, header.cwd or outline.cwd
        outline.forked_from = header.forked_from or outline.forked_from
        outline.note_branch(header.branch)
        shells = [n for n, turn in enumerate(outline.turns) if turn.kind == "shell"]
        self._drop([n for n in shells if self._is_inherited(self.origins[n].task)])
        return USED

    def _roll_back(self, number: int) -> None:
        outline = self.outline
        live = [n for n, turn in enumerate(outline.turns) if not turn.rewound and turn.kind != "shell"]
        if not live or not number:
            return
        outline.rewind(first := live[-min(number, len(live))])
        if self._is_inherited(self.origins[-1].task):
            self._drop(range(first, len(outline.turns)))

    def _is_inherited(self, task: str) -> bool:
        """A fork inherits its parent's live prompts, and not its `!` lines or what it abandoned. Ids sort by time."""
        return bool(self.header and self.header.forked_from) and "" < task < (self.outline.id or "")

    def _drop(self, indexes: Sequence[int]) -> None:
        for index in reversed(indexes):
            if index:
                self.origins[index - 1].end = min(self.origins[index - 1].end, self.outline.turns[index].start)
            self.outline.remove(index)
            del self.origins[index]

    def _message(self, record: Record, body: Record, at: int) -> str:
        if shell := shell_line(body):
            if self._is_inherited(self._task):
                return ignored("the parent's history")
            self._begin("!" + shell[0], "shell", record, at)
            self.outline.say("output", shell[1], at)
            return USED
        if body.get("role") == "user":
            self.outline.cwd = self.outline.cwd or cwd_in(text_of(body)) or None
            # The model's copy of a prompt comes first, and is the one that holds its images.
            if self.origins and self.origins[-1].task == self._task and image_count(body):
                self._opening = at
        return _TWIN

    def _begin(self, prompt: str, kind: TurnKind, record: Record, at: int, images: int = 0) -> None:
        turns, task = self.outline.turns, self._task
        steered = bool(task and self.origins and self.origins[-1].task == task)
        # A fork's copies keep their tasks' ids, where those are real ones.
        earlier = turns[-1].key if steered else task if len(task) >= 32 else f"{self.outline.id} {len(turns)}"
        key = f"{earlier[:50]}-{crc32((earlier + prompt).encode()):x}"
        start = at if self._opening is None else self._opening
        self.outline.add(Turn(prompt, kind, key, moment(record.get("timestamp")), start, images=images))
        self.origins.append(Origin(task, count(record.get("ordinal")), at, steered))
        self._opening = None

    def _end(self, kind: str, body: Record, at: int) -> None:
        self._reviewing, self._opening = False, None
        segments = self.outline.turns[-1].segments if self.outline.turns else []
        error = string(body.get("error")) or string(mapping(body.get("error")).get("message"))
        error = text_of(body) if kind == "error" else error
        if kind == "turn_aborted":
            self.outline.say("interrupted", "Interrupted", at)
        elif error and not (segments and segments[-1].text == error):
            self.outline.say("error", error, at)
        elif segments and segments[-1].kind == "text":
            segments[-1].closing = True

    def _step(self, task: str, at: int) -> None:
        if task and self.origins and (task != self.origins[-1].task or self.origins[-1].steered):
            self.late.setdefault(task, []).append(at)
