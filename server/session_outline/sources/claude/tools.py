"""What Claude Code's tools were asked, and what came of it."""

import re

from ...model.records import Record, mapping, mappings, pretty, string, strings
from ...model.session import Call, Edit, Outcome, Question
from ..formats.calls import path_in, plain_call
from ..formats.patches import edit_from_hunks

EDIT_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
AGENT_TOOLS = ("Task", "Agent")

_SPILL = re.compile(r"<persisted-output>\n[^\n]*[\\/]tool-results[\\/]([\w.-]+)\n")
_FEEDBACK = "To tell you how to proceed, the user said:\n"
_REFUSAL = re.compile(
    r"The user doesn't want to (proceed|take this action)|User rejected|Permission (to use|for this) .*denied"
    r"|Claude requested permissions? to .* but you haven't granted"
)


def new_call(block: Record, at: int) -> Call:
    name, arguments = string(block.get("name")) or "Tool", mapping(block.get("input"))
    call = plain_call(name, arguments, at)
    if name == "ExitPlanMode" or name == "exit_plan_mode":
        call.plan = string(arguments.get("plan")) or None
    elif name == "AskUserQuestion":
        call.questions = [Question(string(item.get("question")), None) for item in mappings(arguments.get("questions"))]
        call.target = call.questions[0].text if call.questions else ""
    return call


def finish(call: Call, block: Record, record: Record) -> None:
    """Complete a call from its `tool_result` block and the record that holds it."""
    arguments, details = mapping(call.input), mapping(record.get("toolUseResult"))
    call.output = _without_reminders(_text(block.get("content")))
    call.outcome = _outcome(call.output, block, record)
    if spill := _SPILL.match(call.output):
        call.spill = spill[1]
    if call.outcome == "refused":
        call.feedback = string(record.get("userFeedback")) or call.output.partition(_FEEDBACK)[2] or None
    if call.outcome != "ok":
        return
    if call.name in EDIT_TOOLS and (path := path_in(arguments)):
        call.edits = [_edit(call.name, path, arguments, details)]
    elif call.name == "ExitPlanMode":
        call.plan = string(details.get("plan")) or call.plan
    answers = mapping(details.get("answers"))
    call.questions = [Question(text, pretty(answers[text]) if text in answers else None) for text, _ in call.questions]


def _text(content: object) -> str:
    if type(content) is str:
        return content
    return "\n".join(
        string(block.get("text")) or f"[{string(block.get('tool_name')) or string(block.get('type'))}]"
        for block in mappings(content)
    )


def _without_reminders(output: str) -> str:
    end = len(output.rstrip())
    while output.endswith("</system-reminder>", 0, end) and (start := output.rfind("\n<system-reminder>", 0, end)) >= 0:
        end = start
        while end and output[end - 1].isspace():
            end -= 1
    return output[:end]


def _outcome(output: str, block: Record, record: Record) -> Outcome:
    if record.get("toolCallEnded") == "stopped_during_run" or mapping(record.get("toolUseResult")).get("interrupted"):
        return "interrupted"
    if not block.get("is_error"):
        return "ok"
    if output.startswith("[Request interrupted by user"):
        return "interrupted"
    return "refused" if record.get("toolDenialKind") or _REFUSAL.match(output[:1000]) else "failed"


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
