"""Us beside the peers: outlines, the list of sessions, and search."""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time

from board import processor_time
from measure import COMMAND, HERE, ROOT, environment, peak_of, process, ratio, repeated, row, show, table, timed, worker
from session_outline import read_session
from sidecar import PREFIX, Sidecar
from stores import CWD, MB, NEEDLE, Generator, cached

WORKERS = HERE / "workers.py"
PEERS = ROOT / ".cache" / "peers" / "bin" / "python"
NOT_RUN = "not run"
RARE = NEEDLE[3:11].upper()
OFFLINE = ["unshare", "--map-root-user", "--net"]


def can_run_peers():
    """They run only where they can be cut off from the network."""
    isolates = shutil.which("unshare") and subprocess.run([*OFFLINE, "true"], check=False).returncode == 0
    return bool(isolates) and PEERS.with_name("agentsview").exists()


def ripgrep(store, word, rounds):
    """The limit for a scan: its seconds for a word in any case, on all cores. None if it is not installed."""
    if not shutil.which("rg"):
        return None
    # Its status is 1 where it finds nothing.
    command = ["sh", "-c", 'rg --no-config --ignore-case --count "$0" "$1"; test $? -lt 2', word, store / "projects"]
    seconds, _ = repeated(command, store, lambda _: True, rounds)
    return seconds


def times_limit(seconds, limit):
    return f"{seconds / limit:.1f} times its {show(limit)}" if limit else NOT_RUN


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

    table("`list` as a process, with that scan", "Ours", "The SDK, as a process", "Ratio", "ripgrep", "Target")
    command = [COMMAND, "list", "--json", "--cwd", CWD]
    ours = repeated(command, store, lambda out: len(json.loads(out)) == len(truths), bench.rounds)
    theirs = None
    if can_run_peers():
        command = [*OFFLINE, PEERS, WORKERS, "sdk_list_once", CWD]
        theirs = repeated(command, store, lambda out: json.loads(out)["sessions"] == len(truths), bench.rounds)
    beside_sdk = (show(*theirs), ratio(theirs[0], ours[0])) if theirs else (NOT_RUN, "")
    row(show(*ours), *beside_sdk, times_limit(ours[0], ripgrep(store, RARE, bench.rounds)), "2×; 2.5 times")


def searches(bench):
    store, truths = bench.many()
    needles = sum(truth["needles"] for truth in truths)
    peer = None
    if can_run_peers():
        with tempfile.TemporaryDirectory() as data:
            output, _, peak = process([*OFFLINE, PEERS, WORKERS, "agentsview", data, RARE, 6], store)
        peer = json.loads(output)
        assert peer["hits"] == needles, peer

    def beside_agentsview(seconds, scope):
        theirs = peer and statistics.median(peer[scope][1:])
        return f"{show(theirs)}: {ratio(theirs, seconds)}" if peer else NOT_RUN

    title = f"Search of those {len(truths)} sessions, as a process"
    table(title, "Work", "Ours", "agentsview, once indexed", "ripgrep")
    for work, words, count, scope in (
        ("`search --tools`, for part of a rare word", [RARE, "--tools"], needles, "tools"),
        ("The same without tools", [RARE], needles, "messages"),
        ("`search --tools`, for a word that is not there", ["absent", "--tools"], 0, None),
        ("The same, for a word in CJK", ["価格", "--tools"], 0, None),
    ):
        command = [COMMAND, "search", *words, "--json", "--cwd", CWD]
        ours = repeated(command, store, lambda out, count=count: len(json.loads(out)) == count, bench.rounds)
        limit = times_limit(ours[0], ripgrep(store, words[0], bench.rounds))
        row(work, show(*ours), beside_agentsview(ours[0], scope) if scope else "", limit)
    if peer:
        row("Building agentsview's index", "none", show(peer["index"], peak), "")

    table("Search of them in the sidecar", "Work", "Ours", "agentsview, once indexed", "Target")
    row("The first 20 hits for a common word", show(first_hits(store, bench)), "", "100 ms")
    with Sidecar([CWD], env=environment(store)) as sidecar:
        sidecar.sessions()
        first, hits = timed(lambda: sidecar.search(RARE))
        assert len(hits) == needles
        row("The first search, for a rare word", show(first), beside_agentsview(first, "messages"), "")
        wait_for_rest(sidecar)
        for work, query, tools in (
            ("A later one", RARE, False),
            ("A later one, with tools", RARE, True),
            ("A later one, for a common word", "rounding", False),
            ("The same, with tools", "rounding", True),
            ("A later one, for the start of a common word", "roundin", False),
            ("The same, with tools", "roundin", True),
        ):
            seconds = later_search(sidecar, query, bench.rounds, tools=tools)
            beside = beside_agentsview(seconds, "tools" if tools else "messages") if query == RARE else ""
            row(work, show(seconds, peak_of(sidecar.process.pid)), beside, "")
    repeated_searches(bench)


def first_hits(store, bench):
    """Of the first search in a new sidecar that has listed the sessions."""
    runs, count = [], bench.scaled(20)
    for _ in range(bench.rounds):
        with Sidecar([CWD], env=environment(store)) as sidecar:
            sidecar.sessions()
            time.sleep(0.5)
            start = time.perf_counter()
            sidecar.request(PREFIX + "search", {"token": 0, "query": "rounding", "tools": True})
            sidecar.until(lambda sidecar=sidecar: sum(len(note["hits"]) for note in sidecar.told("hits")) >= count)
            runs.append(time.perf_counter() - start)
    return statistics.median(runs)


def wait_for_rest(sidecar):
    """After a search, the sidecar reads the text that it passed over."""
    before = -1.0
    while (now := processor_time(sidecar)) - before > 0.1:
        before = now
        time.sleep(0.8)


def later_search(sidecar, query, rounds, **more):
    runs = [timed(lambda: sidecar.search(query, **more)) for _ in range(rounds)]
    assert all(hits for _, hits in runs) or query == RARE
    return statistics.median(seconds for seconds, _ in runs)


class Talkative(Generator):
    """Its sessions are nearly all conversation."""

    def _answer(self, needle):
        answer = super()._answer
        return "\n\n".join([*(answer(False) for _ in range(12)), answer(needle)])


def repeated_searches(bench):
    store = bench.folder / "conversation"

    def make(_):
        generator = Talkative(f"{bench.seed} {store.name}", "short")
        starts = range(1_780_000_000, 1_790_000_000, 10_000)[: bench.scaled(500)]
        return [generator.session(store, turns=77, start=start) for start in starts]

    truths = cached(store, make)
    size = sum(len(turn.prompt) + len(turn.answer) for truth in truths for turn in read_session(truth["path"]).turns)
    table(f"A repeated search in the sidecar, with {size / MB:.0f} MB of conversation", "Query", "Ours", "Target")
    with Sidecar([CWD], env=environment(store)) as sidecar:
        sidecar.search(RARE)
        wait_for_rest(sidecar)
        for label, query in (
            ("Part of a rare word", RARE),
            ("A common word", "rounding"),
            ("The start of a common word", "roundin"),
            ("Two common words", "cart total"),
            ("Three common words, which are seldom a phrase", "invoice cache handler"),
        ):
            row(label, show(later_search(sidecar, query, bench.rounds), peak_of(sidecar.process.pid)), "150 ms")
