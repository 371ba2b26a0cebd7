"""Which session is current, and the status of each, with real processes standing in for the agent."""

import os
import time

import pytest

from agent import now
from outlines import linux_only
from session_outline.sessions.status import status_of
from session_outline.system.processes import is_alive_by_clock
from transcript import START, Transcript


@pytest.fixture
def two(machine):
    return machine.session("Old"), machine.session("New", start=START + 100)


def statuses(machine):
    return [item["status"] for item in machine.json("list")]


def test_a_resumed_session_is_current_before_it_writes(machine, two):
    old, new = two
    sidecar = machine.sidecar()
    agent = machine.agent(old.id)
    sidecar.until(lambda: sidecar.shown == old.id)
    assert machine.json("show")["id"] == old.id
    assert any(f"Switched to {old.id}: it was the last to be started" in line for line in sidecar.log)
    agent.switch(new.id)
    sidecar.until(lambda: sidecar.shown == new.id)


def test_output_alone_never_takes_the_view_but_a_prompt_does(machine, two):
    old, new = two
    sidecar = machine.sidecar()
    old.time = START + 200
    old.bash("ls").say("More").user("<task-notification>Done</task-notification>").title("Late").save()
    sidecar.until(lambda: sidecar.told("attention"))
    sidecar.stays(lambda: sidecar.shown == new.id)
    assert machine.json("show")["id"] == new.id
    old.user("Typed").save()
    sidecar.until(lambda: sidecar.shown == old.id)


@pytest.mark.parametrize("entrypoint", ["cli", "claude-vscode"])
def test_a_scripted_run_is_marked_and_never_takes_the_view_from_a_live_one(machine, two, entrypoint):
    machine.agent(two[0].id, entrypoint=entrypoint)
    sidecar = machine.sidecar()
    script = machine.session("Script", start=time.time() + 5, entrypoint="sdk-cli")
    with machine.agent(script.id, entrypoint="sdk-cli"):
        sidecar.stays(lambda: sidecar.shown == two[0].id)
    sidecar.stays(lambda: sidecar.shown == two[0].id)
    assert [item["id"] for item in sidecar.sessions() if item.get("scripted")] == [script.id]


def test_a_lone_touch_switches_and_many_do_not(machine, two):
    old, new = two
    third = machine.session(start=START - 100)
    sidecar = machine.sidecar()
    for session in (old, new, third):
        session.path.touch()
    sidecar.stays(lambda: sidecar.shown == new.id, 1.5)
    old.path.touch()
    sidecar.until(lambda: sidecar.shown == old.id)


def test_a_session_with_no_file_shows_as_new_and_fills_in(machine, two):
    sidecar, fresh = machine.sidecar(), Transcript(start=time.time())
    machine.agent(fresh.id)
    sidecar.until(lambda: sidecar.session["title"] == "New session" and sidecar.rows == [])
    machine.put(fresh.user("First"))
    sidecar.until(lambda: sidecar.prompts == ["First"])


def test_a_reader_is_offered_the_switch(machine, two):
    old, new = two
    sidecar = machine.sidecar()
    sidecar.ask("reading", reading=True)
    machine.agent(old.id)
    sidecar.until(lambda: sidecar.head.get("other", {}).get("id") == old.id)
    assert sidecar.shown == new.id
    sidecar.ask("reading", reading=False)
    sidecar.until(lambda: sidecar.shown == old.id)


def test_focusing_a_terminal_switches_unless_pinned(machine, two):
    first, second = (machine.agent(session.id) for session in two)
    sidecar = machine.sidecar()
    assert sidecar.ask("locate", terminal=first.process.pid, follow=True) == two[0].id
    sidecar.until(lambda: sidecar.shown == two[0].id)
    assert sidecar.ask("locate", terminal=sidecar.process.pid, follow=True) is None
    sidecar.ask("pin", session=two[0].id)
    sidecar.ask("locate", terminal=second.process.pid, follow=True)
    sidecar.stays(lambda: sidecar.shown == two[0].id)


def test_a_tab_names_a_session_only_beyond_doubt(machine, two):
    machine.agent(two[0].id, entrypoint="claude-vscode")
    sidecar = machine.sidecar()

    def locate(label, view="mainThreadWebview-claudeVSCodePanel"):
        return sidecar.ask("locate", tab={"viewType": view, "label": label})

    assert (locate("Claude Code"), locate("Old", "markdown.preview")) == (two[0].id, None)
    machine.agent(two[1].id, entrypoint="claude-vscode")
    sidecar.until(lambda: sidecar.shown == two[1].id)
    assert [locate(label) for label in ("Claude Code", "New", "Ol…", "…")] == [None, two[1].id, two[0].id, None]


def test_statuses(machine):
    session = machine.session()
    assert statuses(machine) == ["unknown"]
    agent = machine.agent(session.id)
    for recorded, expected in [("busy", "working"), ("shell", "idle"), ("waiting", "waiting"), ("novel", "unknown")]:
        agent.update(status=recorded)
        assert statuses(machine) == [expected]
    agent.path.unlink()
    assert statuses(machine) == ["ended"]
    session.time = time.time() - 2
    session.say("Still going").save()
    assert statuses(machine) == ["unknown"]


def test_a_killed_agent_does_not_stay_working(machine):
    agent = machine.agent(machine.session().id, status="busy")
    sidecar = machine.sidecar()
    assert sidecar.session["status"] == "working"
    agent.process.kill()  # And not reaped: a zombie is no agent.
    sidecar.until(lambda: sidecar.session["status"] == "ended")


@linux_only(reason="only Linux has /proc and namespaces of pids")
@pytest.mark.parametrize(
    ("field", "value", "status"), [("procStart", "1", "ended"), ("pidDomain", "linux::pid:[1]", "unknown")]
)
def test_an_entry_counts_only_for_the_process_that_wrote_it(machine, field, value, status):
    machine.agent(machine.session().id, status="busy", **{field: value})
    assert statuses(machine) == [status]


@pytest.mark.parametrize("platform", ["darwin", "win32"])
def test_the_rule_for_processes_elsewhere(machine, platform):
    agent = machine.agent("s")
    pid = agent.process.pid
    assert is_alive_by_clock(pid, "", time.time(), platform) is True
    assert is_alive_by_clock(pid, "", time.time() - 60, platform) is False
    assert is_alive_by_clock(pid, "linux::pid:[1]", time.time(), platform) is None
    assert is_alive_by_clock(pid, "", None, platform) is None
    agent.kill()
    assert is_alive_by_clock(pid, "", time.time(), platform) is False


def test_a_transcripts_own_word_that_it_is_working_lapses():
    assert [status_of(None, False, "working", quiet) for quiet in (5, 500)] == ["working", "unknown"]


def test_a_half_written_entry_is_skipped_and_tried_again(machine):
    agent = machine.agent(machine.session().id, status="busy")
    sidecar = machine.sidecar()
    agent.path.write_text('{"pid":')
    agent.path.with_name("1.json").write_text('{"pid": 1, "sessionId": "../../x"}')
    sidecar.stays(lambda: sidecar.session["status"] == "working" and len(sidecar.sessions()) == 1)
    agent.update(status="idle")
    sidecar.until(lambda: sidecar.session["status"] == "idle")


def test_each_new_wait_is_told_once_and_old_ones_and_dialogs_never(machine, two):
    first, second = (machine.agent(session.id) for session in two)
    first.wait_for()
    sidecar = machine.sidecar(open_view=False)
    sidecar.until(lambda: sidecar.told("attention"))
    sidecar.until(lambda: [item["id"] for item in sidecar.told("attention")[-1]["waiting"]] == [two[0].id])
    second.wait_for("dialog open")
    sidecar.stays(lambda: sidecar.told("wait") == [])
    second.wait_for("input needed")
    sidecar.until(lambda: len(sidecar.told("attention")[-1]["waiting"]) == 2)
    two[1].say("More").save()
    sidecar.until(lambda: sidecar.told("wait"))
    sidecar.stays(lambda: [wait["session"]["waitingFor"] for wait in sidecar.told("wait")] == ["input needed"])


def test_running_sessions_come_first_with_what_they_do(machine, two):
    two[0].call("Bash", {"command": "pytest"}).save()
    machine.agent(two[0].id, status="busy", promptedAt=now())
    first, second = machine.sidecar().sessions(exact=True)
    assert (first["id"], first["activity"], "activity" in second) == (two[0].id, "Bash pytest", False)


def test_routes(machine, two):
    agent, odd = machine.agent(two[0].id, entrypoint="claude-vscode"), machine.session(id="--help; rm")
    sidecar = machine.sidecar()
    running, ended = (sidecar.ask("route", session=session.id) for session in two)
    assert running["processes"][:2] == [agent.process.pid, os.getpid()]
    assert (running["panel"]["link"], "resume" in running) == (f"/open?session={two[0].id}", False)
    assert ended["resume"]["command"] == ["claude", "--resume", two[1].id]
    assert "resume" not in sidecar.ask("route", session=odd.id)
