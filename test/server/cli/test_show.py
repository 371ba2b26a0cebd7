"""What `show` says of a turn."""

import pytest

from session_outline.cli.turns import TurnForms
from session_outline.model.jobs import in_one_slice
from session_outline.model.session import BEFORE_FIRST_PROMPT, Outline, Segment, Turn
from session_outline.model.work import Call, Exchange, Question, Work
from session_outline.render.text import TextRenderer
from transcript import CWD, Transcript


class OneTurn:
    """Stands in for an open session."""

    def __init__(self, work):
        self.outline, self._work, self.loads = Outline([work.turn]), work, 0

    def work(self, _key):
        self.loads += 1
        return in_one_slice(lambda: self._work)


def forms_of(session):
    return TurnForms(session, TextRenderer(), steps=False)


def plain(work):
    return forms_of(OneTurn(work)).block(0, work.turn).as_plain_text()


def turn_of(**more):
    return Turn("Go", "prompt", "key", None, 0, segments=[Segment("text", "Done", 9)], **more)


def set_todos(transcript, error=False, **states):
    todos = [{"content": text, "status": state} for text, state in states.items()]
    return transcript.call("TodoWrite", {"todos": todos}).result("ok", error=error)


def test_words_typed_in_a_dialog_are_shown():
    calls = [
        Call("Ask", "", {}, 1, "ok", questions=[Question("Which?", "Yen")]),
        Call("Bash", "rm x", {}, 2, "refused", feedback="Keep it\nfor now"),
    ]
    assert plain(Work(turn_of(asides=("Yen",)), calls)).split("\n\n") == [
        "[1]\n> Go",
        "Question:\n  Which?",
        "The user answered:\n> Yen",
        "Permission refused: Bash rm x",
        "The user said:\n> Keep it\n> for now",
        "Done",
        "",
    ]


def test_words_typed_to_a_subagent_are_shown():
    work = Work(turn_of(delegates=True), exchanges=[Exchange("tester", "Also the cart", "It passes")])
    assert "The user said to “tester”:\n> Also the cart\n\n“tester” replied:\n  It passes\n" in plain(work)


def test_work_is_loaded_only_where_words_may_have_been_typed():
    session = OneTurn(Work(turn_of()))
    forms_of(session).block(0, turn_of())
    forms_of(session).json(0, turn_of(asides=("Yen",), delegates=True))
    assert session.loads == 0


def test_a_turn_with_no_prompt_says_why_and_quotes_nothing():
    work = Work(Turn("", "unprompted", "key", None, 0, reason=BEFORE_FIRST_PROMPT))
    assert plain(work) == f"[1]\n({BEFORE_FIRST_PROMPT})\n\n"
    assert forms_of(OneTurn(work)).json(0, work.turn)["reason"] == BEFORE_FIRST_PROMPT


def test_json_has_every_answer():
    turn = turn_of()
    turn.segments[:0] = [Segment("text", "Looking", 1), Segment("text", "Green", 2, closing=True)]
    fields = forms_of(OneTurn(Work(turn))).json(0, turn)
    assert fields["answers"] == ["Green", "Done"]
    assert fields["answer"] == "Done"


@pytest.fixture
def busy(machine):
    transcript = Transcript().user("Go").edit("src/a.py", "1\n", "1", "2").bash(f"{CWD}/get http://x", error=True)
    return machine.put(set_todos(transcript, Model="completed", Tests="in_progress").say("Done"))


@pytest.mark.usefixtures("busy")
def test_steps_as_json(machine):
    (turn,) = machine.json("show", "--steps")["turns"]
    assert turn["files"] == [{"path": "src/a.py", "added": 1, "removed": 1}]
    assert turn["tasks"] == [{"text": "Model", "state": "done"}, {"text": "Tests", "state": "active"}]
    assert turn["calls"] == [
        {"name": "Edit", "target": "src/a.py", "outcome": "ok"},
        {"name": "Bash", "target": f"{CWD}/get http://x", "outcome": "failed"},
        {"name": "TodoWrite", "target": "", "outcome": "ok"},
    ]


@pytest.mark.usefixtures("busy")
def test_steps_as_plain_text(machine):
    assert machine.run("show", "--steps").stdout.split("\n\n")[2:] == [
        f"Steps:\n  Edit src/a.py (done)\n  Bash {CWD}/get http://x (failed)\n  TodoWrite (done)",
        "Done",
        "To-do list (1 of 2 done):\n  ☑ Model\n  ◐ Tests",
        "Changed:\n  src/a.py +1 −1",
        "",
    ]


def test_tasks_are_the_list_as_it_stood_at_the_turns_end(machine):
    transcript = Transcript().turn("Before", "1")
    set_todos(transcript.user("Plan"), Tax="pending").say("2").turn("Chat", "3")
    set_todos(transcript.user("Fail"), error=True, Wrong="pending").say("4")
    fork = transcript.last
    set_todos(transcript.user("Take back"), Undone="pending").say("5")
    machine.put(transcript.user("Instead", parent=fork).say("6"))
    turns = machine.json("show", "--steps")["turns"]
    texts = [[task["text"] for task in turn["tasks"]] for turn in turns]
    assert texts == [[], ["Tax"], ["Tax"], ["Tax"], ["Undone"], ["Tax"]]
    for turn in turns:
        assert machine.json("show", "--steps", "--turn", turn["turn"])["turns"] == [turn]
