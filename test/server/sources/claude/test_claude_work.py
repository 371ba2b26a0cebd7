"""Answers, and what a turn did."""

import json

import pytest

from outlines import reader_of, steps, turns, usage_in, usage_of, work_at
from session_outline.model.changes import changes
from session_outline.model.errors import UnreadableError
from session_outline.model.usage import Usage
from session_outline.model.work import Question, Todo
from transcript import CWD, Transcript, name_of, path_to, text

REFUSED = "The user doesn't want to proceed with this tool use."


def work_of(transcript, index=0):
    return work_at(reader_of(transcript), index)


def files(work):
    return [(name_of(change.path), change.added, change.removed) for change in changes(work, CWD)]


def test_adjacent_text_of_one_response_merges_but_not_across_a_call():
    transcript = Transcript().user("Go").say("Before", response="m").call("Read", {}, response="m")
    transcript.say("One", response="m").say("Two", response="m").say("  ")
    assert turns(transcript) == [("Go", "One\n\nTwo")]


def test_text_after_a_call_on_the_same_line_is_found():
    call = {"type": "tool_use", "id": "t", "name": "Read", "input": {}}
    transcript = Transcript().user("Go").blocks(text('a"}]'), call).user("More").blocks(call, text("After"))
    assert turns(transcript) == [("Go", 'a"}]'), ("More", "After")]


def test_errors_the_programs_own_lines_and_subagent_chatter_are_no_answer():
    transcript = Transcript().user("Go").say("Partial", model="<synthetic>").say("Chatter", isSidechain=True)
    transcript.say("API Error: 500", isApiErrorMessage=True).say("No response requested.", model="<synthetic>")
    [turn] = reader_of(transcript.user([text("[Request interrupted by user]")])).outline.turns
    assert (turn.answer, [segment.kind for segment in turn.segments]) == ("Partial", ["text", "error", "interrupted"])


def test_an_answer_stays_when_a_hook_draws_another():
    transcript = (
        Transcript().user("Go").say("Step").bash("ls").say("Done").user("Stop hook feedback:\nLint", isMeta=True)
    )
    [turn] = reader_of(transcript.say("Really done")).outline.turns
    assert [segment.text for segment in turn.answers] == ["Done", "Really done"]


def test_each_outcome_is_marked_as_what_it_is():
    transcript = (
        Transcript().user("Go").bash("a", "ok\n<system-reminder>x</system-reminder>\n").bash("b", "No", error=True)
    )
    transcript.bash("c", REFUSED + " To tell you how to proceed, the user said:\nkeep it", error=True)
    transcript.bash("d", REFUSED, error=True, toolCallEnded="stopped_during_run").call("Bash", {"command": "e"})
    calls = work_of(transcript).calls
    assert [call.outcome for call in calls] == ["ok", "failed", "refused", "interrupted", "pending"]
    assert (calls[0].output, calls[2].feedback) == ("ok", "keep it")


def test_changes_are_net_and_count_only_edits_that_were_made():
    transcript = Transcript().user("Go").edit("a.py", "1\n2\n", "1", "x").edit("a.py", "x\n2\n", "x", "y\nz")
    transcript.write("b.py", "1\n2\n3")
    for reason in (REFUSED, "String not found"):
        transcript.call("Edit", {"file_path": path_to("c.py"), "old_string": "a", "new_string": "b"}).result(
            reason, error=True
        )
    work = work_of(transcript)
    assert files(work) == [("a.py", 2, 1), ("b.py", 3, 0)]
    assert changes(work, CWD)[0].sides == ("1\n2\n", "y\nz\n2\n")


def test_a_change_by_someone_else_between_two_edits_is_not_in_the_diff():
    transcript = Transcript().user("Go").edit("a.py", "1\n", "1", "2").edit("a.py", "2\ntheirs\n3\n", "3", "4")
    assert changes(work_of(transcript), CWD)[0].sides == ("1\ntheirs\n3\n", "2\ntheirs\n4\n")


def test_without_the_whole_file_the_patch_gives_the_diff():
    transcript = Transcript().user("Go").call("Edit", {"file_path": "a.py", "old_string": "b", "new_string": "c"})
    transcript.result("ok", {"structuredPatch": [{"lines": [" a", "-b", "+c", "+d"]}]})
    [change] = changes(work_of(transcript), CWD)
    assert (change.added, change.removed, change.sides) == (2, 1, ("⋯\na\nb\n⋯\n", "⋯\na\nc\nd\n⋯\n"))


def test_plans_lists_and_questions():
    transcript = Transcript().user("Go").call("ExitPlanMode", {"plan": "# Plan"}).result("ok")
    transcript.call("TodoWrite", {"todos": [{"content": "A", "status": "in_progress"}]}).result("ok")
    transcript.call("AskUserQuestion", {"questions": [{"question": "Which?"}]}).result(
        "ok", {"answers": {"Which?": "Yen"}}
    )
    transcript.call("TaskCreate", {"subject": "B"}).result("ok", {"task": {"id": "7"}})
    plan, todos, question, _, task = work_of(
        transcript.call("TaskUpdate", {"taskId": "7", "status": "completed"}).result("ok")
    ).calls
    assert (plan.plan, todos.todos, task.todos) == ("# Plan", [Todo("A", "active")], [Todo("B", "done")])
    assert question.questions == [Question("Which?", "Yen")]


def test_a_response_on_several_lines_counts_once_from_its_last():
    transcript = (
        Transcript().user("Go").think("Hm", response="m", usage=(10, 1)).say("Done", response="m", usage=(10, 50))
    )
    reader = reader_of(transcript.system("turn_duration", durationMs=1500))
    work = work_at(reader, 0)
    assert usage_of(reader) == usage_in(work) == Usage(110, 50, 100, 0)
    assert (work.seconds, work.models) == (1.5, ["claude-test"])


@pytest.mark.parametrize(
    "layout", ["inline", "beside", "beside, before a resume", "folder", "running", "left behind", "no task"]
)
def test_a_subagent_nests_under_its_call_with_its_edits_and_tokens(machine, layout):
    parent = Transcript().user("Delegate").call("Agent", {"description": "Fix", "prompt": "Fix a.py"})
    child = Transcript(isSidechain=True, sessionId=parent.id).user("Fix a.py").edit("a.py", "x", "x", "y").say("Fixed.")
    child.records[0]["sessionId"] = "earlier" if "resume" in layout else parent.id
    child.records = child.records[layout == "no task" :]
    project = machine.put(parent).path.parent
    home = project.with_name("elsewhere") if layout == "left behind" else project
    if layout == "inline":
        parent.inline(child)
    else:
        child.save((project if layout.startswith("beside") else home / parent.id / "subagents") / "agent-a1.jsonl")
    if layout == "running":
        child.path.with_suffix(".meta.json").write_text(json.dumps({"toolUseId": parent.call_id}))
    else:
        parent.result("Fixed.", {"agentId": "a1"})
    Transcript(isSidechain=True, sessionId=parent.id).turn("Warmup", "Ready").save(project / "agent-w.jsonl")
    parent.say("Done.").save()

    reader = machine.reader()
    nested = work_at(reader, 0).calls[0].subagent
    assert (nested.turn.prompt, nested.turn.answer, steps(nested)[0][::2]) == ("Fix a.py", "Fixed.", ("Edit", "ok"))
    assert (reader.outline.turns[0].answer, files(work_at(reader, 0))) == ("Done.", [("a.py", 1, 1)])
    assert usage_of(reader).output_tokens == (15 if "resume" in layout else 25)


def test_parallel_inline_subagents_are_told_apart():
    parent = Transcript().user("Go").call("Task", {"prompt": "One"}).call("Task", {"prompt": "Two"})
    one, two = (Transcript(isSidechain=True).turn(task, task.upper()) for task in ("One", "Two"))
    parent.records += [two.records[0], one.records[0], one.records[1], two.records[1]]
    assert [call.subagent.turn.answer for call in work_of(parent).calls] == ["ONE", "TWO"]


def test_spilled_output_comes_from_the_sessions_own_folder(machine):
    notice = "<persisted-output>\nFull output saved to: /old/home/tool-results/{}\n\nPreview"
    transcript = machine.put(
        Transcript().user("Go").bash("a", notice.format("b1.txt")).bash("b", notice.format("gone.txt"))
    )
    spill = transcript.path.with_suffix("") / "tool-results" / "b1.txt"
    spill.parent.mkdir(parents=True)
    spill.write_text("All of it")
    reader = machine.reader()
    kept, gone = work_at(reader, 0).calls
    assert reader.output(kept) == "All of it"
    with pytest.raises(UnreadableError, match="no longer"):
        reader.output(gone)


def test_a_fork_is_known_by_the_id_that_its_copied_history_keeps(machine):
    machine.put(Transcript().user("Copied", sessionId="original").user("Own"))
    assert machine.reader().outline.forked_from == "original"


def test_sessions_joined_in_one_file_are_no_fork(machine):
    machine.put(Transcript().user("A", sessionId="one").user("B", sessionId="another"))
    assert machine.reader().outline.forked_from is None


def test_the_shape_of_a_session():
    transcript = Transcript().user("A", forkedFrom={"sessionId": "other"}).user("B", gitBranch="fix")
    outline = reader_of(transcript.raw(type="pr-link", prUrl="https://example.com/pull/7")).outline
    assert (outline.branches, outline.forked_from) == (["main", "fix"], "other")
    assert outline.pull_request == "https://example.com/pull/7"


def test_a_new_call_after_history_that_was_written_again_is_kept():
    transcript = Transcript().user("A").bash("ls").say("a").user("B").bash("pwd")
    transcript.records += transcript.records
    assert steps(work_at(reader_of(transcript.bash("date")), 1)) == [("Bash", "pwd", "ok"), ("Bash", "date", "ok")]
