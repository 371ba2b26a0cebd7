"""Opening a large session: its newest rows, and its whole outline on the Python that the VSIX holds."""

import statistics
import sys
import time

from measure import HERE, ROOT, environment, ratio, row, show, table, timed, worker
from rollout import Rollout
from sidecar import Sidecar
from stores import CWD, MB, cached

BUNDLED = ROOT / "bundled"
CODEX_OUTPUT = "a line of a command's output\n" * 350


def codex_session(bench):
    def make(store):
        rollout, turns = Rollout(store, CWD), bench.scaled(200 * MB // (6 * len(CODEX_OUTPUT)))
        for number in range(turns):
            rollout.user(f"Prompt {number}")
            for _ in range(3):
                rollout.ran("pytest", CODEX_OUTPUT).tool("exec_command", CODEX_OUTPUT, cmd="pytest").spent(number, 1)
            rollout.say(f"Answer {number}").done()
        return {"id": rollout.id, "path": str(rollout.save().path), "turns": turns}

    store = bench.folder / "200 MB of Codex"
    return store, cached(store, make)


def node_reads(store, truth, rounds):
    seconds, _ = worker(["node", HERE / "reader.mjs", truth["path"], rounds, "parse"], store)
    return seconds


def open_once(store, truth):
    """Seconds from choosing the session until its newest rows, the last one's preview, and all rows."""
    with Sidecar([CWD], {"pinned": "none yet"}, env=environment(store)) as sidecar:
        time.sleep(1)
        start = time.perf_counter()
        sidecar.ask("pin", session=truth["id"])
        sidecar.until(lambda: sidecar.rows)
        newest, last = time.perf_counter() - start, sidecar.rows[-1]["key"]
        seconds, details = timed(lambda: sidecar.about("details", last))
        sidecar.until(lambda: len(sidecar.rows) == truth["turns"], 120)
        whole = time.perf_counter() - start
        assert details["preview"]
        assert sidecar.rows[-1]["key"] == last
    return newest, newest + seconds, whole


def newest(bench):
    columns = (
        "Session",
        "Newest rows",
        "And the last one's details",
        "All rows",
        "Node parses it",
        "Newest rows against Node",
    )
    table("Choosing a session, until the sidecar emits its rows", *columns)
    sessions = {name: bench.session(name) for name in ("200 MB", "2 GB", "17,000 short turns", "few huge lines")}
    for name, (store, truth) in (sessions | {"200 MB of Codex": codex_session(bench)}).items():
        node = node_reads(store, truth, 1 if name == "2 GB" else 3)
        runs = [open_once(store, truth) for _ in range(min(bench.rounds, 3))]
        medians = [statistics.median(column) for column in zip(*runs, strict=True)]
        row(name, *map(show, medians), show(node), ratio(node, medians[0]))


def bundled(bench):
    table("Outline of one session, on the bundled Python", "Session", "Ours", "Node", "Ratio")
    python = next((BUNDLED / "python" / "bin").glob("python3*"), None)
    if python is None or sys.platform == "win32":
        row("All", "not run, for want of a bundled Python", "", "")
        return
    ours = ["env", f"PYTHONPATH={ROOT / 'server'}:{BUNDLED / 'libraries'}", python, "-B", HERE / "workers.py"]
    for name in ("20 MB", "200 MB", "17,000 short turns", "many tiny lines"):
        store, truth = bench.session(name)
        right, rounds = {"turns": truth["turns"], "checksum": truth["checksum"]}, 2 * bench.rounds
        own = worker([*ours, "our_outline", truth["path"], rounds], store, **right)
        node = worker(["node", HERE / "reader.mjs", truth["path"], rounds], store, **right)
        row(name, show(*own), show(*node), ratio(node[0], own[0]))
