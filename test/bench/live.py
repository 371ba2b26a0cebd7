"""The sidecar and `show --follow` on a session that is being written."""

import json
import os
import random
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

from agent import Agent
from measure import COMMAND, environment, p95, peak_of, repeated, row, show, table, timed
from sidecar import Sidecar
from stores import CWD, MB, Generator
from transcript import Transcript, encode


@contextmanager
def appending(path):
    """Leaves the file as it was."""
    size = os.path.getsize(path)
    try:
        with open(path, "ab", buffering=0) as file:
            yield file
    finally:
        os.truncate(path, size)


def prompt(text):
    return encode(Transcript(start=int(time.time())).user(text, parent=text).records)


def live(bench):
    table("Live", "Work", "Result", "Target")
    for part in (start_up, open_turns, appends, large, switch, at_rest):
        part(bench)


def start_up(bench):
    store, truth = bench.session("2 MB")
    importing, _ = repeated([sys.executable, "-c", "import pygls.lsp.server"], store, lambda _: True, bench.rounds)
    runs = []
    for _ in range(bench.rounds):
        seconds, sidecar = timed(lambda: Sidecar([CWD], env=environment(store)))
        with sidecar:
            assert len(sidecar.rows) == truth["turns"]
        runs.append(seconds)
    row(
        "Sidecar start, to the outline of 2 MB",
        show(statistics.median(runs)),
        f"importing pygls ({show(importing)}) + 150 ms",
    )
    command = [COMMAND, "show", "--json", "--cwd", CWD]
    whole = repeated(command, store, lambda out: len(json.loads(out)["turns"]) == truth["turns"], 2 * bench.rounds)
    row("`show --json` on 2 MB, as a process", show(*whole), "120 ms")


def open_turns(bench):
    store, truth = bench.session("200 MB")
    with Sidecar([CWD], env=environment(store)) as sidecar:
        time.sleep(1.5)
        turns = random.Random(1).sample(range(truth["turns"]), min(300, truth["turns"]))
        runs = [timed(lambda turn=turn: sidecar.about("turn", turn)) for turn in turns]
        assert all(turn["shown"] and turn["effort"] for _, turn in runs)
    row("Opening a turn of 200 MB: answer and work", f"p95 {show(p95([seconds for seconds, _ in runs]))}", "30 ms")


def appends(bench):
    store, truth = bench.session("200 MB")

    def latencies(file, arrived, count=20 * bench.rounds):
        found = []
        for number in range(count):
            time.sleep(0.03)
            line = prompt(text := f"New {time.time()} {number}")
            found.append(timed(lambda line=line, text=text: (file.write(line), arrived(text)))[0])
        return found

    with Sidecar([CWD], env=environment(store)) as sidecar, appending(truth["path"]) as file:
        time.sleep(1.5)

        def on_view(text):
            sidecar.until(lambda: sidecar.rows[-1]["text"] == text)

        row("Append to 200 MB, until the sidecar emits it", f"p95 {show(p95(latencies(file, on_view)))}", "20 ms")
        # A write through a link in another folder raises no event in the watched one.
        link = store / "link"
        link.unlink(missing_ok=True)
        os.link(truth["path"], link)
        with link.open("ab", buffering=0) as silent:
            row("The same, with no file events", f"worst {show(max(latencies(silent, on_view, bench.rounds)))}", "2 s")
        link.unlink()

    command = [COMMAND, "show", truth["path"], "--follow", "--json"]
    with (
        subprocess.Popen(command, env=environment(store), stdout=subprocess.PIPE) as child,
        appending(truth["path"]) as file,
    ):
        for _ in range(truth["turns"]):
            child.stdout.readline()

        def printed(text):
            assert json.loads(child.stdout.readline())["prompt"] == text

        row("Append to 200 MB, until `--follow` prints it", f"p95 {show(p95(latencies(file, printed)))}", "20 ms")
        child.kill()


def large(bench):
    store, truth = bench.session("600 MB")
    more, runs = Generator(7), []
    more.id, more.last, more.time = truth["id"], "elsewhere", int(time.time())
    with Sidecar([CWD], env=environment(store)) as sidecar, appending(truth["path"]) as file:
        time.sleep(1.5)
        for _ in range(2 * bench.rounds):
            data, count = b"", len(sidecar.rows)
            while len(data) < MB:
                data, count = data + more.turn()[2], count + 1
            time.sleep(0.2)
            runs.append(
                timed(lambda d=data, n=count: (file.write(d), sidecar.until(lambda: len(sidecar.rows) == n)))[0]
            )
    row("1 MB appended to 600 MB", show(statistics.median(runs)), "20 ms")

    store, truth = bench.session("2 GB")
    with Sidecar([CWD], env=environment(store), open_view=False) as sidecar:
        start, pings = time.perf_counter(), []
        sidecar.ask("openView", view="sidebar")
        while len(sidecar.rows) < truth["turns"]:
            pings.append(timed(lambda: sidecar.ask("ping"))[0])
            time.sleep(0.02)
        result = show(time.perf_counter() - start, peak_of(sidecar.process.pid))
        row("2 GB in the sidecar, to all rows", f"{result}; {sidecar.changes - 1} progress reports", "250 MB")
        row("A request meanwhile", f"p95 {show(p95(pings or [0]))}", "")


def switch(bench):
    store, truths = bench.several("20 MB", bench.rounds + 1)
    with Agent(store, truths[0]["id"]) as agent, Sidecar([CWD], env=environment(store)) as sidecar:
        runs = []
        for truth in truths[1:]:
            time.sleep(0.5)

            def switched(truth=truth):
                agent.switch(truth["id"])
                sidecar.until(lambda: sidecar.shown == truth["id"] and len(sidecar.rows) == truth["turns"])

            runs.append(timed(switched)[0])
    row("A switch in the registry, until 20 MB is emitted", show(statistics.median(runs)), "")


def at_rest(bench):
    store, truths = bench.many()
    with Agent(store, truths[0]["id"]), Sidecar([CWD], env=environment(store)) as sidecar:
        time.sleep(2)
        child, seconds = psutil.Process(sidecar.process.pid), 4 * bench.rounds

        def used():
            ticks = Path(f"/proc/{child.pid}/task").glob("*/schedstat")
            return sum(int(path.read_text().split()[0]) for path in ticks) / 1e9, child.io_counters().read_chars

        before = used()
        time.sleep(seconds)
        cpu, read = (new - old for new, old in zip(used(), before, strict=True))
    result = f"{cpu / seconds:.2%} of a core; {read / seconds:.0f} bytes a second read, from /proc"
    row(f"At rest, beside {len(truths)} sessions", result, "0.5%")
