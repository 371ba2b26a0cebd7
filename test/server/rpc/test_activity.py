"""What a running turn does arrives with the change, and nobody has to ask for it."""

import json

import pytest

from transcript import Transcript


def steps(sidecar):
    return [
        (step["depth"], step.get("name"), step["text"]) for step in sidecar.head.get("activity", {}).get("steps", ())
    ]


def start_subagent(parent, call_id, task):
    child = Transcript(isSidechain=True, sessionId=parent.id).user(task)
    child.save(parent.path.with_suffix("") / "subagents" / "agent-a1.jsonl")
    child.path.with_suffix(".meta.json").write_text(json.dumps({"toolUseId": call_id}))
    return child


def test_the_latest_steps_and_the_files_come_and_go_with_the_status(machine):
    transcript = machine.put(Transcript().user("Go"))
    agent = machine.agent(transcript.id, status="busy")
    sidecar = machine.sidecar()
    transcript.bash("ls").write("src/a.py", "x").say("Testing").call("Bash", {"command": "pytest"}).save()
    sidecar.until(lambda: steps(sidecar) == [(0, "Write", "a.py"), (0, None, "Testing"), (0, "Bash", "pytest")])
    assert sidecar.head["activity"]["files"] == ["a.py"]
    assert sidecar.head["activity"]["turn"] == sidecar.rows[0]["key"]
    agent.update(status="idle")
    sidecar.until(lambda: "activity" not in sidecar.head)


@pytest.mark.parametrize("in_background", [False, True])
def test_a_subagents_steps_come_although_the_transcript_does_not_change(machine, in_background):
    parent = Transcript().user("Go").call("Agent", {"description": "Fix", "prompt": "Fix a.py"})
    if in_background:
        parent.result("Started.", {"agentId": "a1"})
    machine.agent(machine.put(parent).id, status="busy")
    sidecar = machine.sidecar()
    child = start_subagent(parent, parent.call_id, "Fix a.py").edit("a.py", "x", "x", "y").save()
    sidecar.until(lambda: steps(sidecar) == [(0, "Agent", "Fix"), (1, "Edit", "a.py")])
    child.call("Bash", {"command": "pytest"}).save()
    sidecar.until(lambda: steps(sidecar)[-1] == (1, "Bash", "pytest"))
    assert sidecar.head["activity"]["files"] == ["a.py"]


def test_an_earlier_row_is_told_when_only_its_subagent_has_edited(machine):
    parent = Transcript().user("Go").call("Agent", {"prompt": "Fix"}).result("Started.", {"agentId": "a1"})
    child = start_subagent(machine.put(parent.turn("Next", "Yes")), parent.call_id, "Fix")
    sidecar = machine.sidecar()
    assert "changes" not in sidecar.about("details")
    first, second = sidecar.rows
    child.edit("a.py", "x", "x", "y").save()
    sidecar.until(lambda: sidecar.rows[0]["revision"] != first["revision"])
    assert sidecar.rows[1] == second
    assert sidecar.about("details")["changes"] == {"files": 1, "added": 1, "removed": 1}


def test_a_row_is_told_when_its_call_gets_a_result_in_a_later_turn(machine):
    transcript = Transcript().user("Go").call("Bash", {"command": "sleep 9"})
    machine.put(transcript.attach("queued_command", prompt="Also this", commandMode="prompt"))
    sidecar = machine.sidecar()
    assert sidecar.about("steps", fold="earlier", start=0, count=1)["steps"][0]["outcome"] == "pending"
    before = sidecar.rows[0]["revision"]
    transcript.result("ok").save()
    sidecar.until(lambda: sidecar.rows[0]["revision"] != before)
    assert sidecar.about("steps", fold="earlier", start=0, count=1)["steps"][0]["outcome"] == "ok"


def test_nothing_is_sent_while_nothing_happens(machine):
    parent = machine.put(Transcript().user("Go").call("Agent", {"prompt": "Fix"}))
    start_subagent(parent, parent.call_id, "Fix").bash("ls").save()
    machine.agent(parent.id, status="busy")
    sidecar = machine.sidecar()
    sidecar.until(lambda: len(steps(sidecar)) == 2 and "spending" in sidecar.head)
    sent = sidecar.changes
    sidecar.stays(lambda: sidecar.changes == sent, 2.5)
