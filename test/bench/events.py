"""How soon a write is on view, and the cost at rest. It runs by itself on any system, and under Wine:

npm run wine -- --python test/bench/events.py
"""

import ctypes
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "server" / "support"))

from measure import p95, row, show, table, timed
from rollout import Rollout
from session_outline.sources.claude.folders import folder_name
from sidecar import COMMAND, Sidecar
from systems import interpreter
from transcript import CWD, Transcript

WRITES = 60
REST = 20


def latency(write, arrived, count):
    found = []
    for number in range(count):
        time.sleep(0.1 + number % 7 * 0.009)  # Out of step with any timer.
        text = f"New {number}"
        found.append(timed(lambda text=text: (write(text), arrived(text)))[0])
    return f"median {show(sorted(found)[count // 2])}, p95 {show(p95(found))}"


def share_of_core(sidecar, seconds):
    if sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version"):
        return "Wine does not count it"
    process = interpreter(sidecar.process)
    before = sum(process.cpu_times()[:2])
    time.sleep(seconds)
    return f"{(sum(process.cpu_times()[:2]) - before) / seconds:.2%} of a core"


@contextmanager
def scratch_stores():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        names = ("HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME")
        yield Path(folder), os.environ | {name: os.path.join(folder, name) for name in names}


def with_events(folder):
    """An idle session, so that only file events can be quick."""
    path = folder / "CLAUDE_CONFIG_DIR" / "projects" / folder_name(CWD) / "s.jsonl"
    transcript = Transcript(id="s").turn("First", "1").save(path)
    return lambda text: transcript.user(text).save()


def without_events(folder):
    """A working session, written through a hard link in a folder that is not watched."""
    rollout = Rollout(folder / "CODEX_HOME", start=int(time.time()) - 10).user("First").save()
    os.link(rollout.path, folder / "link")
    rollout.path = folder / "link"
    return lambda text: rollout.user(text, steer=True).save()


def on_view(label, writer, count, rest):
    with scratch_stores() as (folder, env):
        write = writer(folder)
        with Sidecar([CWD], env=env) as sidecar:
            sidecar.until(lambda: sidecar.rows)
            time.sleep(rest / 4)
            row(f"{label}: between writes", share_of_core(sidecar, rest), "0.5%")
            result = latency(write, lambda text: sidecar.until(lambda: sidecar.prompts[-1] == text), count)
            row(f"{label}: a write, until the sidecar emits it", result, "100 ms")


def printed(label, writer, count):
    with scratch_stores() as (folder, env):
        write, command = writer(folder), [*COMMAND, "show", "--follow", "--json", "--cwd", CWD]
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as child:

            def arrived(text):
                while json.loads(child.stdout.readline())["prompt"] != text:
                    pass

            try:
                arrived("First")
                time.sleep(2)
                row(f"{label}: a write, until `--follow` prints it", latency(write, arrived, count), "100 ms")
            finally:
                child.kill()


def events(bench=None):
    count, rest = (3, 1) if bench and bench.tiny else (WRITES, REST)
    table("File events", "Work", "Result", "Target")
    for label, writer in (("With events", with_events), ("Working, with none", without_events)):
        on_view(label, writer, count, rest)
        printed(label, writer, count)


if __name__ == "__main__":
    events()
