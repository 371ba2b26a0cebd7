"""Words that the user typed in a dialog. They are stored in a tool's output."""

import re

from ...model.lazy import lazy_pattern
from ...model.records import mapping, mappings, string, strings
from ...model.work import Question
from ..formats.calls import unwrapped

ASKS = ("request_user_input", "request_user_input_async")
REFUSAL = lazy_pattern(r".{0,120}?rejected by (?:the )?user|user rejected ")
_REASON = lazy_pattern(r"[\w ]{0,40}rejected by (?:the )?user: (.+)", re.DOTALL)
_NOTE = "user_note: "


def questions_of(arguments: object, output: object = None) -> list[Question]:
    answers = mapping(mapping(unwrapped(output)).get("answers"))
    questions = []
    for item in mappings(mapping(arguments).get("questions")):
        given = strings(mapping(answers.get(string(item.get("id")))).get("answers"))
        answer = "\n".join(part.removeprefix(_NOTE) for part in given)
        questions.append(Question(string(item.get("question")) or string(item.get("title")), answer or None))
    return questions


def reason_in(output: str) -> str | None:
    """What the user gave as the reason for refusing a call."""
    reason = _REASON.match(output)
    return reason[1].strip() if reason else None
