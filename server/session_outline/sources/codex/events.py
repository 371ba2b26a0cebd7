"""Three layouts' records in one vocabulary.

Each message is stored twice, for the model and for the screen. The screen's side is the one to read, except in the
oldest files, which have only the model's.
"""

import re

from ...model.records import Record, mapping, mappings, string, strings
from ..formats.calls import unwrapped

_LEGACY = {
    "user_message": "UserMessage",
    "agent_message": "AgentMessage",
    "agent_reasoning": "Reasoning",
    "agent_reasoning_raw_content": "Reasoning",
    "exec_command_end": "CommandExecution",
    "patch_apply_end": "FileChange",
    "entered_review_mode": "EnteredReviewMode",
    "sub_agent_activity": "SubAgentActivity",
    "collab_agent_spawn_end": "SubAgentActivity",
}
_INJECTED = re.compile(
    r"<(?:user_instructions|environment_context|turn_aborted|user_shell_command|user_action|skill|subagent_notification"
    r"|recommended_plugins|goal_context|codex_internal_context|hook_prompt|external_\w+)\b|# AGENTS\.md instructions"
    r"|Warning: (?:apply_patch was requested|The maximum number of unified exec|Your account was flagged)"
)
_WRAPPED = re.compile(
    r"\s*(?:# Context from my IDE setup:|# Files mentioned by the user:|# Diff comments:|<in-app-browser-context"
    r"|# Response annotations)"
)
_SHELL = re.compile(r"<user_shell_command>\s*<command>\n?(.*?)\n?</command>", re.DOTALL)


def kind_and_body(record: Record, bare: bool) -> tuple[str, Record]:
    """Events and items are named as the newest layout names them. The model's side gets `model:` before its type."""
    kind = string(record.get("type"))
    if bare:
        role = record.get("role") if kind == "message" else None
        if role == "assistant" or (role == "user" and not _INJECTED.match(text_of(record))):
            return "AgentMessage" if role == "assistant" else "UserMessage", record
        return "Reasoning" if kind == "reasoning" else f"model:{kind or 'state'}", record
    body = mapping(record.get("payload"))
    inner = string(body.get("type"))
    if kind == "response_item":
        return f"model:{inner}", body
    if kind != "event_msg":
        return kind, body
    if inner == "item_completed":
        item = mapping(body.get("item"))
        return string(item.get("type")), {**item, "turn_id": body.get("turn_id")}
    return _LEGACY.get(inner, inner), body


def text_of(body: Record) -> str:
    if text := string(body.get("message")) or string(body.get("text")):
        return text
    if summary := strings(body.get("summary_text")) or strings(body.get("raw_content")):
        return "\n\n".join(summary)
    blocks = mappings(body.get("summary")) or mappings(body.get("content"))
    return ("\n\n" if "summary" in body else "\n").join(filter(None, (string(block.get("text")) for block in blocks)))


def typed_text(body: Record) -> str:
    """A prompt without the context that an IDE puts before it."""
    text = text_of(body)
    for marker in ("## My request for Codex:", *(["## My request:"] if _WRAPPED.match(text) else [])):
        if marker in text:
            return text.rpartition(marker)[2].strip()
    return text


def arguments_of(call: Record) -> object:
    return unwrapped(call.get("arguments")) or call.get("input") or call.get("action") or ""


def image_count(body: Record) -> int:
    listed = len(strings(body.get("images"))) + len(strings(body.get("local_images")))
    return listed + sum("image" in string(block.get("type")) for block in mappings(body.get("content")))


def shell_line(body: Record) -> tuple[str, str] | None:
    """The command and the output of a `!` line."""
    text = text_of(body) if body.get("role") == "user" else ""
    match = _SHELL.match(text)
    return (match[1], text[match.end() :].partition("Output:\n")[2].rpartition("</result>")[0]) if match else None
