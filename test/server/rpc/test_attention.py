"""What the sidecar says unasked of waits and of finished turns, and what it takes over from the one before."""

import os
import shutil
import time

import pytest

from agent import now
from repository import Repository, git
from rollout import Rollout
from systems import command_after
from transcript import START, Transcript, native, path_to

# Where only the clock tells whether a pid was reused, an entry may not be much older than its process.
LENIENT = command_after("import session_outline.system.processes as processes; processes._CLOCK_SLACK = 120")
QUESTION = {"questions": [{"question": "Which database?", "options": [{"label": "A"}]}]}


def told_once(sidecar, name):
    sidecar.until(lambda: sidecar.told(name))
    sidecar.stays(lambda: len(sidecar.told(name)) == 1, 0.4)
    return sidecar.told(name)[0]


@pytest.mark.parametrize(
    ("calls", "words"),
    [
        ([("Bash", {"command": "npm publish"})], "Bash: npm publish"),
        ([("Write", {"file_path": path_to("src/a.py"), "content": "x"})], "Write: src/a.py"),
        ([("Bash", {"command": "first"}), ("Bash", {"command": "second"})], "Bash: first"),
        ([("AskUserQuestion", QUESTION)], "Which database?"),
        ([("ExitPlanMode", {"plan": "# Plan"})], "Approve the plan?"),
        ([], "permission prompt"),
    ],
)
def test_a_wait_says_what_for(machine, calls, words):
    session = machine.put(Transcript().user("Go").bash("ls"))
    agent = machine.agent(session.id, status="busy")
    patient = command_after("import session_outline.rpc.attention as attention; attention._LOOKS_FOR_REQUEST = 100")
    sidecar = machine.sidecar(command=[*patient, "serve"])  # On a busy machine the call is read late.
    for call in calls:
        session.call(*call, response="one").save()
    agent.wait_for()
    sidecar.until(lambda: [item["waitingFor"] for item in sidecar.told("attention")[-1]["waiting"]] == [words])
    assert told_once(sidecar, "wait")["session"]["waitingFor"] == words
    sidecar.until(lambda: sidecar.session.get("waitingFor") == words)


@pytest.mark.parametrize("ours", [True, False])
def test_an_agent_of_another_checkout_is_told_of_only_in_a_terminal_of_the_window(machine, ours):
    shop, tree = Repository(machine.folder / "shop").folder, machine.folder / "feature"
    git(shop, "worktree", "add", str(tree))
    agent = machine.agent(machine.session(cwd=str(shop)).id, cwd=str(shop))
    sidecar = machine.sidecar(tree)
    sidecar.ask("terminals", processes=[os.getpid() if ours else sidecar.process.pid])
    agent.wait_for()
    sidecar.until(lambda: sidecar.session["status"] == "waiting" and len(sidecar.told("wait")) == ours)
    sidecar.stays(lambda: len(sidecar.told("wait")) == len(sidecar.told("attention")[-1]["waiting"]) == ours)


@pytest.mark.parametrize(("seconds", "long"), [(5, False), (40, True)])
def test_the_end_of_a_turn_is_told_once_and_its_waits_count_towards_its_length(machine, seconds, long):
    agent = machine.agent(machine.session().id, startedAt=now(), status="idle")
    agent.update(startedAt=now() - 90_000, statusUpdatedAt=now() - 90_000)
    sidecar = machine.sidecar(command=[*LENIENT, "serve"])
    agent.update(status="waiting", waitingFor="permission prompt", promptedAt=now() - seconds * 1000)
    sidecar.until(lambda: sidecar.told("wait"))
    agent.update(status="busy")
    sidecar.until(lambda: sidecar.session["status"] == "working")
    agent.update(status="idle")
    assert told_once(sidecar, "finished")["long"] is long


def test_a_dialog_or_a_scripted_run_finishes_nothing(machine):
    agent = machine.agent(machine.session().id)
    script = machine.agent(machine.session().id, entrypoint="sdk-cli", status="busy")
    sidecar = machine.sidecar()
    agent.wait_for("dialog open")
    sidecar.until(lambda: sidecar.session["status"] == "waiting")
    agent.update(status="idle")
    script.update(status="idle")
    sidecar.stays(lambda: sidecar.told("finished") == [])


def test_a_codex_turn_ends_by_its_transcript(machine):
    rollout = Rollout(machine.codex, start=time.time() - 50).user("Go").save()
    sidecar = machine.sidecar()
    assert sidecar.session["status"] == "working"
    rollout.say("Done").done().save()
    assert told_once(sidecar, "finished")["long"] is True


def test_a_turn_that_ended_while_the_window_was_closed_is_told_without_a_notification(machine):
    session = machine.session()
    agent = machine.agent(session.id, status="busy", promptedAt=now() - 99_000)
    first = machine.sidecar()
    memory = told_once(first, "remember")
    agent.update(status="idle")
    finished = told_once(machine.sidecar(options={"memory": memory}), "finished")
    assert (finished["session"]["id"], finished["long"]) == (session.id, False)


def test_a_session_that_is_shown_is_not_pinned_and_the_next_prompt_takes_the_view(machine):
    old, new = machine.session("Old"), machine.session("New", start=START + 99)
    sidecar = machine.sidecar()
    assert sidecar.ask("show", session=old.id) is None
    sidecar.until(lambda: sidecar.shown == old.id)
    new.time = time.time()
    new.user("More").save()
    sidecar.until(lambda: sidecar.shown == new.id)


def test_only_a_pin_shows_another_projects_session_and_a_pin_moves(machine):
    ours, other = machine.session(), machine.session(cwd="/elsewhere")
    sidecar = machine.sidecar()
    assert sidecar.ask("show", session=other.id) == other.id
    assert sidecar.ask("show", session=ours.id) == ours.id


@pytest.mark.parametrize("acted_since", [False, True])
def test_after_a_restart_the_same_session_is_followed(machine, acted_since):
    old, new = machine.session("Old"), machine.session("New", start=START + 99)
    sidecar = machine.sidecar(
        options={"shown": {"session": old.id, "at": (START + (50 if acted_since else 500)) * 1000}}
    )
    sidecar.stays(lambda: sidecar.shown == (new if acted_since else old).id)
    assert sidecar.head["pinned"] is False


def test_a_deleted_transcript_is_said_by_title_also_while_it_runs(machine):
    session = machine.session("Fix the cart")
    agent = machine.agent(session.id)
    sidecar = machine.sidecar()
    session.path.unlink()
    sidecar.until(lambda: "“Fix the cart” was deleted" in sidecar.head.get("trouble", ""))
    agent.update(name="Cart", startedAt=now() - 99_000, promptedAt=now() - 60_000)
    assert "“Cart” was deleted" in machine.sidecar(command=[*LENIENT, "serve"]).head["trouble"]
    machine.session("Again", id=session.id)
    sidecar.until(lambda: sidecar.prompts == ["Again"])


@pytest.mark.parametrize("pinned", [True, False])
def test_a_mistyped_location_is_named(machine, pinned):
    session, typo = machine.session(), str(machine.folder / "cluade")
    Rollout(machine.codex).turn("Codex", "Here").save()
    sidecar = machine.sidecar(options={"locations": {"claude": typo}, "pinned": session.id if pinned else None})
    sidecar.until(lambda: typo in str(sidecar.head.get("missingStores")).replace("\\\\", "\\"))
    if pinned:
        assert typo in sidecar.head["trouble"]
        assert "deleted" not in sidecar.head["trouble"]
    assert typo in machine.run("list", "--location", f"claude={typo}").stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("previousPaths", native("/old/shop")),
        ("previousPaths", ["relative"]),
        ("previousPaths", [1]),
        ("sources", ["cluade"]),
        ("sources", "claude"),
        ("sources", None),
        ("locations", {"cluade": "/x"}),
        ("locations", {"claude": 1}),
        ("locations", []),
    ],
)
def test_a_wrong_setting_is_named_once_and_costs_nothing_else(machine, name, value):
    old, _ = machine.session("Old"), machine.session("New", start=START + 99)
    machine.session("Elsewhere", cwd="/elsewhere")
    options = {name: value, "pinned": old.id}
    sidecar = machine.sidecar(options=options)
    sidecar.notify("workspace/didChangeConfiguration", {"settings": options})
    assert f"sessionOutline.{name}" in told_once(sidecar, "window/showMessage")["message"]
    assert sidecar.prompts == ["Old"]
    assert len(sidecar.sessions()) == 2


def test_the_sessions_of_a_removed_worktree_stay_also_for_the_next_sidecar(machine):
    shop, tree = Repository(machine.folder / "shop").folder, machine.folder / "elsewhere" / "spike"
    git(shop, "worktree", "add", str(tree))
    ids = {machine.session(cwd=str(tree)).id for _ in range(2)}
    sidecar = machine.sidecar(shop)
    memory = told_once(sidecar, "remember")
    git(shop, "worktree", "remove", str(tree))
    sidecar.notify("workspace/didChangeConfiguration", {"settings": {}})
    sidecar.stays(lambda: {item["id"] for item in sidecar.sessions()} == ids)
    later = machine.sidecar(shop, options={"memory": memory})
    later.until(lambda: later.shown in ids)
    assert [item["place"] for item in later.sessions()] == ["worktree spike"] * 2


@pytest.mark.parametrize("packed", [False, True])
def test_a_removed_worktree_that_was_named_after_the_project_is_known_by_its_branch(machine, packed):
    shop, tree = Repository(machine.folder / "shop").folder, machine.folder / "shop-tax"
    git(shop, "worktree", "add", "-b", "feature/tax", str(tree))
    ours = machine.session(cwd=str(tree), gitBranch="feature/tax")
    machine.session(cwd=str(machine.folder / "shop-old"))
    machine.session(cwd=str(machine.folder / "shop-new"), gitBranch="unknown")
    shutil.copytree(tree, machine.folder / "shop-copy")
    machine.session(cwd=str(machine.folder / "shop-copy"), gitBranch="feature/tax")
    git(shop, "worktree", "remove", str(tree))
    if packed:
        git(shop, "pack-refs", "--all")
    assert machine.ids(shop) == [ours.id]
