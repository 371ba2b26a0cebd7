"""The Sessions view and the search of the history, beside thousands of sessions."""

import statistics
import time
from pathlib import Path

from agent import Agent
from live import appending
from measure import environment, p95, row, show, table, timed
from session_outline.sources.claude.folders import folder_name
from sidecar import Sidecar
from stores import CWD, MB, cached
from transcript import START, Transcript, encode

OPEN = {"all": False, "closed": ["yesterday", "earlier"], "pages": {}, "utcOffset": 0}


def crowded(bench):
    """Sessions in 60 subfolders, oldest first, and a history of all projects."""
    store = bench.folder / "crowded"

    def make(_):
        count, sessions = bench.scaled(3000), []
        for number in range(count):
            cwd = f"{CWD}/part{number * 60 // count}"
            session = Transcript(cwd, START + number * 100).turn(f"Prompt {number}", "Done.")
            session.save(store / "projects" / folder_name(cwd) / f"{session.id}.jsonl")
            sessions.append({"id": session.id, "cwd": cwd, "path": str(session.path)})
        lines = [
            {"display": f"Input {number} " + "of some length " * 12, "project": f"/p/{number % 50}", "timestamp": START}
            for number in range(bench.scaled(120_000))
        ]
        (store / "history.jsonl").write_bytes(encode([*lines, {"display": "The zebra", "project": CWD}]))
        return sessions

    return store, cached(store, make)


def processor_time(sidecar):
    threads = Path(f"/proc/{sidecar.process.pid}/task").glob("*/schedstat")
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e9


def board(bench):
    store, sessions = crowded(bench)
    table(f"Beside {len(sessions):,} sessions", "Work", "Result", "Target")
    with Agent(store, sessions[-1]["id"]) as agent, Sidecar([CWD], env=environment(store)) as sidecar:
        at_rest(bench, sidecar, "hidden")
        sidecar.ask("openBoard", **OPEN)
        at_rest(bench, sidecar, "showing")
        statuses(bench, sidecar, agent)
        subfolder(sidecar, sessions[0])
        history(bench, sidecar, store / "history.jsonl")


def at_rest(bench, sidecar, state):
    """Long enough for a full scan, which comes about once a minute."""
    time.sleep(2)
    before, seconds = processor_time(sidecar), 2 if bench.tiny else 120
    time.sleep(seconds)
    row(
        f"At rest, with the Sessions view {state}",
        f"{(processor_time(sidecar) - before) / seconds:.2%} of a core",
        "0.5%",
    )


def statuses(bench, sidecar, agent):
    def change(status):
        agent.update(status=status)
        sidecar.until(lambda: (sidecar.told("board")[-1]["groups"][0]["id"] == "working") == (status == "busy"))

    runs = []
    for status in ["busy", "idle"] * 4 * bench.rounds:
        time.sleep(0.2)
        runs.append(timed(lambda status=status: change(status))[0])
    row(
        "A change of status, until it is pushed",
        f"median {show(statistics.median(runs))}, p95 {show(p95(runs))}",
        "100 ms",
    )


def subfolder(sidecar, oldest):
    time.sleep(2)
    line = bytes(Transcript(oldest["cwd"], time.time()).user("Back again", parent="elsewhere"))
    with appending(oldest["path"]) as file:
        seconds, _ = timed(
            lambda: (file.write(line), sidecar.until(lambda: sidecar.prompts[-1:] == ["Back again"], 60))
        )
    row("A prompt in the subfolder that was used longest ago", show(seconds), "2 s")


def history(bench, sidecar, path):
    def cost(expected):
        runs = []
        for _ in range(bench.rounds + 1):
            before = processor_time(sidecar)
            assert len(sidecar.search("zebra")) == expected
            runs.append(processor_time(sidecar) - before)
        return show(min(runs))

    size, with_history = path.stat().st_size, cost(1)
    aside = path.rename(path.with_suffix(".aside"))
    try:
        row(f"Processor time of a search, with a history of {size / MB:.0f} MB", with_history, f"without it: {cost(0)}")
    finally:
        aside.rename(path)
