"""Words typed on refusing a call, and in answer to questions."""

import pytest

from outlines import reader_of, work_at
from session_outline.model.work import Question
from session_outline.sources.claude.dialogs import answers_in
from transcript import Transcript, text

REFUSED = "The user doesn't want to proceed with this tool use. The tool use was rejected. "
SAID = REFUSED + "To tell you how to proceed, the user said:\n"
ASKED = {"questions": [{"question": 'Which "unit"?'}, {"question": "When?"}]}


def call_of(name, arguments, output, details=None, **more):
    [call] = work_at(reader_of(Transcript().user("Go").call(name, arguments).result(output, details, **more)), 0).calls
    return call


@pytest.mark.parametrize("tool", ["Bash", "ExitPlanMode"])
@pytest.mark.parametrize(
    "output",
    [
        SAID + "Keep it.\nAll of it",
        [text(SAID + "Keep it.\nAll of it")],
        REFUSED + "The user provided the following reason for the rejection:  Keep it.\nAll of it",
        "Permission for this tool use was denied. The tool use was rejected. The user said:\nKeep it.\nAll of it",
        SAID + "Keep it.\nAll of it\n\nNote: The user's next message may contain a correction or preference.",
        SAID + "Keep it.\nAll of it\n\n<system-reminder>x</system-reminder>",
    ],
)
def test_words_typed_on_refusing(tool, output):
    call = call_of(tool, {}, output, error=True)
    assert call.outcome == "refused"
    assert call.feedback == "Keep it.\nAll of it"


@pytest.mark.parametrize(
    ("output", "error"),
    [(REFUSED + "STOP.", True), ("Exit code 1\n" + SAID + "quoted", True), (SAID + "printed by a command", False)],
)
def test_other_text_is_not_feedback(output, error):
    assert call_of("Bash", {}, output, error=error).feedback is None


@pytest.mark.parametrize(
    ("output", "details", "answers"),
    [
        (
            "ok",
            {"answers": {'Which "unit"?': ["Gram", "Ounce"], "When?": "Soon, I hope"}},
            ["Gram, Ounce", "Soon, I hope"],
        ),
        (
            "ok",
            {
                "answers": {'Which "unit"?': "Gram", "When?": "(notes only)"},
                "annotations": {'Which "unit"?': {"notes": "or kilo", "preview": "1 g"}, "When?": {"notes": "never"}},
            },
            ["Gram — or kilo", "never"],
        ),
        ("ok", {"answers": {}, "response": "Neither"}, [None, "Neither"]),
        ("The user responded: Neither", None, [None, "Neither"]),
        (
            'User has answered your questions: "Which "unit"?"="A "g", B", "When?"="Go". You can now continue with it.',
            None,
            ['A "g", B', "Go"],
        ),
        ('The user answered: "When?"="See notes: 3". Read the answers carefully.', None, [None, "See notes: 3"]),
        (
            'Your questions have been answered: "Which "unit"?"="Gram" selected preview:\n1 g user notes: or kilo, '
            '"When?"=(no option selected) notes: never. You can now continue with these answers in mind.',
            None,
            ["Gram — or kilo", "never"],
        ),
    ],
)
def test_all_that_was_typed_in_answer(output, details, answers):
    call = call_of("AskUserQuestion", ASKED, output, details)
    assert call.questions == [Question('Which "unit"?', answers[0]), Question("When?", answers[1])]


def test_leaving_a_question_to_chat_keeps_the_answers_and_invents_no_feedback():
    output = SAID + "The user wants to clarify these questions.\n\n    Questions asked:\n"
    output += '- "Which "unit"?"\n  Answer: Gram\n  User notes: or kilo\n- "When?"\n  (No answer provided)'
    call = call_of("AskUserQuestion", ASKED, output, error=True)
    assert call.questions == [Question('Which "unit"?', "Gram — or kilo"), Question("When?", None)]
    assert call.feedback is None


def test_answers_are_read_without_their_call():
    block = {"content": 'The user answered: "One?"="A, B", "Two?"="C". Read the answers carefully.'}
    assert answers_in(block, {}, []) == [Question("One?", "A, B"), Question("Two?", "C")]
