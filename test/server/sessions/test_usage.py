"""Tokens, cost and context, through the command line and the library."""

import json
import os
import sys
import time
from datetime import UTC, datetime

import pytest

from outlines import posix_only
from project import SHARED
from rollout import Rollout
from session_outline import Sessions, Tally
from session_outline.model.cost import tally_of
from session_outline.model.usage import Response
from spending import SONNET, respond
from transcript import BLOG, CWD, START, Transcript

MILLION = 1_000_000
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="there is no ../shared")


def outputs(figures):
    return {name: figure["output_tokens"] for name, figure in figures.items()}


def fork_of(origin, **marks):
    fork = Transcript(start=origin.time + 10)
    fork.records, fork.last = [record | {"sessionId": fork.id} | marks for record in origin.records], origin.last
    return fork


def test_each_kind_of_token_has_its_own_price(machine):
    transcript = Transcript().user("Go")
    respond(transcript, fresh=1000, read=100_000, written=20_000, hour=10_000, output=2000, searches=1)
    machine.put(transcript)
    assert machine.json("usage")["total"] == {
        "input_tokens": 121_000,
        "output_tokens": 2000,
        "cache_read_tokens": 100_000,
        "cache_write_tokens": 20_000,
        "cost_usd": pytest.approx(0.003 + 0.03 + 0.0375 + 0.06 + 0.03 + 0.01),
        "unpriced_models": [],
        "unfinished_responses": 0,
    }


def test_the_context_is_the_latest_input_and_never_a_sum_or_a_subagents(machine):
    transcript = respond(respond(Transcript().user("Go"), 4, 60_000), 4, 77_000, 996)
    respond(transcript, 5000, isSidechain=True)
    respond(transcript, model="<synthetic>")
    machine.put(transcript)
    shown = machine.json("show")
    assert (shown["context_tokens"], shown["context_window"], shown["usage"]["input_tokens"]) == (78_000, None, 143_004)


def context_of(machine):
    shown = machine.json("show")
    return shown["context_tokens"], shown["context_estimated"]


def test_after_a_compaction_the_context_is_estimated_with_the_instructions_until_it_is_measured(machine):
    transcript = machine.put(respond(respond(Transcript().user("Go"), 13_000), 70_000))
    transcript.system("compact_boundary", compactMetadata={"preTokens": 74_000, "postTokens": 3000}).save()
    assert context_of(machine) == (16_000, True)
    transcript.user(f"## Context Usage\n\n**Model:** {SONNET}\n**Tokens:** 14.9k / 1m (1%)", isMeta=True).save()
    assert context_of(machine) == (14_900, True)
    respond(transcript, 15_100).save()
    assert context_of(machine) == (15_100, False)
    transcript.system("compact_boundary", compactMetadata={"preTokens": 9000}).save()
    assert context_of(machine) == (None, False)


def test_output_whose_end_is_not_recorded_is_a_lower_bound(machine):
    transcript = machine.put(respond(Transcript().user("Go"), MILLION // 10, output=2, id="m", stop=None))
    assert "≥2  ≈$0.30+  Total" in machine.run("usage").stdout
    assert "≥2 out" in machine.run("export").stdout
    respond(transcript, MILLION // 10, output=300, id="m").save()
    assert " 300  ≈$0.30  Total" in machine.run("usage").stdout


def test_the_table_has_a_title_from_the_middle_and_one_row_for_the_cheapest_sessions(machine):
    for _ in range(51):
        machine.put(respond(Transcript().user("Go"), output=1))
    renamed = respond(Transcript().user("Go"), output=1000).bash("ls", "x" * 99_000)
    machine.put(renamed.raw(type="custom-title", customTitle="Renamed").bash("ls", "x" * 99_000))
    rows = machine.run("usage").stdout.split("\n\n")[0].split("\n")
    assert (len(rows), rows[1].split()[-1], rows[-1].split("  ")[-1]) == (52, "Renamed", "2 more")


def test_the_window_is_known_for_the_model_that_a_context_report_names(machine):
    report = f"## Context Usage\n\n**Model:** {SONNET}  \n**Tokens:** 14.9k / 400k (4%)\n"
    transcript = machine.put(respond(Transcript().user("Go").user(report, isMeta=True), 100))
    assert machine.json("show")["context_window"] == 400_000
    respond(transcript.user(report.replace(SONNET, "claude-opus-4-6")), 100, model="claude-opus-4-6").save()
    assert machine.json("show")["context_window"] is None


def test_a_total_says_which_models_it_has_no_price_for(machine):
    transcript = machine.put(respond(Transcript().user("Go"), output=MILLION, model="claude-next"))
    assert (machine.json("show")["cost_usd"], machine.json("usage")["total"]["cost_usd"]) == (None, None)
    respond(transcript, output=MILLION).save()
    report = machine.json("usage")
    assert (report["total"]["cost_usd"], report["total"]["unpriced_models"]) == (15, ["claude-next"])
    assert report["models"]["claude-next"]["cost_usd"] is None
    table = machine.run("usage").stdout
    assert "≈$15.00+  Total" in table
    assert "no price  claude-next" in table
    assert "It leaves out claude-next, for which no price is known." in table


@pytest.mark.parametrize("mark", ["forkedFrom", "sessionId"])
def test_a_forks_copies_belong_to_its_origin_even_if_that_went_on_later(machine, mark):
    origin = respond(Transcript().user("Go"), output=1)
    value = {"sessionId": origin.id} if mark == "forkedFrom" else origin.id
    fork = machine.put(respond(fork_of(origin, **{mark: value}).user("Other way"), output=20))
    origin.time += 1000
    machine.put(respond(origin.user("On"), output=300))
    assert outputs(machine.json("usage")["sessions"]) == {origin.id: 301, fork.id: 20}


def test_a_response_counts_once_across_its_lines_subagents_and_copies(machine):
    origin = machine.put(respond(respond(Transcript().user("Go"), output=1, id="m"), output=7, id="m"))
    child = respond(respond(Transcript(isSidechain=True).user("Task"), output=7, id="m"), output=50)
    child.save(origin.path.with_suffix("") / "subagents" / "agent-a1.jsonl")
    machine.put(fork_of(origin).user("Again"))
    assert outputs(machine.json("usage")["sessions"]) == {origin.id: 57}
    assert Sessions(CWD)[origin.id].usage.output_tokens == 57


def test_a_history_that_is_written_again_much_later_counts_once(machine):
    transcript = Transcript().user("Go")
    for _ in range(9000):
        respond(transcript, output=1)
    transcript.records += transcript.records[:10]
    machine.put(transcript)
    assert Sessions(CWD)[transcript.id].usage.output_tokens == 9000


def test_other_cores_give_the_same_report(machine):
    for number in range(60):
        origin = machine.put(respond(Transcript(start=START + number * 9000).user("Go"), output=number))
    machine.put(respond(fork_of(origin), output=1000))
    Rollout(machine.codex).user("Go").spent(10, 10).save()
    script = "import sys; from session_outline.cli import cores, main; cores._WORTH_SPREADING = 0; sys.exit(main())"
    shared = machine.run("usage", command=[sys.executable, "-c", script])
    assert (shared.stdout, shared.stderr) == (machine.run("usage").stdout, "")
    assert "2.8k" in shared.stdout


@posix_only(reason="Windows does not take a zone's name from TZ")
def test_days_are_local(machine):
    midnight_in_kathmandu = datetime(2026, 5, 28, 18, 15, tzinfo=UTC).timestamp()
    machine.put(respond(respond(Transcript(start=midnight_in_kathmandu - 3).user("Go"), output=1), output=20))
    days = machine.json("usage", env=os.environ | {"TZ": "<+0545>-5:45"})["days"]
    assert outputs(days) == {"2026-05-28": 1, "2026-05-29": 20}


def test_since_counts_the_responses_of_that_time_and_all_widens_to_every_project(machine):
    transcript = respond(Transcript().user("Go"), output=1)
    transcript.time = time.time() - 60
    machine.put(respond(transcript, output=20))
    machine.put(respond(Transcript(BLOG, start=time.time() - 60).user("Post"), output=300))
    assert machine.json("usage", "--since", "7d")["total"]["output_tokens"] == 20
    assert machine.json("usage", "--since", "7d", "--all")["total"]["output_tokens"] == 320
    assert Sessions(CWD, since_days=7).usage().total.output_tokens == 20
    assert Sessions(CWD).usage().sessions == {transcript.id: Tally(0, 21, 0, 0, pytest.approx(21 * 15 / MILLION))}


def test_names_in_the_table_are_masked_text(machine):
    machine.put(respond(Transcript().user("Use password=Tr0ub4dor&3x \x1b[2Jnow"), output=1, model="bad\x1b[2J"))
    table = machine.run("usage").stdout
    assert "password=" in table
    assert "Tr0ub4dor" not in table
    assert "\x1b" not in table


def test_with_nothing_recorded_it_says_so(machine):
    done = machine.run("usage")
    assert (done.stdout, done.returncode) == ("", 0)
    assert "no recorded tokens in this workspace" in done.stderr


def test_codex_has_its_model_its_window_and_its_own_estimate_after_a_compaction(machine):
    rollout = Rollout(machine.codex).user("Go").line("turn_context", {"model": "gpt-5"})
    counts = {"input_tokens": MILLION, "cached_input_tokens": 0, "output_tokens": 0}
    info = {"total_token_usage": counts, "last_token_usage": counts, "model_context_window": 272_000}
    rollout.event("token_count", info=info).save()
    shown = machine.json("show")
    assert (shown["context_tokens"], shown["context_window"], shown["cost_usd"]) == (MILLION, 272_000, 1.25)
    rollout.line("compacted", {"message": "So far"})
    rollout.event("token_count", info=info | {"last_token_usage": {"input_tokens": 0, "total_tokens": 5000}}).save()
    assert (machine.json("show")["context_tokens"], machine.json("show")["cost_usd"]) == (5000, 1.25)


def raw_lines(store):
    return [json.loads(line) for path in sorted(store.rglob("*.jsonl")) for line in path.read_bytes().splitlines()]


@needs_shared
def test_a_codex_fork_adds_only_its_own_responses_at_their_own_times():
    store = SHARED / "recordings" / "codex-0.130.0-tui-backtrack-fork"
    infos = [line["payload"].get("info") for line in raw_lines(store / "sessions")]
    distinct = {json.dumps(info["total_token_usage"]): info for info in reversed(infos) if info}
    report = Sessions(root={"codex": store}).usage()
    assert report.total.input_tokens == sum(info["last_token_usage"]["input_tokens"] for info in distinct.values())


@needs_shared
def test_costs_are_those_that_claude_code_recorded_less_its_side_requests():
    """A record covers one process and those that it resumed, and a killed one leaves none."""
    ours_in_all = theirs_in_all = 0
    for store in (SHARED / "recordings").glob("claude-2.1.358-*"):
        sessions = Sessions(root=store)
        states = [line for line in raw_lines(store / "projects") if line.get("type") == "cost-state"]
        if len(sessions) > 1 or not states or store.name.endswith(("crash", "two-writers")):
            continue
        for model, ours in sessions.usage().models.items():
            theirs = states[-1]["modelUsage"][model]
            read, written = theirs["cacheReadInputTokens"], theirs["cacheCreationInputTokens"]
            counts = theirs["inputTokens"] + read + written, theirs["outputTokens"], read, written
            aside = [count - own for count, own in zip(counts, ours.usage, strict=True)]
            assert min(aside) >= 0, (store.name, model)
            side_requests = tally_of([Response("", 0, model, "", *aside)])
            assert ours.cost_usd + side_requests.cost_usd == pytest.approx(theirs["costUSD"]), (store.name, model)
            ours_in_all, theirs_in_all = ours_in_all + ours.cost_usd, theirs_in_all + theirs["costUSD"]
    assert ours_in_all > 0.95 * theirs_in_all
