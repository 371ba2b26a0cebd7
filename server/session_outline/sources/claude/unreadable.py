"""What a record was, judged by its first bytes when the rest is damaged or past a limit."""

from typing import Literal

from ...model.lazy import lazy_pattern
from ...model.records import decode, string
from .typed import Machine, read_input

_SEEN = 4 << 10
_FIELDS = rb'[\0\s]*+\{(?:\s*+"\w++":\s*+(?:"[^"]*+"|\w++),)*\s*+'
_USER = lazy_pattern(_FIELDS + rb'"message":\s*+\{\s*+"role":\s*+"user",\s*+"content":\s*+')
_QUEUED = lazy_pattern(_FIELDS + rb'"attachment":\s*+\{\s*+"type":\s*+"queued_command"(?:,\s*+"prompt":\s*+)?')
_TEXT = lazy_pattern(rb'(?:\[\{"type":\s*+"text",\s*+"text":\s*+)?"((?:[^"\\]|\\[^u]|\\u\w{4})*)')
_TYPED_BLOCK = lazy_pattern(rb'\[\{"type":\s*+"(?:image|document)"')
_OTHER = lazy_pattern(
    rb'"tool_use_id"|"tool_result"|"role":\s*+"assistant"|"id":\s*+"msg_|"attachment":\s*+\{\s*+"type":\s*+"\w++"'
    rb'|"type":\s*+"(?!user"|queued_command")[\w-]++"'
)
_NOT_TYPED = lazy_pattern(rb'"(?:isSidechain|isMeta|isCompactSummary)":\s*+true')
_SKILL = "Base directory for this skill:"


def lost_kind(opening: bytes) -> Literal["prompt", "other", "unknown"]:
    seen = opening[:_SEEN]
    if _NOT_TYPED.search(seen) or _NOT_TYPED.search(opening[-_SEEN:]):
        return "other"
    if content := _USER.match(seen) or _QUEUED.match(seen):
        if text := _TEXT.match(seen, content.end()):
            return "prompt" if _may_be_typed(text[1]) else "other"
        if _TYPED_BLOCK.match(seen, content.end()):
            return "prompt"
    return "other" if _OTHER.search(seen) else "unknown"


def _may_be_typed(escaped: bytes) -> bool:
    text = string((decode(b'{"text":"%b"}' % escaped) or {}).get("text"))
    found = read_input(text, {})
    if isinstance(found, Machine):
        # Typed words can follow the editor's context, which leaves nothing when it is taken away.
        return found.kind == "context" and not text.startswith(("<local-command-", "Caveat: "))
    return not text.startswith(_SKILL)
