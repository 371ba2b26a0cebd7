"""What Claude Code's tools were asked, and what came of it."""

import re

from ...model.records import Record, mapping, mappings, string, strings
from ...model.session import Call, Edit, Outcome, Question
from ..formats.calls import path_in, plain_call
from ..formats.patches import edit_from_hunks
from .dialogs import answers_in, feedback_in, questions_asked, result_text

EDIT_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
AGENT_TOOLS = ("Task", "Agent")
PLAN_TOOLS = ("ExitPlanMode", "exit_plan_mode")
QUESTION_TOOL = "AskUserQuestion"

_SPILL = re.compile(r"<persisted-output>\n[^\n]*[\\/]tool-results[\\/]([\w.-]+)\n")
_INTERRUPTION = ("[Request interrupted by user", "[Tool call interrupted")
_REFUSAL = re.compile(
    r"The user doesn't want to (proceed|take this action)|User rejected|Permission (to use|for this) .*denied"
    r"|Claude requested permissions? to .* but you haven't granted"
    r"|This command requires approval|This Bash command contains multiple operations.* requires? approval"
)


def new_call(block: Record, at: int) -> Call:
    name, arguments = string(block.get("name")) or "Tool", mapping(block.get("input"))
    call = plain_call(name, arguments, at)
    if name in PLAN_TOOLS:
        call.plan = string(arguments.get("plan")) or None
    elif name == QUESTION_TOOL:
        call.questions = [Question(text, None) for text in questions_asked(arguments)]
        call.target = call.questions[0].text if call.questions else ""
    return call


def finish(call: Call, block: Record, record: Record) -> None:
    """Complete a call from its `tool_result` block and the record that holds it."""
    arguments, details = mapping(call.input), mapping(record.get("toolUseResult"))
    call.output = result_text(block)
    call.outcome = _outcome(call.output, block, record)
    call.feedback = feedback_in(block, record)
    if spill := _SPILL.match(call.output):
        call.spill = spill[1]
    if call.name == QUESTION_TOOL:
        call.questions = answers_in(block, record, questions_asked(arguments))
    if call.outcome != "ok":
        return
    if call.name in EDIT_TOOLS and (path := path_in(arguments)):
        call.edits = [_edit(call.name, path, arguments, details)]
    elif call.name in PLAN_TOOLS:
        call.plan = string(details.get("plan")) or call.plan


def _outcome(output: str, block: Record, record: Record) -> Outcome:
    if record.get("toolCallEnded") == "stopped_during_run" or mapping(record.get("toolUseResult")).get("interrupted"):
        return "interrupted"
    if not block.get("is_error"):
        return "ok"
    denial = record.get("toolDenialKind")
    if denial == "interrupted" or record.get("toolCallEnded") == "end_unknown" or output.startswith(_INTERRUPTION):
        return "interrupted"
    if denial or record.get("userFeedback") or _REFUSAL.match(output[:1000]):
        return "refused"
    return "failed"


def _edit(tool: str, path: str, arguments: Record, details: Record) -> Edit:
    original = details.get("originalFile", details.get("originalFileContents", details.get("original_file")))
    before = original if type(original) is str else "" if details.get("type") == "create" else None
    after: str | None
    if tool == "Write":
        after = string(arguments.get("content"))
        asked = [("", after)]
    elif tool == "NotebookEdit":
        after = string(details.get("updated_file")) or None
        asked = [("", string(arguments.get("new_source")))]
    else:
        # The result's strings are the ones applied: the user may have changed the edit before accepting it.
        parts = mappings(arguments.get("edits")) or [{**arguments, **_applied(details)}]
        asked = [(string(part.get("old_string")), string(part.get("new_string"))) for part in parts]
        after = before
        for part, (old, new) in zip(parts, asked, strict=True):
            fits = after is not None and (old in after if old else not after)
            after = (
                after.replace(old, new, -1 if part.get("replace_all") else 1) if after is not None and fits else None
            )

    patch = edit_from_hunks(path, [strings(hunk.get("lines")) for hunk in mappings(details.get("structuredPatch"))])
    whole = (before, after) if before is not None and after is not None else None
    return patch._replace(whole=whole) if patch.hunks else Edit(path, tuple(asked), whole)


def _applied(details: Record) -> Record:
    names = {"oldString": "old_string", "newString": "new_string"}
    return {name: details[key] for key, name in names.items() if type(details.get(key)) is str}
