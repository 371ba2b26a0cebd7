"""Us beside the peers: outlines, the list of sessions, and search."""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time

from measure import COMMAND, HERE, ROOT, environment, peak_of, process, ratio, repeated, row, show, table, timed, worker
from sidecar import PREFIX, Sidecar
from stores import CWD, NEEDLE

WORKERS = HERE / "workers.py"
PEERS = ROOT / ".cache" / "peers" / "bin" / "python"
NOT_RUN = "not run"
OFFLINE = ["unshare", "--map-root-user", "--net"]


def can_run_peers():
    """They run only where they can be cut off from the network."""
    isolates = shutil.which("unshare") and subprocess.run([*OFFLINE, "true"], check=False).returncode == 0
    return bool(isolates) and PEERS.with_name("agentsview").exists()


def outlines(bench):
    table("Outline of one session, in a running process", "Session", "Ours", "Node", "SDK", "Against the best peer")
    for name in (
        "2 MB",
        "20 MB",
        "200 MB",
        "2 GB",
        "17,000 short turns",
        "few huge lines",
        "many tiny lines",
        "mostly CJK",
    ):
        store, truth = bench.session(name)
        right = {"turns": truth["turns"], "checksum": truth["checksum"]}
        rounds = 2 if name == "2 GB" else bench.rounds + 1
        ours = worker([sys.executable, WORKERS, "our_outline", truth["path"], rounds], store, **right)
        others = [worker(["node", HERE / "reader.mjs", truth["path"], rounds], store, **right)]
        if can_run_peers() and name != "2 GB":  # The SDK would need 10 GB for that.
            others.append(worker([*OFFLINE, PEERS, WORKERS, "sdk_outline", truth["path"], CWD, 3], store, **right))
        cells = [show(*result) for result in others] + [NOT_RUN] * (2 - len(others))
        row(name, show(*ours), *cells, ratio(min(seconds for seconds, _ in others), ours[0]))
    if (public := ROOT.parent / "shared" / "public").is_dir():
        ours = worker([sys.executable, WORKERS, "our_files", public, bench.rounds + 1], store)
        row(f"{len(list(public.rglob('*.jsonl')))} public files", show(*ours), NOT_RUN, NOT_RUN, "")


def lists(bench):
    store, truths = bench.many()
    table(f"List of {len(truths)} sessions", "Work", "Ours", "SDK", "Ratio")
    sdk = can_run_peers() and worker([*OFFLINE, PEERS, WORKERS, "sdk_list", CWD, 6], store, sessions=len(truths))

    def report(work, seconds, peak=None):
        row(work, show(seconds, peak), show(*sdk) if sdk else NOT_RUN, ratio(sdk[0], seconds) if sdk else "")

    firsts, laters, exacts = [], [], []
    for _ in range(bench.rounds):
        # It starts with no source, so that the time is the listing's and not Python's start-up.
        with Sidecar([CWD], {"sources": []}, env=environment(store)) as sidecar:
            time.sleep(1)
            start = time.perf_counter()
            sidecar.notify("workspace/didChangeConfiguration", {"settings": {"sources": ["claude"]}})
            found = sidecar.sessions()
            firsts.append(time.perf_counter() - start)
            assert len(found) == len(truths)
            exacts.append(timed(lambda: sidecar.sessions(exact=True))[0])
            laters += [timed(lambda: sidecar.sessions())[0] for _ in range(5)]
    report("Sidecar: all rows, from nothing", statistics.median(firsts))
    report("Sidecar: again, unchanged", statistics.median(laters))
    report("Sidecar: then every file scanned for a rename", statistics.median(exacts))
    command = [COMMAND, "list", "--json", "--cwd", CWD]
    report(
        "`list`, as a process, with that scan",
        *repeated(command, store, lambda out: len(json.loads(out)) == len(truths), bench.rounds),
    )


def searches(bench):
    store, truths = bench.many()
    needles, word = sum(truth["needles"] for truth in truths), NEEDLE[3:11].upper()
    table(f"Search of those {len(truths)} sessions, for part of a word", "Work", "Ours", "Peer", "Ratio")
    peer = None
    if can_run_peers():
        with tempfile.TemporaryDirectory() as data:
            output, _, peak = process([*OFFLINE, PEERS, WORKERS, "agentsview", data, word, 6], store)
        peer = json.loads(output)
        assert peer["hits"] == needles, peer

    def report(work, ours, key):
        theirs = peer and (peer[key] if key == "index" else statistics.median(peer[key][1:]))
        cell = f"agentsview {show(theirs, peak if key == 'index' else None)}" if peer else NOT_RUN
        row(work, show(*ours), cell, ratio(theirs, ours[0]) if peer else "")

    command = [COMMAND, "search", word, "--json", "--cwd", CWD]
    whole = repeated(command, store, lambda out: len(json.loads(out)) == needles, bench.rounds)
    report("First search, as a process", whole, "index")
    large, truth = bench.session("200 MB")
    node, _ = worker(["node", HERE / "reader.mjs", truth["path"], bench.rounds + 1, "parse"], large)
    row("The same, beside Node parsing 200 MB", show(whole[0]), f"Node {show(node)}", ratio(node, whole[0]))

    with Sidecar([CWD], env=environment(store)) as sidecar:
        time.sleep(1)
        asked = sidecar.request(PREFIX + "search", {"token": 0, "query": word})
        first, _ = timed(
            lambda: sidecar.until(lambda: not needles or any(note["hits"] for note in sidecar.told("hits")))
        )
        row("Sidecar: first hits of the first search", show(first), "", "")
        sidecar.reply(asked)
        for label, query, count in (("a rare word", word, min(needles, 100)), ("a common word", "roundin", None)):
            runs = [timed(lambda query=query: sidecar.search(query)) for _ in range(11)]
            assert all(len(hits) == count if count is not None else hits for _, hits in runs)
            ours = statistics.median(seconds for seconds, _ in runs), peak_of(sidecar.process.pid)
            if count is None:
                row(f"Sidecar: a later search, for {label}", show(*ours), "", "")
            else:
                report(f"Sidecar: a later search, for {label}", ours, "messages")
        seconds, hits = timed(lambda: sidecar.search(word, tools=True))
        assert len(hits) == min(needles, 100)
        report("Sidecar: with tool input and output", (seconds, peak_of(sidecar.process.pid)), "tools")
