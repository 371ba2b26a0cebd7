"""What the user typed of a message that Codex stored as theirs."""

from html import unescape
from typing import NamedTuple

from ...model.lazy import lazy_pattern
from ...model.records import decode, mapping, mappings, pretty, string


class Typed(NamedTuple):
    text: str
    questions: tuple[str, ...] = ()
    """Those that it answers."""


class Injected(NamedTuple):
    """A message from a scheduler, a hook or another agent."""

    text: str


_NOTICE_TAGS = "subagent_notification|goal_context|codex_internal_context|hook_prompt|task-notification"
_CONTEXT_TAGS = (
    r"user_instructions|environment_context|turn_aborted|user_shell_command|user_action|skill|recommended_plugins"
    r"|external_\w+"
)
_NOTICE = lazy_pattern(rf"\s*<({_NOTICE_TAGS})\b")
_INJECTED = lazy_pattern(
    rf"<(?:{_NOTICE_TAGS}|{_CONTEXT_TAGS})\b|# AGENTS\.md instructions"
    r"|Warning: (?:apply_patch was requested|The maximum number of unified exec|Your account was flagged)"
)
_IDE_CONTEXT = lazy_pattern(
    r"\s*(?:# Context from my IDE setup:|# Files mentioned by the user:|# Diff comments:|<in-app-browser-context"
    r"|# Response annotations)"
)
_OPENING_TAG = lazy_pattern(r"\s*<([\w-]++)(?: [^<>]*+)?>")
_AUTOMATION = lazy_pattern(r"Automation: .*\r?\nAutomation ID: ")


def is_injected(text: str) -> bool:
    """For the model's side, where no event tells typed messages from the rest."""
    return _INJECTED.match(text) is not None


def without_ide_context(text: str) -> str:
    marker = "## My request for Codex:"
    if marker not in text and _IDE_CONTEXT.match(text):
        marker = "## My request:"
    return text.rpartition(marker)[2].strip() if marker in text else text


def read_prompt(text: str) -> Typed | Injected:
    """An envelope counts only if it is the whole message, so that a question about one stays as it was typed."""
    if _AUTOMATION.match(text):
        return Injected(text)
    opening = _OPENING_TAG.match(text)
    if opening is None or not text.rstrip().endswith(f"</{opening[1]}>"):
        return Typed(text)
    inside = text[opening.end() :].rpartition("</")[0].strip()
    match opening[1]:
        case "send_user_message_question_reply":
            return _answers(inside)
        case "realtime_delegation" if "<input>" in inside:
            spoken = element(inside, "input")
            return Injected(spoken) if element(inside, "source") == "transcript_tail_flush" else Typed(spoken)
        case "heartbeat" if inside.startswith("<"):
            return Injected(element(inside, "instructions") or "A scheduled run")
        case "codex_delegation":
            return Injected(element(inside, "input") or element(inside, "output") or inside)
    if is_injected(opening[0].lstrip()):
        return Injected(_gist(inside))
    return Typed(text)


def notice_in(text: str) -> str | None:
    """The text of a message that can set the agent to work without a prompt."""
    if not _NOTICE.match(text) and not text.lstrip().startswith("<heartbeat>"):
        return None
    found = read_prompt(text)
    return found.text if isinstance(found, Injected) else None


def element(text: str, tag: str) -> str:
    return unescape(text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip())


def _answers(inside: str) -> Typed:
    value = (decode(b'{"replies":%b}' % inside.encode()) or {}).get("replies")
    replies = mappings(value) or mappings([value])
    answers = [_answer_text(reply.get("answer")) for reply in replies]
    questions = tuple(filter(None, (string(reply.get("question")) for reply in replies)))
    return Typed("\n\n".join(filter(None, answers)) or inside, questions)


def _answer_text(answer: object) -> str:
    return ", ".join(map(pretty, answer)) if type(answer) is list else pretty(answer or "")


def _gist(inside: str) -> str:
    """A subagent's notification is JSON around its report or its error."""
    status = mapping((decode(inside.encode()) or {}).get("status"))
    report = string(status.get("completed")) or string(status.get("errored"))
    return report or element(inside, "summary") or unescape(inside)
