"""Messages from background tasks and other agents, as text to read."""

from ...model.lazy import lazy_pattern
from ...model.records import decode, string

_AGENT_TAGS = "teammate-message|agent-message|cross-session-message|channel"
_EVENT_TAGS = "tick|goal|mcp-resource-update|mcp-polling-update|ci-monitor-event|remote-review|fork-boilerplate"
OPENING = (
    rf"<(?:task|bash|agent)-notification>|<(?:{_EVENT_TAGS})(?:>| \w+=)"
    r"|<[a-z-]{1,40}-notification>\s*<(?:[a-z-]{1,40}-id|status|summary)>"
    r"|(?:[^\n]{1,200}\n)?<(?:teammate|agent|cross-session)-message\b|<channel source="
)
"""A pattern for how such a message begins."""

_FROM_AGENT = lazy_pattern(rf'<({_AGENT_TAGS})((?:\s+[\w-]+="[^"]*+")*)\s*>')
_SENDER = lazy_pattern(r'\s(?:teammate_id|from|name|source)="([^"]+)"')
_ELEMENT = lazy_pattern(r"\s*<([a-z-]++)[^<>]*+>")
_TAG = lazy_pattern(r"</?[a-z][a-z_-]*+>")
_STATUS_TEXTS = ("result", "summary", "reason", "message", "content", "feedback", "subject", "description")


def readable(text: str) -> str:
    if messages := _from_agents(text):
        return "\n\n".join(messages)
    element = _ELEMENT.match(text)
    if element is None:
        return text
    summary = text.partition("<summary>")[2].partition("</summary>")[0]
    if summary and element[1].endswith("-notification"):
        return summary
    return _TAG.sub("", text[element.end() :]).strip() or element[1]


def _from_agents(text: str) -> list[str]:
    """What stands around the elements is the program's advice to the model."""
    messages = []
    at = 0
    while opening := _FROM_AGENT.search(text, at):
        end = text.find(f"</{opening[1]}>", opening.end())
        at = end if end >= 0 else len(text)
        sender = _SENDER.search(opening[2])
        body = _status_as_text(text[opening.end() : at].strip())
        messages.append(f"{sender[1]}: {body}" if sender else body)
    return messages


def _status_as_text(body: str) -> str:
    """The program reports a teammate's state in JSON, such as `{"type":"idle_notification","result":"Done."}`."""
    status = decode(body.encode("utf-8", "replace")) if body.startswith("{") else None
    if not status or not string(status.get("type")):
        return body
    state = status["type"].removesuffix("_notification").replace("_", " ")
    return " ".join([f"({state})", *filter(None, (string(status.get(key)) for key in _STATUS_TEXTS))])
