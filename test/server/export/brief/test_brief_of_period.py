"""The brief of all the sessions of some time."""

import re
import time

import pytest

from session_outline.export.brief import BUDGET, BriefWriter
from transcript import BLOG, START, Transcript


def brief_since(machine, since=START):
    return BriefWriter().of_period(machine.listings(), since)


def headings(brief):
    return re.findall(r"^##+ (.*)", brief, re.MULTILINE)


def test_sessions_are_by_branch_with_the_latest_first(machine):
    for number, (prompt, branch) in enumerate([("Old", "main"), ("Tax", "main"), ("Cards", "cards"), ("Docs", "main")]):
        machine.session(prompt, start=START + 1000 * number, gitBranch=branch)
    assert headings(brief_since(machine, START + 500)) == ["Branch `main`", "Docs", "Tax", "Branch `cards`", "Cards"]


def test_only_the_turns_that_ran_in_that_time_are_told(machine):
    transcript = Transcript().title("Cart").turn("Before", "One.").user("Through midnight")
    transcript.time += 1000
    machine.put(transcript.say("Two.").turn("After", "Three."))
    assert re.findall(r"\*\*Turn \d\.\*\* (.*)", brief_since(machine, START + 500)) == ["Through midnight", "After"]


@pytest.mark.parametrize("original_goes_on", [False, True])
def test_shared_turns_are_told_under_the_original(machine, original_goes_on):
    original = Transcript().title("Cart").turn("Shared prompt", "One.")
    fork = Transcript(start=START + 100)
    fork.records, fork.last = list(original.records), original.last
    machine.put(fork.title("Fork").turn("Only in the fork", "Two."))
    if original_goes_on:
        original.time += 1000
        original.turn("Later", "Three.")
    machine.put(original)
    brief = brief_since(machine)
    told = {part.partition("\n")[0]: part for part in brief.split("### ")}
    assert "Shared prompt" in told["Cart"]
    assert "Shared prompt" not in told["Fork"]
    assert f"its first turns are those of `{original.id[:8]}`" in told["Fork"]


def test_a_session_with_nothing_to_tell_has_a_line_and_an_id_of_its_own(machine):
    machine.put(Transcript(id="01a2d539-aaaa-4000-8000-000000000000").command("/model"))
    machine.put(Transcript(id="01a2d539-abbb-4000-8000-000000000000", start=START - 9000).turn("Old", "Yes."))
    assert "\n- `01a2d539-aa` /model\n" in brief_since(machine)


def test_work_is_kept_before_talk(machine):
    for number in range(10):
        transcript = Transcript(start=START + 1000 * number).turn(f"Task {number}", "Sure.").user("Build it")
        transcript.call("ExitPlanMode", {"plan": "# Cards\nAdd a column."}).result("Approved.")
        for name, lines in {"main.go": 50, "tax.go": 4, "a.go": 3, "b.go": 2, "main_test.go": 90, "c.go": 1}.items():
            transcript.write(name, "a\n" * lines)
        transcript.bash("git commit", f"[main 3f2a1c{number}] Cards").say("Built.")
        for _ in range(15):
            transcript.turn("Chatter", "Indeed. " * 50)
        machine.put(transcript.command("/context"))
    sessions = brief_since(machine).split("### Task")[1:]
    assert len(sessions) == 10
    for told in sessions:
        assert "Build it" in told
        assert "- Plan (turn 2, approved): Cards\n" in told
        assert "`main.go`" in told
        assert "Cards (turn 2)" in told
        assert "`tax.go`" in told
        assert "/context" not in told


def test_a_turn_beyond_the_reach_of_the_lists_names_its_own_files(machine):
    transcript = Transcript().user("Build it").write("main.go", "a\n").say("Built.")
    for _ in range(110):
        transcript.turn("Chatter", "Indeed.")
    machine.put(transcript)
    assert "Changed `main.go`." in brief_since(machine)


def test_every_session_is_named_before_any_is_told_at_length(machine):
    for number in range(80):
        machine.session(f"Task {number}.", "Done. " * 500, start=START + 10 * number)
    brief = brief_since(machine)
    assert {int(number) for number in re.findall(r"Task (\d+)\.", brief)} == set(range(80))
    assert len(brief) <= BUDGET


def test_those_that_do_not_fit_are_counted(machine):
    for number in range(500):
        machine.session(f"Task {number}. " + "😀" * 80, start=START + 10 * number)
    brief = brief_since(machine)
    oldest = min(int(number) for number in re.findall(r"Task (\d+)\.", brief))
    assert f"{oldest} older sessions ({oldest} on `main`)" in brief
    assert len(brief.encode("utf-16-le")) <= 2 * BUDGET


def test_a_session_that_cannot_be_read_costs_only_itself(machine):
    gone, _ = machine.session("Gone"), machine.session("Here")
    listings = machine.listings()
    gone.path.unlink()
    brief = BriefWriter().of_period(listings, START)
    assert f"`{gone.id[:8]}` cannot be read" in brief
    assert "**Turn 1.** Here" in brief


def test_the_command_covers_the_workspace_or_all_projects(machine):
    machine.session("Last year", start=time.time() - 3e7)
    machine.session("In the shop", start=time.time() - 60)
    machine.session("In the blog", start=time.time() - 30, cwd=BLOG)
    command = ("export", "--format", "brief", "--since", "yesterday")
    assert headings(machine.run(*command).stdout) == ["Branch `main`", "In the shop"]
    assert headings(machine.run(*command, "--all").stdout)[:2] == [f"Branch `main` in `{BLOG}`", "In the blog"]


def test_an_empty_period_says_so(machine):
    assert "No session was active" in machine.json("export", "--format", "brief", "--since", "today")["document"]
