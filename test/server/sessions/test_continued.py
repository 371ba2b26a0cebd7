"""Sessions that go on in the background under a new id, and forks that run there."""

import json
import re
import subprocess
import time

import pytest

from agent import now
from editing import Editor
from outlines import pairs, read_all, steps, usage_of, work_at
from project import SHARED
from session_outline import Sessions
from session_outline.model.changes import edits_of
from session_outline.model.jobs import finish
from sidecar import COMMAND
from transcript import CWD, START, Transcript


def copy_of(old, since=0, **more):
    """As Claude Code copies a conversation: the same messages, under another id."""
    new = Transcript(old.cwd, old.time + 1, sessionKind="bg", **more).raw(type="mode", mode="normal")
    new.records += [item | {"sessionId": new.id, "sessionKind": "bg"} for item in old.records[since:] if "uuid" in item]
    new.last = old.last
    return new


def mark(old, new):
    old.raw(type="continued-in", timestamp=old.stamp(), sessionId=old.id, continuedInSessionId=new.id)
    return old.raw(type="cost-state", sessionId=old.id).save()


def continued(machine, old, since=0):
    new = machine.put(copy_of(old, since))
    mark(old, new)
    return new


def put_job(machine, session, **state):
    path = machine.claude / "jobs" / session.id[:8] / "state.json"
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps({"sessionId": session.id} | state))


def fork_of(machine, parent, intent="Another way"):
    fork = copy_of(parent)
    put_job(machine, fork, intent=intent, createdAt=fork.stamp(), forkParentSessionId=parent.id)
    return machine.put(fork.queue("enqueue", intent).queue("dequeue").turn(intent, "Forked."))


def shown(machine, *words):
    return [(turn["prompt"], turn["answer"]) for turn in machine.json("show", *words)["turns"]]


@pytest.fixture
def old(machine):
    return machine.put(Transcript().user("One").bash("ls").say("1").compact("So far").user("Two").bash("pwd"))


@pytest.fixture(params=[0, 4], ids=["all copied", "copied since the compaction"])
def new(request, machine, old):
    return continued(machine, old, request.param).bash("date").say("2").turn("Three", "3").save()


WHOLE = [("One", "1"), ("Two", "2"), ("Three", "3")]


def test_it_is_listed_once_under_the_new_id(machine, new):
    assert [(item["id"], item["title"]) for item in machine.json("list")] == [(new.id, "One")]


def test_every_id_and_its_start_give_the_whole_conversation(machine, old, new):
    for name in (old.id, old.id[:8], new.id, new.id[:8]):
        assert machine.json("show", name)["id"] == new.id
        assert shown(machine, name) == WHOLE


def test_the_library_finds_it_by_the_old_id(old, new):
    assert Sessions(cwd=CWD).path_of(old.id) == new.path


def test_the_revision_of_the_old_id_changes_with_the_new_file(old, new):
    sessions = Sessions(cwd=CWD)
    sessions.path_of(old.id)
    token = sessions.revision(old.id)
    new.say("More").save()
    assert sessions.changed_since(token, old.id)


def test_nothing_copied_is_doubled(machine, new):
    reader = machine.reader()
    assert len(reader.outline.compactions) == 1
    assert steps(work_at(reader, 1)) == [("Bash", "pwd", "ok"), ("Bash", "date", "ok")]
    assert usage_of(reader).output_tokens == 6 * 5
    assert reader.outline.problems == {}


def test_search_and_export_hold_each_prompt_once(machine, new):
    document = machine.json("export", new.id)["document"]
    assert re.findall(r"```text\n(\w+)\n", document) == ["One", "Two", "Three"]
    assert [len(machine.json("search", prompt)) for prompt in ("One", "Two", "Three")] == [1, 1, 1]


def test_it_is_no_fork_even_if_its_copies_keep_the_old_id(machine, old):
    new = Transcript(start=old.time + 5)
    new.records += old.records
    mark(old, machine.put(new.turn("Three", "3")))
    session = machine.json("show", new.id)
    assert session["forked_from"] is None
    assert len(session["turns"]) == 3


def test_a_new_file_without_messages_has_the_old_conversation(machine, old):
    new = continued(machine, old, since=len(old.records))
    assert machine.ids() == [new.id]
    assert shown(machine, new.id) == [("One", "1"), ("Two", None)]


def test_the_old_id_stays_until_the_new_one_has_a_file_or_a_process(machine, old):
    new = copy_of(old)
    mark(old, new)
    assert machine.ids() == [old.id]
    machine.agent(new.id, kind="bg", unwatched=True)
    assert machine.ids() == [new.id]
    assert shown(machine, new.id) == [("One", "1"), ("Two", None)]


def test_a_chain_is_one_conversation(machine, old, new):
    third = continued(machine, new).turn("Four", "4").save()
    assert machine.ids() == [third.id]
    assert shown(machine, old.id) == shown(machine, new.id) == [*WHOLE, ("Four", "4")]


def test_sessions_that_name_each_other_are_both_listed(machine, old, new):
    mark(new, old)
    assert set(machine.ids()) == {old.id, new.id}


def test_typing_in_the_old_session_lists_both(machine, old, new):
    sidecar = machine.sidecar()
    old.turn("Back here", "b").save()
    sidecar.until(lambda: {item["id"] for item in machine.json("list")} == {old.id, new.id})
    sidecar.stays(lambda: {item["id"] for item in sidecar.sessions()} == {old.id, new.id})


@pytest.mark.parametrize("size", [10, 100_000])
def test_what_nobody_typed_after_the_marker_changes_nothing(machine, old, new, size):
    old.attach("hook_success", content="x" * size).save()
    assert machine.ids() == [new.id]


def test_a_late_line_in_the_old_file_is_read(machine, old, new):
    reader = machine.reader()
    old.say("Late").save()
    assert [segment.text for segment in read_all(reader).turns[1].segments] == ["Late", "2"]
    assert pairs(reader.outline)[-1] == ("Three", "3")
    assert machine.ids() == [new.id]


def test_subagents_of_the_old_id_are_found(machine):
    old = Transcript().user("Delegate").call("Agent", {"description": "Fixer", "prompt": "Fix it"})
    machine.put(old.result("Done.", {"agentId": "a1"}).say("Fixed."))
    child = Transcript(isSidechain=True, sessionId=old.id).user("Fix it").write("cart.py", "x\n").say("Written.")
    child.save(old.path.with_suffix("") / "subagents" / "agent-a1.jsonl")
    continued(machine, old).turn("Next", "n").save()
    assert work_at(machine.reader(), 0).calls[0].subagent.turn.answer == "Written."
    assert len(machine.json("search", "--file", "cart.py")) == 1


def test_backups_of_the_old_id_are_found(machine):
    editor = Editor(machine, machine.folder / "shop").put("a.py", "\tone\n" + "more\n" * 5000)
    old = machine.put(editor.prompt("Edit").edit("a.py", "one", "two").say("Done.").transcript)
    for record in old.records:
        record.get("toolUseResult", {}).pop("originalFile", None)
    old.path.write_bytes(bytes(old))
    continued(machine, old).turn("Next", "n").save()
    [made] = edits_of(work_at(machine.reader(editor.folder), 0), old.cwd)
    assert len(made.edit.before.lines) == 5001


def test_a_stored_pin_follows(machine, old, new):
    machine.session("Later", start=START + 500)
    sidecar = machine.sidecar(options={"pinned": old.id})
    assert sidecar.shown == new.id
    assert sidecar.head["pinned"]


@pytest.mark.parametrize("held_by", ["pin", "reading", "focus"])
def test_an_open_view_carries_on_in_the_new_file(machine, old, held_by):
    agent = machine.agent(old.id)
    sidecar = machine.sidecar()
    if held_by == "reading":
        sidecar.ask("reading", reading=True)
    other = machine.session("Elsewhere", start=time.time() - 1)
    sidecar.until(lambda: other.id in (sidecar.shown, sidecar.head.get("other", {}).get("id")))
    if held_by == "pin":
        sidecar.ask("pin", session=old.id)
    if held_by == "focus":
        sidecar.ask("locate", terminal=agent.process.pid, follow=True)
    sidecar.until(lambda: sidecar.shown == old.id)
    new = continued(machine, old)
    sidecar.until(lambda: sidecar.shown == new.id)
    new.turn("Three", "3").save()
    sidecar.until(lambda: sidecar.prompts == ["One", "Two", "Three"])


def test_a_tab_carries_on_in_the_new_file(machine, old):
    sidecar = machine.sidecar()
    sidecar.ask("openView", view="tab", session=old.id)
    sidecar.until(lambda: sidecar.told("change"))
    new = continued(machine, old).turn("Three", "3").save()
    sidecar.until(lambda: "Three" in [row["text"] for update in sidecar.told("change") for row in update["after"]])
    assert sidecar.told("change")[-1]["head"]["session"]["id"] == new.id


def test_following_in_a_terminal_carries_on_in_the_new_file(machine, old):
    line = [*COMMAND, "show", old.id, "--follow", "--json", "--cwd", CWD]
    with subprocess.Popen(line, stdout=subprocess.PIPE) as process:
        try:
            prompts = [json.loads(process.stdout.readline())["prompt"] for _ in range(2)]
            continued(machine, old).user("Three").save()
            prompts.append(json.loads(process.stdout.readline())["prompt"])
        finally:
            process.kill()
    assert prompts == ["One", "Two", "Three"]


def test_a_fork_names_its_origin(machine, old):
    assert machine.json("show", fork_of(machine, old).id)["forked_from"] == old.id


def test_the_job_of_another_session_names_no_origin(machine, old):
    put_job(machine, old, sessionId="another", forkParentSessionId="parent")
    assert machine.json("show", old.id)["forked_from"] is None


def test_a_continued_fork_keeps_its_origin(machine, old):
    new = continued(machine, fork_of(machine, old)).turn("On", "o").save()
    assert machine.json("show", new.id)["forked_from"] == old.id


def test_a_fork_takes_the_view_only_when_it_is_typed_in(machine, old):
    sidecar = machine.sidecar()
    fork = fork_of(machine, old)
    machine.agent(fork.id, kind="bg", unwatched=True, promptedAt=now())
    sidecar.stays(lambda: len(sidecar.sessions()) == 2 and sidecar.shown == old.id)
    assert machine.json("show")["id"] == old.id
    fork.user("Typed here").save()
    sidecar.until(lambda: sidecar.shown == fork.id)


def test_a_prompt_in_an_attached_background_session_is_an_act(machine, old):
    fork = fork_of(machine, old)
    machine.agent(fork.id, kind="bg", promptedAt=now())
    assert machine.json("show")["id"] == fork.id


def test_a_background_run_without_a_file_has_the_time_of_its_status(machine, old):
    agent = machine.agent("fresh", kind="bg", unwatched=True)
    assert machine.listings()[0].summary.last_active == agent.entry["statusUpdatedAt"] / 1000
    assert machine.json("show")["id"] == old.id


@pytest.mark.skipif(not SHARED.is_dir(), reason="there is no ../shared")
def test_the_recording(machine):
    recording = SHARED / "recordings" / "claude-2.1.358-fork-background"
    machine.restore(recording)
    old, fork, new = json.loads((recording / "expected.json").read_bytes())
    assert machine.ids() == [new["id"], fork["id"]]
    assert shown(machine, old["id"]) == [(turn["prompt"], turn["answer"]) for turn in new["turns"]]
    assert [machine.json("show", item["id"])["forked_from"] for item in (fork, new)] == [old["id"], None]
    assert finish(machine.listings()[1].entry.prompted()) == 0
