"""Results that stand apart from their calls, and the to-do list across turns."""

from itertools import permutations

import pytest

from outlines import read_all, reader_of, work_at
from session_outline.model.work import Todo
from transcript import Transcript, path_to


def create(transcript, subject, number):
    return transcript.call("TaskCreate", {"subject": subject}).result("Made.", {"task": {"id": number}})


def update(transcript, number, **fields):
    return transcript.call("TaskUpdate", {"taskId": number, **fields}).result("Updated.")


def last_list(reader, index):
    return work_at(reader, index).calls[-1].todos


@pytest.mark.parametrize(
    ("output", "marks"),
    [("Cut off.", {"toolDenialKind": "interrupted", "toolCallEnded": "end_unknown"}), ("[Tool call interrupted]", {})],
)
def test_a_call_cut_off_by_a_crash_is_interrupted(output, marks):
    [call] = work_at(reader_of(Transcript().user("Go").bash("sleep 9", output, error=True, **marks)), 0).calls
    assert call.outcome == "interrupted"


@pytest.mark.parametrize("prompts_between", [0, 1, 2])
def test_a_result_can_precede_its_call(prompts_between):
    transcript = Transcript().user("Go").write("a.py", "1")
    result, call = transcript.records.pop(), transcript.records.pop()
    transcript.records.append(result)
    for number in range(prompts_between):
        transcript.user(f"More {number}", uuid=f"prompt {number}", parent=f"parent {number}")
    transcript.records.append(call)
    [found] = work_at(reader_of(transcript), prompts_between).calls
    assert found.outcome == "ok"
    assert [edit.path for edit in found.edits] == [path_to("a.py")]


@pytest.mark.parametrize("order", list(permutations(range(4))))
def test_the_list_keeps_earlier_tasks_whichever_turn_is_opened_first(order):
    transcript = create(create(Transcript().user("Plan"), "Tax", "1"), "Tests", "2")
    update(transcript.user("Start"), "1", status="in_progress")
    update(transcript.user("Drop"), "1", status="deleted")
    update(create(transcript.user("Finish"), "Docs", "3"), "2", status="completed", subject="All tests")
    reader = reader_of(transcript)
    assert {index: last_list(reader, index) for index in order} == {
        0: [Todo("Tax", "pending"), Todo("Tests", "pending")],
        1: [Todo("Tax", "active"), Todo("Tests", "pending")],
        2: [Todo("Tests", "pending")],
        3: [Todo("All tests", "done"), Todo("Docs", "pending")],
    }


def test_a_rewind_takes_back_no_task():
    transcript = create(Transcript().user("Plan"), "One", "1")
    branch = transcript.last
    update(create(transcript.user("Abandoned"), "Two", "2"), "1", status="in_progress")
    reader = reader_of(create(transcript.user("Instead", parent=branch), "Three", "3"))
    assert last_list(reader, 2) == [Todo("One", "active"), Todo("Two", "pending"), Todo("Three", "pending")]


def test_the_list_follows_a_growing_file_and_ignores_failed_calls(machine):
    transcript = machine.put(Transcript().user("Plan").call("TaskCreate", {"subject": "Tax"}))
    reader = machine.reader()
    assert last_list(reader, 0) is None
    transcript.result("Task #4 created successfully: Tax")
    transcript.call("TaskUpdate", {"taskId": "9", "status": "completed"}).result("Not found", {"success": False})
    update(transcript.user("Go"), "4", status="completed").save()
    read_all(reader)
    assert last_list(reader, 1) == [Todo("Tax", "done")]


def test_a_task_whose_result_precedes_its_call_is_listed():
    transcript = create(Transcript().user("Plan"), "Tax", "5")
    transcript.records[-2:] = transcript.records[:-3:-1]
    assert last_list(reader_of(update(transcript.user("Go"), "5", status="completed")), 1) == [Todo("Tax", "done")]
