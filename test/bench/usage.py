"""Adding up tokens and cost, beside ccusage, whose totals are the check."""

import json
import random
import shutil
import sys
from math import isclose

from measure import COMMAND, ROOT, process, ratio, repeated, row, show, table
from peers import NOT_RUN, OFFLINE, can_run_peers
from session_outline.sources.claude.folders import folder_name
from spending import FORMS, respond
from stores import CWD, cached
from transcript import Transcript

CCUSAGE = ROOT / ".cache" / "ccusage" / "node_modules" / ".bin" / "ccusage"
MODELS = ("claude-sonnet-4-5-20250929", "claude-haiku-4-5-20251001", "claude-opus-4-5-20251101")
LIBRARY = "from session_outline import Sessions; print(Sessions().usage().total.output_tokens)"


def usage(bench):
    table("Usage, as a process", "Store", "Ours", "The library", "ccusage", "Ratio")
    stores = {
        "500 sessions, 1 GB": bench.many()[0],
        "One of 2 MB": bench.session("2 MB")[0],
        "300 with forks, subagents and three models": _mixed(bench),
    }
    for name, store in stores.items():
        ours = [COMMAND, "usage", "--all", "--json"]
        report = json.loads(process(ours, store)[0])
        mine = repeated(ours, store, lambda output, report=report: json.loads(output) == report, bench.rounds)
        written = str(report["total"]["output_tokens"])
        library = repeated(
            [sys.executable, "-c", LIBRARY], store, lambda out, n=written: out.strip() == n, bench.rounds
        )
        if not (can_run_peers() and CCUSAGE.exists()):
            row(name, show(*mine), show(*library), NOT_RUN, "")
            continue
        command = [*OFFLINE, shutil.which("node"), CCUSAGE, "claude", "daily", "--offline", "--json"]
        theirs = repeated(
            command, store, lambda output, report=report: _agree(json.loads(output), report), bench.rounds
        )
        row(name, show(*mine), show(*library), show(theirs[0]), ratio(theirs[0], mine[0]))


def _agree(theirs, ours):
    """On every day: each kind of token, and the cost."""
    days = {day["date"]: day for day in theirs["daily"]}
    return days.keys() == ours["days"].keys() and all(_same(days[date], day) for date, day in ours["days"].items())


def _same(theirs, ours):
    read, written = theirs["cacheReadTokens"], theirs["cacheCreationTokens"]
    counts = theirs["inputTokens"] + read + written, theirs["outputTokens"], read, written
    kinds = "input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"
    return counts == tuple(map(ours.get, kinds)) and isclose(theirs["totalCost"], ours["cost_usd"] or 0, rel_tol=1e-6)


def _mixed(bench):
    store, pick = bench.folder / "usage", random.Random(bench.seed)

    def work(transcript):
        form, model = pick.choice(FORMS), pick.choice(MODELS)
        for number in range(pick.randrange(20, 300)):
            written = pick.randrange(9000)
            counts = pick.randrange(9), pick.randrange(180_000), written
            hour = 0 if form == "oldest" else pick.choice([0, written])
            same = {"id": f"msg_{transcript.id}_{number}", "form": form, "model": model, "hour": hour}
            for output in sorted(pick.sample(range(1, 3000), pick.randrange(1, 4))):
                respond(transcript, *counts, output, **same)
            transcript.result("x" * pick.randrange(8000))
            transcript.time += pick.randrange(40)
        return transcript

    def make(_):
        folder, last = store / "projects" / folder_name(CWD), None
        for number in range(bench.scaled(300)):
            transcript = Transcript(CWD, start=1_780_000_000 + number * 86_400 // 4 + 600, version="2.1.50")
            if last and pick.random() < 0.1:
                transcript.records = [record | {"sessionId": transcript.id} for record in last.records]
            last = work(transcript.user("Go on")).save(folder / f"{transcript.id}.jsonl")
            if pick.random() < 0.3:
                child = Transcript(CWD, start=transcript.time, isSidechain=True, sessionId=transcript.id)
                work(child.user("Task")).save(folder / transcript.id / "subagents" / "agent-a1.jsonl")

    cached(store, make)
    return store
