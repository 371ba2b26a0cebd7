"""The brief of all the sessions of some time."""

import re
import time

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


def test_a_fork_and_its_original_tell_a_turn_once(machine):
    original = machine.put(Transcript().title("Cart").turn("Shared prompt", "One."))
    fork = Transcript(start=START + 100).inline(original)
    fork.last = original.last
    machine.put(fork.turn("Only in the fork", "Two."))
    brief = brief_since(machine)
    assert brief.count("Shared prompt") == 1
    assert f"its first turns are told under `{fork.id[:8]}`" in brief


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
