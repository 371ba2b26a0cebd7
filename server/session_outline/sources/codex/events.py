"""Three layouts' records in one vocabulary.

Each message is stored twice, for the model and for the screen. The screen's side is the one to read, except in the
oldest files, which have only the model's.
"""

import re

from ...model.lazy import lazy_pattern
from ...model.records import Record, mapping, mappings, pretty, string, strings
from ..formats.calls import unwrapped
from .prompts import is_injected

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
_EXIT = lazy_pattern(r"^(?:Process exited with code|Exit code:) (-?\d{1,9})$", re.MULTILINE)
_SHELL = lazy_pattern(r"<user_shell_command>\s*<command>\n?(.*?)\n?</command>", re.DOTALL)


def kind_and_body(record: Record, bare: bool) -> tuple[str, Record]:
    """Events and items are named as the newest layout names them. The model's side gets `model:` before its type."""
    kind, body = record.get("type"), record.get("payload")
    if bare:
        return _bare_kind(string(kind), record), record
    if type(body) is not dict:
        body = {}
    if kind != "response_item" and kind != "event_msg":
        return string(kind), body
    inner = string(body.get("type"))
    if kind == "response_item":
        return f"model:{inner}", body
    if inner == "item_completed":
        item = mapping(body.get("item"))
        return string(item.get("type")), {**item, "turn_id": body.get("turn_id")}
    return _LEGACY.get(inner, inner), body


def _bare_kind(kind: str, record: Record) -> str:
    role = record.get("role") if kind == "message" else None
    if role == "assistant":
        return "AgentMessage"
    if role == "user" and not is_injected(text_of(record)):
        return "UserMessage"
    return "Reasoning" if kind == "reasoning" else f"model:{kind or 'state'}"


def text_of(body: Record) -> str:
    content = body.get("content")
    if type(content) is list and len(content) == 1 and "summary" not in body and "message" not in body:
        return string(mapping(content[0]).get("text"))
    if text := string(body.get("message")) or string(body.get("text")):
        return text
    if summary := strings(body.get("summary_text")) or strings(body.get("raw_content")):
        return "\n\n".join(summary)
    blocks = mappings(body.get("summary")) or mappings(body.get("content"))
    separator = "\n\n" if "summary" in body else "\n"
    return separator.join(filter(None, [string(block.get("text")) for block in blocks]))


def sent_text(body: Record) -> str:
    """What one agent sent to another, from the sender's arguments or from the message that arrived."""
    text = string(body.get("content")) or text_of(body) or text_of({"content": body.get("items")})
    if text.startswith(("Message Type:", "Payload:")):
        return text.partition("Payload:\n")[2]
    return text


def output_of(body: Record) -> tuple[str, object]:
    """The text of a call's output, and the exit code if it has one."""
    output = unwrapped(body.get("output"))
    code = mapping(mapping(output).get("metadata")).get("exit_code")
    text = string(mapping(output).get("output")) or content_text(output)
    head, separator, rest = text.partition("Output:\n")
    if code is None and separator and (exited := _EXIT.search(head[:500])):
        return rest, int(exited[1])
    return text, code


def content_text(content: object) -> str:
    """Any value as text. Of a list of parts, images are left out."""
    parts = mappings(content)
    if not parts:
        return pretty(content or "")
    texts = [string(part.get("text")) or pretty(part) for part in parts if not _is_image(part)]
    return "".join(text.removesuffix("\n") + "\n" for text in texts)


def _is_image(part: Record) -> bool:
    return bool(part.get("image_url") or part.get("imageUrl"))


def arguments_of(call: Record) -> object:
    return unwrapped(call.get("arguments")) or call.get("input") or call.get("action") or ""


def image_count(body: Record) -> int:
    count = len(strings(body.get("images"))) + len(strings(body.get("local_images")))
    for block in mappings(body.get("content")):
        count += "image" in string(block.get("type"))
    return count


def shell_line(text: str) -> tuple[str, str] | None:
    """The command and the output of a `!` line."""
    match = _SHELL.match(text)
    if match is None:
        return None
    output = text[match.end() :].partition("Output:\n")[2]
    return match[1], output.rpartition("</result>")[0]
