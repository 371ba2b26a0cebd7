"""Cursor's tools that speak to the user: questions, plans and the to-do list. Entire's copies have them too."""

from ...model.records import Record, mapping, mappings, string, strings
from ...model.work import Call, Question

TODO_TOOLS = ("todo_write", "TodoWrite")
_QUESTION_TOOLS = ("ask_question", "AskQuestion", "AskUserQuestion")
_PLAN_TOOLS = ("create_plan", "CreatePlan", "ExitPlanMode")
DIALOG_TOOLS = (*_QUESTION_TOOLS, *_PLAN_TOOLS)


def add_dialog(call: Call, result: Record) -> None:
    """Give a call its plan, or its questions with their answers."""
    arguments = mapping(call.input)
    if call.name in _PLAN_TOOLS:
        call.plan = string(arguments.get("plan")) or None
    elif call.name in _QUESTION_TOOLS:
        answers = {string(answer.get("questionId")): answer for answer in mappings(result.get("answers"))}
        asked = mappings(arguments.get("questions"))
        call.questions = [_question(item, answers.get(string(item.get("id")), {})) for item in asked]
        if call.questions:
            call.target = call.questions[0].text


def asides_of(call: Call) -> tuple[str, ...]:
    texts = [call.plan, call.feedback, *(text for question in call.questions for text in question)]
    return tuple(filter(None, texts))


def _question(asked: Record, answer: Record) -> Question:
    labels = {string(option.get("id")): string(option.get("label")) for option in mappings(asked.get("options"))}
    chosen = [labels.get(id) or id for id in strings(answer.get("selectedOptionIds"))]
    words = "\n".join(filter(None, [", ".join(chosen), string(answer.get("freeformText"))]))
    return Question(string(asked.get("prompt")) or string(asked.get("question")), words or None)
