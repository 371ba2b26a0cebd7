"""What Claude Code's tools were asked, and what came of it."""

from ...model.lazy import lazy_pattern
from ...model.records import Record, mapping, string
from ...model.work import Call, Outcome, Question
from ..formats.calls import asked_edits, plain_call
from .dialogs import answers_in, feedback_in, questions_asked, result_text
from .edits import edits_made

AGENT_TOOLS = ("Task", "Agent")
MESSAGE_TOOL = "SendMessage"
WORKFLOW_TOOL = "Workflow"
DELEGATING_TOOLS = (*AGENT_TOOLS, WORKFLOW_TOOL, MESSAGE_TOOL)
"""Those that set another agent to work."""
TASK_TOOLS = ("TaskCreate", "TaskUpdate")
LASTING_TOOLS = (*DELEGATING_TOOLS, *TASK_TOOLS)
"""Those whose effect outlasts their turn."""
PLAN_TOOLS = ("ExitPlanMode", "exit_plan_mode")
QUESTION_TOOL = "AskUserQuestion"

_SPILL = lazy_pattern(r"<persisted-output>\n[^\n]*[\\/]tool-results[\\/]([\w.-]+)\n")
_INTERRUPTION = ("[Request interrupted by user", "[Tool call interrupted")
_REFUSAL = lazy_pattern(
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
        call.todos = None
        if record.get("toolCallEnded") == "end_unknown":
            call.edits = asked_edits(call.name, arguments)
        return
    call.edits = edits_made(call.name, arguments, record)
    call.has_diff = bool(details.get("bashEditDiff"))
    if call.name in PLAN_TOOLS:
        call.plan = string(details.get("plan")) or call.plan
    elif call.name == WORKFLOW_TOOL:
        call.target = call.target or string(details.get("summary"))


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
