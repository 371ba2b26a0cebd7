"""Words that the user typed in a dialog: on refusing a call or a plan, or in answer to a question.

They are stored in a tool's result. `block` is the `tool_result` block, and `record` the line that holds it.
"""

import re

from ...model.lazy import lazy_pattern
from ...model.records import Record, mapping, mappings, pretty, string, strings
from ...model.work import Question

_FEEDBACK = lazy_pattern(
    r"(?:The user doesn't want to (?:proceed|take this action)|Permission for this tool use was denied)[^\n]{0,300}?"
    r"(?:[Tt]he user said:|The user provided the following reason for the rejection:)"
)
_NOTE_TO_THE_MODEL = "\n\nNote: The user's next message may contain a correction"

_ANSWERED = lazy_pattern(r"(?:User has answered your questions|Your questions have been answered|The user answered): ")
_AFTER_ANSWERS = (". You can now continue with ", ". Read the answers carefully")
_RESPONDED = "The user responded: "
_NO_CHOICE = "(no option selected)"
_ONLY_NOTES = "(notes only)"
_ANY_QUESTION = lazy_pattern(r'(?:\A|, )"([^\n]{1,1000}?)"=(?="|\(no option selected\))')
_NOTES = lazy_pattern(r" (?:user )?notes: ")
_PREVIEW = " selected preview:\n"

_CLARIFY = "The user wants to clarify these questions."
"""Opens what the program writes in place of feedback when the user leaves a question to chat about it."""
_CLARIFIED_QUESTION = lazy_pattern(r'^- "(.*)"\n  (?:Answer: |\(No answer provided\))', re.MULTILINE)


def result_text(block: Record) -> str:
    """The text of a result, without the reminders that the program appends."""
    content = block.get("content")
    text = content if type(content) is str else "\n".join(map(_part_as_text, mappings(content)))
    end = len(text.rstrip())
    while text.endswith("</system-reminder>", 0, end) and (start := text.rfind("\n<system-reminder>", 0, end)) >= 0:
        end = start
        while end and text[end - 1].isspace():
            end -= 1
    return text[:end]


def _part_as_text(part: Record) -> str:
    return string(part.get("text")) or f"[{string(part.get('tool_name')) or string(part.get('type'))}]"


def feedback_in(block: Record, record: Record) -> str | None:
    """What the user typed on refusing a call or a plan."""
    words = _after_refusal(block, record)
    return None if not words or words.startswith(_CLARIFY) else words


def _after_refusal(block: Record, record: Record) -> str:
    if not block.get("is_error"):
        return ""
    if recorded := string(record.get("userFeedback")):
        return recorded
    text = result_text(block)
    opening = _FEEDBACK.match(text)
    return text[opening.end() :].partition(_NOTE_TO_THE_MODEL)[0].strip() if opening else ""


def questions_asked(arguments: Record) -> list[str]:
    """Those of an `AskUserQuestion` call."""
    return [string(item.get("question")) for item in mappings(arguments.get("questions"))]


def answers_in(block: Record, record: Record, asked: list[str]) -> list[Question]:
    """Each question of an `AskUserQuestion` call, with all that the user chose or typed for it.

    `asked` is empty where the call is not at hand. Then only the questions that the result names are given.
    """
    details = mapping(record.get("toolUseResult"))
    text = result_text(block)
    if block.get("is_error"):
        answers = _answers_before_chat(_after_refusal(block, record))
    else:
        answers = _recorded_answers(details) or _answers_in_text(text, asked)
    questions = [Question(question, answers.get(question) or None) for question in dict.fromkeys([*asked, *answers])]
    response = string(details.get("response"))
    if not response and text.startswith(_RESPONDED):
        response = text.removeprefix(_RESPONDED)
    if response:
        # It was typed for the dialog as a whole, and stands after the last question.
        last = questions.pop() if questions else Question("", None)
        questions.append(Question(last.text, _with_notes(last.answer or "", response)))
    return questions


def _recorded_answers(details: Record) -> dict[str, str]:
    choices, annotations = mapping(details.get("answers")), mapping(details.get("annotations"))
    answers = {}
    for question in {**choices, **annotations}:
        choice = choices.get(question) or ""
        chosen = ", ".join(strings(choice)) if type(choice) is list else pretty(choice)
        answers[question] = _with_notes(chosen, string(mapping(annotations.get(question)).get("notes")))
    return answers


def _answers_in_text(text: str, asked: list[str]) -> dict[str, str]:
    """The text lists `"question"="answer"`, with nothing escaped."""
    opening = _ANSWERED.match(text)
    if opening is None:
        return {}
    end = max(map(text.rfind, _AFTER_ANSWERS))
    listed = text[opening.end() : end] if end >= 0 else text[opening.end() :].removesuffix(".")
    pattern = _ANY_QUESTION
    if asked and any(f'"{question}"=' in listed for question in asked):
        pattern = re.compile(rf'(?:\A|, )"({"|".join(map(re.escape, asked))})"=')
    parts = pattern.split(listed)
    return {question: _listed_answer(answer) for question, answer in zip(parts[1::2], parts[2::2], strict=True)}


def _listed_answer(text: str) -> str:
    if text.startswith('"') and text.endswith('"') and not re.search(f'"(?:{_NOTES.pattern}|{_PREVIEW})', text):
        return text[1:-1]
    choice, *notes = _NOTES.split(text, maxsplit=1)
    choice = choice.partition(_PREVIEW)[0].removeprefix('"').removesuffix('"')
    return _with_notes(choice, "".join(notes))


def _answers_before_chat(text: str) -> dict[str, str]:
    if not text.startswith(_CLARIFY):
        return {}
    parts = _CLARIFIED_QUESTION.split(text)
    answers = {}
    for question, answer in zip(parts[1::2], parts[2::2], strict=True):
        choice, _, notes = answer.partition("\n  User notes: ")
        answers[question] = _with_notes(choice.strip(), notes.strip())
    return answers


def _with_notes(choice: str, notes: str) -> str:
    if choice in ("", _NO_CHOICE, _ONLY_NOTES):
        return notes
    return f"{choice} — {notes}" if notes else choice
