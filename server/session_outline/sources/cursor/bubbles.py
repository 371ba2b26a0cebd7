"""A conversation's bubbles to turns and work."""

from collections.abc import Callable
from typing import NamedTuple

from ...model.jobs import Job
from ...model.records import Record, count, mapping, mappings, moment, pretty, string
from ...model.session import USED, Compaction, Outline, Turn, ignored, problem
from ...model.usage import Response
from ...model.work import Call, Outcome, Todo, Work
from ..formats.calls import asked_edits, asked_paths, path_in, plain_call, unwrapped
from ..formats.messages import add_nudge, notice_text
from ..formats.questions import DIALOG_TOOLS, TODO_TOOLS, add_dialog, asides_of
from ..formats.todos import TodoList
from .edits import as_applied

_PROMPT, REPLY, _COMPACTION = 1, 2, 22
_OUTCOMES: dict[str, Outcome] = {"completed": "ok", "error": "failed", "cancelled": "interrupted"}
_BUBBLES_IN_A_SLICE = 500


class Bubble(NamedTuple):
    """What the outline keeps of a bubble."""

    id: str
    checksum: int
    verdict: str
    is_prompt: bool = False
    text: str = ""
    thinking: str = ""
    time: float | None = None
    touched: tuple[str, ...] = ()
    delegates: bool = False
    compacts: bool = False
    images: int = 0
    response: Response | None = None
    is_work: bool = False
    notice: str = ""
    """What Cursor wrote in the user's name."""
    asides: tuple[str, ...] = ()
    todo_update: Record | None = None
    loses_prompt: bool = False


def read_bubble(id: str, record: Record | None, checksum: int, listed_type: object = None) -> Bubble:
    """`listed_type` is what the conversation's list of bubbles says that it is."""
    if record is None:
        return Bubble(id, checksum, problem("missing or malformed bubble"), loses_prompt=listed_type == _PROMPT)
    if record.get("type") not in (_PROMPT, REPLY):
        return Bubble(id, checksum, problem("unknown bubble type"), loses_prompt=listed_type == _PROMPT)
    text = string(record.get("text"))
    if record.get("isSimulatedMsg"):
        return Bubble(id, checksum, ignored("written by Cursor"), notice=notice_text(text))
    tokens = mapping(record.get("tokenCount"))
    read, written = count(tokens.get("inputTokens")), count(tokens.get("outputTokens"))
    time = moment(record.get("createdAt")) or moment(mapping(record.get("timingInfo")).get("clientRpcSendTime"))
    thinking, tool = _thinking(record), _tool(record)
    name = string(tool.get("name"))
    has_dialog = name in DIALOG_TOOLS or tool.get("userDecision") == "rejected"
    return Bubble(
        id,
        checksum,
        USED,
        is_prompt=record["type"] == _PROMPT,
        text=text,
        thinking=thinking,
        time=time,
        touched=tuple(asked_paths(name, _arguments(tool))) if tool else (),
        delegates=name.startswith("task"),
        compacts=record.get("capabilityType") == _COMPACTION,
        images=len(mappings(record.get("images"))),
        # Zero means unknown. Cursor counts too few of a turn's requests for a price, so no model is named.
        response=Response(id, time or 0.0, "", "", read, written) if read or written else None,
        is_work=bool(text or thinking or tool),
        asides=asides_of(_call(tool, 0, lambda _: None)) if has_dialog else (),
        todo_update=_todo_update(tool) if name in TODO_TOOLS else None,
    )


def _thinking(record: Record) -> str:
    blocks = [string(block.get("text")) for block in mappings(record.get("allThinkingBlocks"))]
    return string(mapping(record.get("thinking")).get("text")) or "\n\n".join(blocks)


def _todo_update(tool: Record) -> Record:
    whole_list = mapping(unwrapped(tool.get("result"))).get("finalTodos")
    return {"todos": whole_list} if whole_list else mapping(_arguments(tool))


def outline_of(bubbles: list[Bubble]) -> Job[tuple[Outline, dict[int, list[Todo]]]]:
    """The outline, and by the position of each call that changed the to-do list, that list.

    A position is twice a bubble's place in the list, so that its call can come after its text.
    """
    outline, todo_list, todos = Outline(), TodoList(), {}
    notice: tuple[str, int] | None = None
    for index, bubble in enumerate(bubbles):
        at = 2 * index
        outline.ledger[bubble.verdict] += 1
        outline.prompt_lost |= bubble.loses_prompt
        if bubble.compacts:
            outline.compactions.append(Compaction(len(outline.turns), bubble.text))
        elif bubble.is_prompt and (bubble.text or bubble.images):
            outline.add(Turn(bubble.text, "prompt", bubble.id, bubble.time, at, images=bubble.images))
            notice = None
        elif bubble.notice:
            notice = bubble.notice, at
        elif bubble.is_work:
            _add_work(outline, bubble, notice, at)
            notice = None
        if bubble.todo_update:
            todos[at + 1] = todo_list.update(bubble.todo_update)
        if outline.turns:
            outline.turns[-1].end = at + 2
            outline.turns[-1].revision ^= bubble.checksum
        if (index + 1) % _BUBBLES_IN_A_SLICE == 0:
            yield
    return outline, todos


def _add_work(outline: Outline, bubble: Bubble, notice: tuple[str, int] | None, at: int) -> None:
    if outline.lacks_prompt:
        outline.add_unprompted(bubble.id, bubble.time, at)
    if notice:
        add_nudge(outline, *notice)
    outline.say("thinking", bubble.thinking, at)
    outline.say("text", bubble.text, at)
    outline.touch(bubble.touched)
    outline.turns[-1].delegates |= bubble.delegates
    outline.turns[-1].asides += bubble.asides


def add_to_work(work: Work, index: int, bubble: Bubble, record: Record, content: Callable[[str], str | None]) -> None:
    """`index` is the bubble's place in its turn. `content` gives the text of a file that a result names by its key."""
    if index:
        work.note_time(bubble.time)
    work.note_model(string(mapping(record.get("modelInfo")).get("modelName")))
    if tool := _tool(record):
        work.calls.append(_call(tool, work.turn.start + 2 * index + 1, content))


def _tool(record: Record) -> Record:
    tool = mapping(record.get("toolFormerData"))
    return tool if string(tool.get("name")) else {}


def _arguments(tool: Record) -> object:
    """`rawArgs` are what the model wrote. `params` has Cursor's own additions, among them keys to its index."""
    raw, params = unwrapped(tool.get("rawArgs")), mapping(unwrapped(tool.get("params")))
    if mapping(raw) and not path_in(mapping(raw)) and (path := path_in(params)):
        return {**mapping(raw), "path": path}
    return raw or {key: value for key, value in params.items() if key != "repositoryInfo"}


def _call(tool: Record, at: int, content: Callable[[str], str | None]) -> Call:
    call, result = plain_call(string(tool.get("name")), _arguments(tool), at), unwrapped(tool.get("result"))
    fields = mapping(result)
    call.output = string(fields.get("output")) or string(fields.get("contents")) or pretty(result or "")
    call.output = _error(tool) or call.output
    call.outcome = _OUTCOMES.get(string(tool.get("status")), "pending")
    if tool.get("userDecision") == "rejected" or fields.get("rejected") is True:
        call.outcome = "refused"
        call.feedback = string(fields.get("rejectionReason")) or string(fields.get("reason")) or None
    elif call.outcome == "ok" and (
        fields.get("exitCode") or mapping(tool.get("additionalData")).get("status") == "error"
    ):
        call.outcome = "failed"
    if call.outcome == "ok":
        call.edits = asked_edits(call.name, call.input)
        if len(call.edits) == 1:
            call.edits = [as_applied(call.edits[0], fields, content)]
    add_dialog(call, fields)
    return call


def _error(tool: Record) -> str:
    error = unwrapped(tool.get("error"))
    return string(mapping(error).get("clientVisibleErrorMessage")) or pretty(error or "")
