"""A conversation's bubbles to turns and work."""

from collections.abc import Callable
from typing import NamedTuple

from ...model.records import Record, count, mapping, mappings, moment, pretty, string
from ...model.session import (
    USED,
    Call,
    Compaction,
    Outcome,
    Outline,
    Turn,
    Usage,
    Work,
    ignored,
    problem,
)
from ..formats.calls import asked_edits, path_in, plain_call, unwrapped
from .edits import as_applied

_PROMPT, REPLY, _COMPACTION = 1, 2, 22
_OUTCOMES: dict[str, Outcome] = {"completed": "ok", "error": "failed", "cancelled": "interrupted"}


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
    usage: Usage | None = None


def read_bubble(id: str, record: Record | None, checksum: int) -> Bubble:
    if record is None:
        return Bubble(id, checksum, problem("missing or malformed bubble"))
    if record.get("type") not in (_PROMPT, REPLY):
        return Bubble(id, checksum, problem("unknown bubble type"))
    if record.get("isSimulatedMsg"):
        return Bubble(id, checksum, ignored("written by Cursor"))
    tools, tokens = _tools(record), mapping(record.get("tokenCount"))
    usage = Usage(count(tokens.get("inputTokens")), count(tokens.get("outputTokens")))
    return Bubble(
        id,
        checksum,
        USED,
        is_prompt=record["type"] == _PROMPT,
        text=string(record.get("text")),
        thinking=string(mapping(record.get("thinking")).get("text"))
        or "\n\n".join(string(block.get("text")) for block in mappings(record.get("allThinkingBlocks"))),
        time=moment(record.get("createdAt")) or moment(mapping(record.get("timingInfo")).get("clientRpcSendTime")),
        touched=tuple(edit.path for tool in tools for edit in asked_edits(string(tool.get("name")), _arguments(tool))),
        delegates=any(string(tool.get("name")).startswith("task") for tool in tools),
        compacts=record.get("capabilityType") == _COMPACTION,
        images=len(mappings(record.get("images"))),
        usage=usage if any(usage) else None,  # Zero means unknown.
    )


def outline_of(bubbles: list[Bubble]) -> Outline:
    """A position is twice a bubble's place in the list, so that its call can come after its text."""
    outline = Outline()
    for index, bubble in enumerate(bubbles):
        at = 2 * index
        outline.ledger[bubble.verdict] += 1
        if bubble.compacts:
            outline.compactions.append(Compaction(len(outline.turns), bubble.text))
        elif bubble.is_prompt and (bubble.text or bubble.images):
            outline.add(Turn(bubble.text, "prompt", bubble.id, bubble.time, at, images=bubble.images))
        else:
            outline.say("thinking", bubble.thinking, at)
            outline.say("text", bubble.text, at)
            outline.touch(bubble.touched)
        for turn in outline.turns[-1:]:
            turn.end, turn.revision = at + 2, turn.revision ^ bubble.checksum
            turn.delegates |= bubble.delegates
    return outline


def add_to_work(work: Work, index: int, bubble: Bubble, record: Record, content: Callable[[str], str | None]) -> None:
    """`index` is the bubble's place in its turn. `content` gives the text of a file that a result names by its key."""
    if index:
        work.note_time(bubble.time)
    work.note_model(string(mapping(record.get("modelInfo")).get("modelName")))
    work.calls += [_call(tool, work.turn.start + 2 * index + 1, content) for tool in _tools(record)]


def _tools(record: Record) -> list[Record]:
    tool = mapping(record.get("toolFormerData"))
    return [tool] if string(tool.get("name")) else []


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
    call.outcome = _OUTCOMES.get(string(tool.get("status")), "pending")
    if tool.get("userDecision") == "rejected" or fields.get("rejected") is True:
        call.outcome = "refused"
    elif call.outcome == "ok" and (
        fields.get("exitCode") or mapping(tool.get("additionalData")).get("status") == "error"
    ):
        call.outcome = "failed"
    if call.outcome == "ok":
        call.edits = asked_edits(call.name, call.input)
        if len(call.edits) == 1:
            call.edits = [as_applied(call.edits[0], fields, content)]
    return call
