"""What is typed and what is not, in Cursor's database and in its transcripts."""

import json
from contextlib import closing

import pytest

from composer import Composer, Database, message, query, user_folder_here, write_transcript
from outlines import pairs, reader_of, steps, turns, work_at
from session_outline.model.session import BEFORE_FIRST_PROMPT, UNREADABLE_PROMPT
from session_outline.sessions.catalogue import Catalogue
from session_outline.sources import open_sources
from session_outline.system.workspace import Workspace
from transcript import CWD, encode

FIRST_LIST = {"todos": [{"id": "1", "content": "Model", "status": "pending"}, {"id": "2", "content": "Tests"}]}
UPDATE = {"merge": True, "todos": [{"id": "1", "status": "completed"}, {"id": "3", "content": "Docs"}]}
MERGED = [("Model", "done"), ("Tests", "pending"), ("Docs", "pending")]


@pytest.fixture
def composer():
    with closing(Database(user_folder_here() / "globalStorage" / "state.vscdb")) as database:
        yield Composer(database)


def use(name, arguments):
    return message("assistant", "", {"type": "tool_use", "name": name, "input": arguments})


@pytest.mark.parametrize(
    "block",
    [
        "<agent_skills>\nMany.\n</agent_skills>",
        "<new_context>a</new_context>\n<other_context kind='b'>c</other_context>",
        "<rules>Follow the <user_query> tag.</rules>",
    ],
)
def test_an_injected_block_is_neither_prompt_nor_title(machine, block):
    write_transcript(machine, "c1", [message("user", block), query("Go"), message("assistant", "Done.")])
    assert pairs(machine.reader().outline) == [("Go", "Done.")]
    assert machine.listings()[0].summary.title == "Go"


def test_a_title_comes_with_the_first_prompt_after_unprompted_work(machine):
    path = write_transcript(machine, "c1", [message("assistant", "Before")])
    catalogue = Catalogue(open_sources(), Workspace([CWD]))
    assert catalogue.refresh()[0].summary.title == BEFORE_FIRST_PROMPT
    with path.open("ab") as file:
        file.write(encode([query("Go")]))
    assert catalogue.refresh()[0].summary.title == "Go"


def test_markup_that_was_typed_stays():
    typed = ["<div>Hi</div>", "<my_tag>a</my_tag> is wrong"]
    assert turns(encode(message("user", text) for text in typed)) == [(text, None) for text in typed]


def test_an_answer_stays_when_a_notification_draws_another(machine, composer):
    notice = message("user", "<system_notification>Build done</system_notification>")
    data = encode([query("Go"), message("assistant", "Started."), notice, message("assistant", "Passed.")])
    composer.turn("Go", "Started.").bubble(1, text="Build done", isSimulatedMsg=True).bubble(2, text="Passed.").save()
    for reader in (reader_of(data), machine.reader()):
        (turn,) = reader.outline.turns
        assert [segment.text for segment in turn.segments] == ["Started.", "Build done", "Passed."]
        assert len(turn.answers) == 2


def test_a_transcripts_work_without_a_prompt_and_its_keys(machine):
    lost, glued = (
        encode([query("Lost")])[:-9] + b"\n",
        encode([message("assistant", "Cut")])[:-9] + encode([query("Glued")]),
    )
    reply = encode([message("assistant", "a")])
    write_transcript(machine, "c1", []).write_bytes(
        reply.join([b"", encode([query("One")]), lost, glued, encode([query("Two")]), b""])
    )
    outline = machine.reader().outline
    assert [turn.reason or turn.prompt for turn in outline.turns] == [
        BEFORE_FIRST_PROMPT,
        "One",
        UNREADABLE_PROMPT,
        "Glued",
        "Two",
    ]
    assert [turn.key for turn in outline.turns if turn.prompt in ("One", "Two")] == ["c1 0", "c1 1"]
    assert len({turn.key for turn in outline.turns}) == 5


def test_the_databases_work_without_a_prompt(machine, composer):
    composer.bubble(2, text="Before").turn("One", "1").headers.append({"bubbleId": "lost", "type": 1})
    composer.bubble(2, text="2").save()
    found = [(turn.reason, turn.answer) for turn in machine.reader().outline.turns]
    assert found == [(BEFORE_FIRST_PROMPT, "Before"), (None, "1"), (UNREADABLE_PROMPT, "2")]


def test_a_todo_list_keeps_the_tasks_of_earlier_turns(machine, composer):
    data = encode([query("One"), use("TodoWrite", FIRST_LIST), query("Two"), use("TodoWrite", UPDATE)])
    composer.bubble(1, text="One").tool("todo_write", FIRST_LIST).bubble(1, text="Two").tool(
        "todo_write", UPDATE
    ).save()
    for reader in (reader_of(data), machine.reader()):
        assert work_at(reader, 1).calls[0].todos == MERGED
        assert work_at(reader, 0).calls[0].todos == [("Model", "pending"), ("Tests", "pending")]


def test_questions_and_plans_are_shown_and_found(machine, composer):
    asked = {"questions": [{"id": "q", "prompt": "Which unit?", "options": [{"id": "m", "label": "Metres"}]}]}
    answer = {"answers": [{"questionId": "q", "selectedOptionIds": ["m"], "freeformText": "or furlongs"}]}
    composer.bubble(1, text="Go").tool("ask_question", asked, answer).tool("create_plan", {"plan": "Convert"}).save()
    question, plan = work_at(machine.reader(), 0).calls
    assert question.questions == [("Which unit?", "Metres\nor furlongs")]
    assert plan.plan == "Convert"
    assert len(machine.json("search", "furlongs")) == len(machine.json("search", "convert")) == 1


def test_a_call_that_a_later_prompt_left_running_was_interrupted(machine, composer):
    for prompt in ("One", "Two"):
        composer.bubble(1, text=prompt).tool("run_terminal_cmd", {"command": "make"}, status="loading")
    composer.save()
    assert [steps(work_at(machine.reader(), index))[0][2] for index in (0, 1)] == ["interrupted", "pending"]


def test_a_failed_subagents_error(machine, composer):
    error = json.dumps({"clientVisibleErrorMessage": "Quota"})
    composer.bubble(1, text="Go").tool("task_v2", {"prompt": "Look"}, result={}, status="error", error=error).save()
    assert work_at(machine.reader(), 0).calls[0].output == "Quota"


def test_two_subagents_with_one_task_each_get_their_call(machine, composer):
    children = [Composer(composer.database).turn("Look", report).save().id for report in "ab"]
    composer.bubble(1, text="Go").tool("task_v2", {"prompt": "Look"}).tool("task_v2", {"prompt": "Look"})
    composer.save(subagentComposerIds=children)
    assert [call.subagent.turn.answer for call in work_at(machine.reader(), 0).calls] == ["a", "b"]


def test_more_conversations_than_one_slice_are_all_listed(machine, composer):
    ids = {Composer(composer.database, name="Chat").turn("Go", "a").save().id for _ in range(450)}
    assert set(machine.ids()) == ids
