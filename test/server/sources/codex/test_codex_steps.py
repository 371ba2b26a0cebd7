"""Steps, and the subagents that they start."""

import json

import pytest

from outlines import reader_of, steps, usage_of, work_at
from rollout import PATCH, Rollout
from session_outline.model.usage import Usage


@pytest.fixture
def rollout(machine):
    return Rollout(machine.codex).user("Go")


def steps_of(rollout, index=0):
    return steps(work_at(reader_of(rollout), index))


def test_each_kind_of_item_is_a_step(rollout):
    rollout.item("ImageView", id="1", path="a.png")
    rollout.item("ImageGeneration", id="2", status="completed", revised_prompt="A cart", result="AAAA")
    rollout.item(
        "DynamicToolCall", id="3", namespace="app", tool="find", arguments={"query": "x"}, success=False, error="No"
    )
    rollout.item("FunctionCallOutput", id="4", name="page", output=[{"type": "input_text", "text": "Opened"}])
    reader = reader_of(rollout)
    assert [(call.name, call.target, call.outcome, call.output) for call in work_at(reader, 0).calls] == [
        ("view_image", "a.png", "ok", ""),
        ("image_generation", "A cart", "ok", ""),
        ("app.find", "x", "failed", "No"),
        ("page", "", "ok", "Opened\n"),
    ]
    assert reader.outline.problems == {}


def test_an_item_and_its_call_are_one_step_in_either_order(rollout):
    rollout.tool("view_image", None, path="a.png").item("ImageView", id=rollout.call_id, path="a.png").output("")
    rollout.item("ImageGeneration", id="g", revised_prompt="A cart").model("image_generation_call", id="g")
    assert steps_of(rollout) == [("view_image", "a.png", "ok"), ("image_generation", "A cart", "ok")]


@pytest.mark.parametrize(
    ("script", "target"),
    [
        ('const r = await tools.exec_command({"cmd":"echo \\"a\\""});\ntext(r.output);', 'echo "a"'),
        ("await Promise.all([tools.exec_command({cmd: 'ls'}), tools.shell_command({command: `pwd`})])", "ls; pwd"),
        (f"await tools.apply_patch({json.dumps(PATCH)})", "a.js, b.js"),
        ("await tools.web__run({})", "web__run"),
    ],
)
def test_a_script_without_events_shows_what_it_runs(rollout, script, target):
    assert steps_of(rollout.call("exec", "Script completed", input=script)) == [("exec", target, "ok")]


def test_a_scripts_command_stays_beside_its_patch_where_only_that_has_an_event(rollout):
    rollout.call("exec", None, input="await tools.apply_patch(p); await tools.exec_command({cmd: 'make'})")
    rollout.event("patch_apply_end", call_id="p", changes={"a.js": {"type": "add"}}).output("Script completed")
    assert steps_of(rollout) == [("apply_patch", "a.js", "ok"), ("exec", "make", "ok")]


def test_a_command_that_is_run_again_after_a_steer_is_shown_once_in_each_turn(rollout):
    script = "tools.exec_command({cmd: 'ls'})"
    rollout.call("exec", None, input=script).ran("ls").output("Script completed").user("Again", steer=True)
    rollout.call("exec", None, input=script).ran("ls", code=1).output("Script completed")
    assert steps_of(rollout, 0) == [("shell", "ls", "ok")]
    assert steps_of(rollout, 1) == [("shell", "ls", "failed")]


def test_the_outline_names_the_paths_that_the_work_edits(rollout):
    patch = PATCH.replace("@@ f", "*** Move to: c.js\n@@ f").replace("*** End", "*** Delete File: d.js\n*** End")
    work = work_at(reader_of(rollout.call("apply_patch", "Success", input=patch)), 0)
    assert sorted(work.turn.touched) == [edit.path for edit in work.calls[0].edits] == ["a.js", "c.js", "d.js"]


def test_a_result_before_its_call(rollout):
    rollout.call("apply_patch", "Success", input=PATCH)
    rollout.records[-2:] = reversed(rollout.records[-2:])
    assert steps_of(rollout) == [("apply_patch", "a.js, b.js", "ok")]


def test_a_call_waits_until_a_new_task_shows_that_it_was_cut_off(rollout):
    assert steps_of(rollout.tool("exec_command", None, cmd="make")) == [("exec_command", "make", "pending")]
    assert steps_of(rollout.turn("Again", "Done.")) == [("exec_command", "make", "interrupted")]
    assert [segment.kind for segment in reader_of(rollout).outline.turns[0].segments] == ["interrupted"]


def test_history_that_children_copied_counts_once(machine):
    parent = Rollout(machine.codex, paginated=False).user("One").spent(100, 100).done().user("Two")
    for task in ("A", "B", "C"):
        parent.spawn(machine.codex, task, copied=True).user(task).spent(100, 100).spent(107, 7).say(task.lower()).save()
    parent.save()
    reader = machine.reader()
    assert usage_of(reader) == Usage(121)
    assert [call.subagent.turn.answer for call in work_at(reader, 1).calls] == ["a", "b", "c"]


def test_words_typed_to_a_child_are_told_from_those_that_its_parent_sent(machine, rollout):
    child = rollout.spawn(machine.codex, "Look").turn("Look", "Seen.")
    rollout.tool("send_input", "{}", target=child.id, message="More").save()
    child.turn("More", "Seen more.").user("Fix it too").call("apply_patch", "Success", input=PATCH).say("Fixed.").save()
    work = work_at(machine.reader(), 0)
    assert work.exchanges == [("Ada", "Fix it too", "Fixed.")]
    assert len(machine.json("search", "fix it too")) == 1
    assert [call.subagent.turn.answer for call in work.calls] == ["Seen.", "Seen more."]
    assert [edit.path for edit in work.calls[0].subagent.calls[0].edits] == ["a.js", "b.js"]


@pytest.mark.parametrize("place", ["child", "parent"])
def test_a_failed_childs_error(machine, rollout, place):
    child = rollout.spawn(machine.codex, "Look").user("Look")
    if place == "child":
        child.done(error={"message": "Quota"})
    else:
        rollout.tool("wait_agent", json.dumps({"status": {child.id: {"errored": "Quota"}}}))
    child.save()
    rollout.save()
    call = work_at(machine.reader(), 0).calls[0]
    assert call.outcome == "failed"
    assert call.output == "Quota"


def test_a_review_opens_to_its_reviewer_though_they_share_a_task(machine):
    parent = Rollout(machine.codex).begin().item("EnteredReviewMode", user_facing_hint="main").say("Fine.").save()
    child = Rollout(machine.codex, start=parent.time, source={"subagent": "review"}, parent_thread_id=parent.id)
    child.event("task_started", turn_id=parent.task).user("Review", steer=True).say("No findings.").save()
    assert work_at(machine.reader(), 0).calls[0].subagent.turn.answer == "No findings."
