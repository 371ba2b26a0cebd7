"""What the user typed, among the messages that Entire keeps as theirs. They may be any agent's."""

from ...model.lazy import lazy_pattern
from ..formats.messages import UserText, notice_text

_UNNUMBERED = lazy_pattern(
    r"\s*<(?:task-notification|codex_internal_context|recommended_plugins|user_action|environment_context"
    r"|local-command-\w+|system-reminder|turn_aborted)\b|\[Request interrupted by user"
)
_NOTICE = lazy_pattern(
    r"<(?:(?:task|agent|bash)-notification|(?:teammate|agent|cross-session)-message|(?:subagent|system)_notification"
    r"|hook_prompt|heartbeat|tick)[ >]|Stop hook feedback:"
)
_INJECTED = lazy_pattern(
    r"<(?:bash-std(?:out|err)|user_instructions|goal_context|skill|user_info|agent_skills|session_context"
    r"|(?:session-start|user-prompt-submit)-hook)[ >]|# AGENTS\.md instructions|Base directory for this skill:"
    r"|This session is being continued from a previous conversation|Caveat: The messages below were generated"
    r"|\[Image: (?:source:|original )"
)
_CONTEXT = lazy_pattern(r"\s*+<(ide_opened_file|ide_selection|system[-_]reminder|current_datetime|timestamp)>")
_COMMAND = lazy_pattern(r"<command-(?:name|message)>")
_SEPARATOR = "\n\n---\n\n"


def read_user(message: str) -> UserText:
    text = _without_context(message)
    opening = text.lstrip()
    if _NOTICE.match(opening):
        return UserText(None, notice_text(opening))
    if _UNNUMBERED.match(opening) or _INJECTED.match(opening):
        return UserText(None)
    if _COMMAND.match(opening):
        name = _element(text, "command-name") or _element(text, "command-message")
        return UserText(f"/{name.removeprefix('/')} {_element(text, 'command-args')}".strip())
    if opening.startswith("<bash-input>"):
        return UserText("!" + _element(text, "bash-input"))
    return UserText(_element(text, "user_query") if opening.startswith("<user_query>") else text)


def is_numbered(message: str) -> bool:
    return not _UNNUMBERED.match(message)


def stored_prompts(data: bytes) -> list[str]:
    """The typed ones in a `prompt.txt`."""
    messages = data.decode("utf-8", "replace").split(_SEPARATOR)
    typed = (read_user(message.strip()).typed for message in messages)
    return [text for text in typed if text]


def _without_context(text: str) -> str:
    at = 0
    while (block := _CONTEXT.match(text, at)) and (end := text.find(f"</{block[1]}>", block.end())) >= 0:
        at = end + len(f"</{block[1]}>")
    return text[at:].lstrip() if at else text


def _element(text: str, tag: str) -> str:
    inside = text.partition(f"<{tag}>")[2]
    return (inside.rpartition(f"</{tag}>")[0] if f"</{tag}>" in inside else inside).strip()
