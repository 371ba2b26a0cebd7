"""Codex's rollouts."""

import json
import time

import pytest

from outlines import pairs, reader_of, rewound, steps, turns, usage_in, usage_of, work_at
from rollout import PATCH, Rollout, new_id, pack, zstd
from session_outline import read_session
from session_outline.model.changes import changes
from session_outline.model.usage import Usage
from transcript import CWD, PNG, START, encode, path_to


@pytest.fixture(params=[True, False], ids=["paginated", "legacy"])
def rollout(request, machine):
    return Rollout(machine.codex, paginated=request.param)


def test_prompts_come_from_events_without_their_ide_wrapper(rollout):
    rollout.message("user", "# AGENTS.md instructions").turn("<div> or <span>?", "Span.")
    rollout.turn("# Context from my IDE setup:\nx\n## My request for Codex:\nExplain\n", "Sums.")
    rollout.user("# Files mentioned by the user:\n## My request:\nWait").user(
        "A form has ## My request: in it", steer=True
    )
    rollout.say("Both.").done().message(
        "user", "<user_shell_command>\n<command>\nls\n</command>\n<result>\nOutput:\na\n</result>"
    )
    assert turns(rollout) == [
        ("<div> or <span>?", "Span."),
        ("Explain", "Sums."),
        ("Wait", None),
        ("A form has ## My request: in it", "Both."),
        ("!ls", None),
    ]


def test_the_bare_layout(machine):
    def message(role, words):
        return {"type": "message", "role": role, "content": [{"type": "input_text", "text": words}]}

    rollout = Rollout(machine.codex).save()
    opening = [{"id": rollout.id, "timestamp": "2025-08-01T00:00:00Z"}, {"record_type": "state"}]
    opening.append(message("user", f"<environment_context>\n<cwd>{CWD}</cwd></environment_context>"))
    rollout.path.write_bytes(encode([*opening, message("user", "<b>Hi"), message("assistant", "Hello")]))
    assert (pairs(machine.reader().outline), machine.reader().outline.problems) == ([("<b>Hi", "Hello")], {})


def test_steps_edits_errors_and_images(rollout):
    rollout.event("task_started", turn_id=new_id())
    rollout.model(
        "message", role="user", content=[{"type": "input_image", "image_url": f"data:image/png;base64,{PNG}"}]
    )
    rollout.event("user_message", message="Go", local_images=["a.png"])
    rollout.call(
        "shell",
        json.dumps({"output": "No", "metadata": {"exit_code": 2}}),
        arguments='{"command":["bash","-lc","ls x"]}',
    )
    rollout.call("exec_command", "Process exited with code 0\nOutput:\nerror-free", arguments='{"cmd":"cat"}')
    rollout.call("apply_patch", "Success.", input=PATCH).call("apply_patch", "patch rejected by user", input=PATCH)
    work = work_at(reader_of(rollout.done(error={"message": "Quota"})), 0)
    assert [outcome for _, _, outcome in steps(work)] == ["failed", "ok", "ok", "refused"]
    assert [(change.path, change.added, change.removed) for change in changes(work, CWD)] == [
        (path_to("a.js"), 1, 0),
        (path_to("b.js"), 1, 1),
    ]
    assert (work.calls[0].target, work.images[0].data, work.turn.segments[-1].kind) == ("ls x", PNG, "error")


def test_in_code_mode_events_stand_for_the_script_even_when_they_land_late(machine):
    rollout = Rollout(machine.codex).user("One").call("exec", None, input="run('ls'); patch()").ran("ls")
    change = {path_to("a.js"): {"type": "update", "unified_diff": "@@ -1 +1 @@\n-a\n+b\n"}}
    rollout.item("FileChange", changes=change, status="completed").output("Script completed")
    first = (
        rollout.call("exec", "Script running", input="run('sleep 8')")
        .call("exec", "Script completed", input="1 + 1")
        .task
    )
    reader = reader_of(rollout.done().turn("Two", "2").ran("sleep 8", code=1, task=first))
    assert steps(work_at(reader, 0)) == [
        ("shell", "ls", "ok"),
        ("apply_patch", path_to("a.js"), "ok"),
        ("shell", "sleep 8", "failed"),
        ("exec", "1 + 1", "ok"),
    ]
    assert (steps(work_at(reader, 1)), reader.outline.turns[0].touched) == ([], {path_to("a.js")})


def test_running_totals_count_only_when_they_change(rollout):
    rollout.user("One").spent(10, 10).spent(10, 10).done().user("Two").spent(10, 99).spent(25, 15)
    reader = reader_of(rollout.event("token_count", info=None))
    assert (usage_of(reader), usage_in(work_at(reader, 1))) == (Usage(25), Usage(15))


def test_a_legacy_backtrack_and_what_a_fork_inherits_of_it(machine):
    parent = (
        Rollout(machine.codex, paginated=False).turn("A", "a").turn("B", "b").event("thread_rolled_back", num_turns=1)
    )
    parent.turn("C", "c").save()
    fork = Rollout(machine.codex, paginated=False, start=START + 99, forked_from_id=parent.id)
    fork.records += parent.records
    fork.turn("D", "d").save()
    assert rewound(reader_of(parent).outline) == ["B"]
    assert (turns(fork), machine.reader().outline.forked_from) == ([("A", "a"), ("C", "c"), ("D", "d")], parent.id)
    assert len(machine.json("search", "c")) == 1


def test_a_backtrack_into_a_new_file_is_followed_live(machine):
    first = Rollout(machine.codex).turn("A", "a")
    base = first.base()
    first.turn("B", "b").save()
    sidecar = machine.sidecar()
    second = Rollout(
        machine.codex,
        id=first.id,
        ordinal=base["end_ordinal_exclusive"],
        history_base=base,
        day="2026/06/01",
        start=START + 99,
    )
    second.user("C").save()
    sidecar.until(
        lambda: [(row["text"], "rewound" in row) for row in sidecar.rows] == [("A", False), ("B", True), ("C", False)]
    )
    second.say("c").save()
    sidecar.until(lambda: "unanswered" not in sidecar.rows[2])
    assert (len(sidecar.sessions()), len(read_session(second.path).turns)) == (1, 3)


def test_a_paginated_fork_reads_a_packed_base_up_to_its_cut_and_survives_its_loss(machine):
    parent = Rollout(machine.codex).turn("A", "a")
    fork = Rollout(
        machine.codex, ordinal=parent.ordinal, history_base=parent.base(), forked_from_id=parent.id, start=START + 99
    )
    fork.turn("Fork", "f").save()
    packed = pack(parent.turn("Later", "l").save())
    assert pairs(machine.reader().outline) == [("A", "a"), ("Fork", "f")]
    packed.unlink()
    assert pairs(machine.reader().outline) == [("Fork", "f")]


def test_an_old_days_file_is_resumed(machine):
    old = Rollout(machine.codex, day="2025/01/01").turn("Old", "o").save()
    Rollout(machine.codex, start=START + 99).turn("New", "n").save()
    sidecar = machine.sidecar()
    old.time = time.time()
    old.user("Back").save()
    sidecar.until(lambda: sidecar.prompts == ["Old", "Back"] and sidecar.session["status"] == "working")
    old.done().save()
    sidecar.until(lambda: sidecar.session["status"] == "unknown")
    assert sidecar.ask("route", session=old.id)["resume"]["command"] == ["codex", "resume", old.id]


def test_a_child_is_nested_and_not_listed(machine):
    parent = Rollout(machine.codex).user("Delegate").call("spawn_agent", None, arguments='{"message":"Check it"}')
    source = {"subagent": {"thread_spawn": {"parent_thread_id": parent.id}}}
    child = Rollout(machine.codex, source=source, subagent_history_start_ordinal=5).user("Inherited")
    child.model("agent_message", content=[{"type": "input_text", "text": "Payload:\n"}]).call(
        "apply_patch", "Success", input=PATCH
    )
    child.say("Fine.").line("token_usage_record", {"response_id": "r", "usage": {"output_tokens": 7}}).save()
    parent.item("SubAgentActivity", id=parent.call_id, agent_thread_id=child.id).output("{}").say("Done.").save()
    reader = machine.reader()
    nested = work_at(reader, 0).calls[0].subagent
    assert (machine.ids(), nested.turn.prompt, nested.turn.answer) == ([parent.id], "Check it", "Fine.")
    assert (len(changes(work_at(reader, 0), CWD)), usage_of(reader).output_tokens) == (2, 7)


def test_a_reviews_findings_are_not_the_previous_prompts_answer(rollout):
    rollout.turn("A", "a").event("entered_review_mode", target={"type": "baseBranch"}, user_facing_hint="against main")
    assert turns(rollout.say("Findings")) == [("A", "a"), ("/review against main", "Findings")]


def test_titles_archives_and_a_damaged_one(machine):
    kept, broken = (Rollout(machine.codex).turn("Prompt", "a").save() for _ in range(2))
    (machine.codex / "archived_sessions").mkdir()
    packed = pack(kept)
    packed.rename(machine.codex / "archived_sessions" / packed.name)
    pack(broken).write_bytes(zstd.compress(bytes(broken))[:-9])
    Rollout(machine.codex, cwd="/elsewhere").turn("Other", "a").save()
    (machine.codex / "session_index.jsonl").write_bytes(
        encode({"id": kept.id, "thread_name": name} for name in ("Old", "New"))
    )
    assert [(item["agent"], item["title"], item["status"]) for item in machine.json("list")] == [
        ("codex", "New", "ended")
    ]
    assert machine.json("show")["title"] == "New"
    assert f"{broken.path.name}.zst: the archive is damaged" in machine.run("doctor").stdout


def test_a_file_saved_again_with_a_stray_line_and_numbers_in_other_forms(machine):
    usage = {"input_tokens": 5.0, "output_tokens": "7"}
    rollout = Rollout(machine.codex).turn("A", "a").line("token_usage_record", {"usage": usage}).save()
    rollout.path.write_bytes(b"\xef\xbb\xbf# exported\r\n" + bytes(rollout).replace(b"\n", b"\r\n"))
    assert (pairs(machine.reader().outline), usage_of(machine.reader())) == ([("A", "a")], Usage(5, 7))
