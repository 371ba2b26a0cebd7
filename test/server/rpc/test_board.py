"""The Sessions view, as the sidecar pushes it."""

import json
import os
import re
import sys
import time

import pytest

from agent import now
from rollout import Rollout
from session_outline.rpc.board_rows import grouped
from sidecar import folder_of
from transcript import BLOG, CWD, START, Transcript, path_to

DAY = 86400


def open_board(sidecar, **params):
    sidecar.ask("openBoard", **{"all": False, "closed": [], "pages": {}, "utcOffset": 0} | params)
    sidecar.until(lambda: sidecar.told("board") and not sidecar.told("board")[-1]["loading"])
    return sidecar


def groups(sidecar):
    return {group["label"]: group for group in sidecar.told("board")[-1]["groups"]}


def titles(sidecar):
    return {label: [row["session"]["title"] for row in group["rows"]] for label, group in groups(sidecar).items()}


def descriptions(sidecar):
    return {row["session"]["title"]: row["description"] for group in groups(sidecar).values() for row in group["rows"]}


def recent(prompt, **more):
    return Transcript(start=time.time() - 20, **more).user(prompt)


def age(session, days):
    os.utime(session.path, (time.time() - days * DAY,) * 2)


def test_the_groups_in_their_order_with_what_each_session_does(machine):
    waiting = machine.put(recent("Upgrade").call("Bash", {"command": "npm publish"}))
    working = machine.put(recent("Gift cards").call("Bash", {"command": "pytest -q"}))
    done = machine.put(Transcript(start=time.time() - 250).user("Flaky").edit("a.py", "a\nb\n", "b", "c\nd").say("Ok"))
    machine.session("Old", start=START - 3 * 365 * DAY)
    machine.agent(waiting.id).update(status="waiting", waitingFor="permission prompt", statusUpdatedAt=now() - 125_000)
    machine.agent(working.id, status="busy")
    machine.agent(done.id)
    noon = round((DAY / 2 - time.time() % DAY) / 60)
    sidecar = open_board(machine.sidecar(), utcOffset=noon)
    expected = {
        "Upgrade": "Bash: npm publish · 2m",
        "Gift cards": "Bash pytest -q",
        "Flaky": "done 4m ago · +2 \N{MINUS SIGN}1",
    }
    sidecar.until(lambda: expected.items() <= descriptions(sidecar).items())
    assert list(titles(sidecar).items()) == [
        ("Needs you", ["Upgrade"]),
        ("Working", ["Gift cards"]),
        ("Today", ["Flaky"]),
        ("Earlier", ["Old"]),
    ]
    assert descriptions(sidecar)["Old"].endswith(", 2023")


@pytest.mark.parametrize(("hours_east", "group"), [(0, "today"), (-2, "yesterday"), (21, "yesterday")])
def test_a_day_begins_at_the_users_midnight(machine, hours_east, group):
    midnight = START - START % DAY
    machine.session(start=midnight + 3600)
    assert len(grouped(machine.listings(), midnight + 4 * 3600, hours_east * 3600)[group]) == 1


def test_a_change_of_status_or_step_is_pushed(machine):
    session = machine.put(recent("Go").say("Ok"))
    agent = machine.agent(session.id)
    sidecar = open_board(machine.sidecar())
    agent.update(status="busy")
    sidecar.until(lambda: titles(sidecar) == {"Working": ["Go"]})
    todos = [{"content": "Write the tests", "status": "in_progress", "activeForm": "Write the tests"}]
    session.call("TodoWrite", {"todos": todos}).result("ok").save()
    sidecar.until(lambda: descriptions(sidecar) == {"Go": "Write the tests"})


def test_a_hidden_view_is_sent_nothing(machine):
    agent = machine.agent(machine.session().id)
    sidecar = open_board(machine.sidecar())
    sidecar.ask("closeBoard")
    sent = len(sidecar.told("board"))
    agent.update(status="busy")
    sidecar.until(lambda: sidecar.session["status"] == "working")
    sidecar.stays(lambda: len(sidecar.told("board")) == sent)


def test_only_the_rows_in_sight_are_read_and_a_long_group_comes_in_pages(machine):
    for number in range(60):
        machine.put(Transcript(start=START + number * 10).user(f"S{number}").write("a.py", "x\n"))
    sidecar = open_board(machine.sidecar(), closed=["earlier"])
    sidecar.stays(lambda: not any("+" in text for text in descriptions(sidecar).values()))
    assert groups(sidecar)["Earlier"]["more"] == 10
    open_board(sidecar, pages={"earlier": 2})
    sidecar.until(lambda: sum("+1" in text for text in descriptions(sidecar).values()) == 60)


def test_a_row_names_its_root_where_there_are_several(machine):
    machine.session("Shop", cwd=path_to("src"))
    machine.session("Blog", cwd=BLOG)
    sidecar = open_board(machine.sidecar())
    assert "shop" not in descriptions(sidecar)["Shop"]
    added = [folder_of(BLOG) | {"name": "My Blog"}]
    sidecar.notify("workspace/didChangeWorkspaceFolders", {"event": {"added": added, "removed": []}})
    sidecar.until(lambda: "Blog" in descriptions(sidecar))
    assert {title: text.split(" · ")[0] for title, text in descriptions(sidecar).items()} == {
        "Shop": "shop",
        "Blog": "My Blog",
    }


def test_all_projects_are_listed_on_request_and_their_status_is_followed(machine):
    machine.session("Shop")
    agent = machine.agent(machine.session("Blog", cwd=BLOG).id, cwd=BLOG)
    sidecar = open_board(machine.sidecar(), all=True)
    assert descriptions(sidecar)["Blog"].startswith("blog · ")
    agent.wait_for()
    sidecar.until(lambda: titles(sidecar).get("Needs you") == ["Blog"])
    assert sidecar.told("attention")[-1]["waiting"] == []
    open_board(sidecar)
    sidecar.until(lambda: list(descriptions(sidecar)) == ["Shop"])


def test_a_secret_in_a_request_is_masked(machine):
    secret = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3lM6"
    machine.agent(machine.put(recent("Go").call("Bash", {"command": f"login {secret}"})).id).wait_for()
    sidecar = open_board(machine.sidecar())
    sidecar.until(lambda: descriptions(sidecar) == {"Go": "Bash: login [masked]"})
    assert secret not in json.dumps(sidecar.notes)


@pytest.mark.skipif(sys.platform == "darwin", reason="on macOS the folders past the first few are polled")
@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_prompt_in_any_of_many_folders_raises_an_event(machine, agent):
    def session(number):
        if agent == "codex":
            return (
                Rollout(machine.codex, day=f"2026/01/{number + 1:02}", start=START + number * 9).turn("A", "B").save()
            )
        return machine.session(cwd=f"{CWD}/part{number}", start=START + number * 9)

    oldest, *_ = [session(number) for number in range(30)]
    without_polls = "import session_outline.live.follower as f, session_outline.cli as c; f.POLL = 1e6; c.main()"
    sidecar = machine.sidecar(command=[sys.executable, "-c", without_polls, "serve"])
    time.sleep(0.7)  # For the scans that start-up asked for, which would find the line too.
    oldest.time = START + 999
    oldest.user("Typed").save()
    sidecar.until(lambda: sidecar.prompts[-1:] == ["Typed"])


def test_sessions_with_under_a_week_left_are_marked_and_told_of_once(machine):
    for title, days in (("Safe", 22.5), ("Soon", 26.5), ("Overdue", 31)):
        age(machine.session(title), days)
    age(Rollout(machine.codex).turn("Codex", "Kept").save(), 29)
    sidecar = open_board(machine.sidecar())
    marks = {title: text.split(" · ")[:-1] for title, text in descriptions(sidecar).items()}
    assert marks == {"Safe": [], "Soon": ["expires in 3 days"], "Overdue": ["due for deletion"], "Codex": []}
    assert groups(sidecar)["Earlier"]["description"] == "4 · 2 expiring"
    machine.session("Another")
    sidecar.until(lambda: "Another" in descriptions(sidecar))
    [notice] = sidecar.told("expiring")
    assert notice["count"] == 2
    assert f'"cleanupPeriodDays": 3650 in {machine.claude / "settings.json"}' in notice["advice"]


@pytest.mark.parametrize(
    ("settings", "marked"),
    [('{"cleanupPeriodDays": 365}', 0), ('{"cleanupPeriodDays": 10}', 2), ('{"cleanupPeriodDays": "x"}', 1), ("{", 1)],
)
def test_the_agents_own_setting_decides_and_doctor_says_how_to_keep_them(machine, settings, marked):
    age(machine.session(), 5)
    age(machine.session(), 28)
    (machine.claude / "settings.json").write_text(settings)
    assert len(re.findall("expires in|due for deletion", machine.run("list").stdout)) == marked
    report = machine.run("doctor").stdout
    assert (f"With under a week left: {marked}" in report) == bool(marked)
    assert "cleanupPeriodDays" in report
