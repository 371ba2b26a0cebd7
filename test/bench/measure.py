"""Timing, in processes of their own, on scratch homes."""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
COMMAND = str(Path(sys.executable).with_name("session-outline"))

# A child inherits its parent's peak memory, so a very small process does the starting.
_STARTER = """import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), file=sys.stderr)
sys.exit(bool(status))"""


def environment(store):
    home = store / "home"
    home.mkdir(exist_ok=True)
    stores = {"HOME": str(home), "CLAUDE_CONFIG_DIR": str(store), "CODEX_HOME": str(store)}
    return {"PATH": os.environ["PATH"], "DO_NOT_TRACK": "1", **stores}


def process(command, store):
    """Its output, its seconds and its peak bytes."""
    starter = [sys.executable, "-I", "-S", "-c", _STARTER, *map(str, command)]
    done = subprocess.run(starter, env=environment(store), capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{command}: {done.stderr[-2000:]}"
    seconds, peak = done.stderr.split()[-2:]
    return done.stdout, float(seconds), int(peak)


def repeated(command, store, check, rounds):
    """The median seconds and the peak of a whole process. The first run fills the page cache, and is not counted."""
    runs = [process(command, store) for _ in range(rounds + 1)][1:]
    assert all(check(output) for output, _, _ in runs), f"wrong result from {command}"
    return statistics.median(seconds for _, seconds, _ in runs), max(peak for _, _, peak in runs)


def worker(command, store, **expected):
    """The median seconds and the peak of a worker that times its own rounds, without the first."""
    output, _, peak = process(command, store)
    report = json.loads(output)
    assert all(report[key] == value for key, value in expected.items()), f"wrong result from {command}: {report}"
    return statistics.median(report["seconds"][1:] or report["seconds"]), peak


def timed(job):
    start = time.perf_counter()
    result = job()
    return time.perf_counter() - start, result


def p95(values):
    return sorted(values)[min(len(values) - 1, int(len(values) * 0.95))]


def peak_of(pid):
    status = Path(f"/proc/{pid}/status")
    return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 if status.exists() else None


def show(seconds, peak=None):
    text = f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{0 if seconds >= 0.01 else 1}f} ms"
    return text + (f", {peak / 1e6:.0f} MB" if peak else "")


def ratio(theirs, ours):
    return f"{theirs / ours:.{0 if theirs > 20 * ours else 1}f}×"


def table(title, *columns):
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
