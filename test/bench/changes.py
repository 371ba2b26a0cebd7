"""Diffs of large files, a session's review, blame over a large store, and briefs."""

import json
import os
import random
import statistics
import sys
from pathlib import Path

from measure import COMMAND, process, repeated, row, show, table
from session_outline.sources.claude.folders import folder_name
from stores import CWD, cached
from transcript import Transcript

WRITERS = 5
BUSY = "src/file7.py"


def changes(bench):
    table("Changes and blame", "Case", "Result", "Target")
    lockfile(bench)
    for turns in (1, 300):
        many_edits(bench, turns)
    review(bench)
    blame(bench)
    briefs(bench)


def save(transcript, store):
    transcript.save(store / "projects" / folder_name(CWD) / f"{transcript.id}.jsonl")
    return transcript.id


def in_process(job, store, *arguments):
    """What a job of `changes_worker.py` reports, from a process of its own."""
    output, _, _ = process([sys.executable, Path(__file__).with_name("changes_worker.py"), job, *arguments], store)
    return json.loads(output)


def lockfile(bench):
    """A fifth of its packages get a new version, and most of its lines are not unique."""
    store, packages = bench.folder / "lockfile", bench.scaled(8000)

    def make(_):
        old, new, chance = [], [], random.Random(bench.seed)
        for number in range(packages):
            version = chance.randrange(50)
            for lines, patch in ((old, 0), (new, int(number % 5 == 0))):
                lines += [f'  "package-{number}": {{', f'    "version": "{version}.0.{patch}",', '    "dev": true,']
                lines += [f'    "integrity": "{number:x}-{patch}"', "  },"]
        before, after = ("\n".join(lines) + "\n" for lines in (old, new))
        transcript = Transcript(CWD).user("Upgrade").call("Write", {"file_path": f"{CWD}/lock.json", "content": after})
        return save(transcript.result("Done.", {"type": "update", "originalFile": before}), store)

    cached(store, make)
    runs = [in_process("counts", store) for _ in range(bench.rounds)]
    changed = 2 * len(range(0, packages, 5))
    assert all(run["counts"] == [changed, changed] for run in runs), runs
    row("A lockfile of 40,000 lines, read and counted", show(median(runs, "seconds")), "0.3 s")


def many_edits(bench, turns):
    """Each result has the whole file, as in the versions that set no limit to it."""
    store, edits = bench.folder / f"edits in {turns} turns", bench.scaled(300)

    def make(_):
        transcript = Transcript(CWD)
        lines = [f"value_{number} = compute({number}, 'a line of a large file')\n" for number in range(edits * 67)]
        for number in range(edits):
            if number < turns:
                transcript.user(f"Change {number}")
            before, old = "".join(lines), lines[number * 67]
            lines[number * 67] = f"changed_{number} = 0\n"
            save(transcript.edit("large.py", before, old, lines[number * 67]), store)
            transcript.records[-1] = None
        return transcript.id

    def is_right(output):
        return [(file["added"], file["removed"]) for file in json.loads(output)] == [(edits, edits)]

    command = [COMMAND, "diff", cached(store, make), "--json", "--cwd", CWD]
    result = repeated(command, store, is_right, 1)
    where = "one turn" if turns == 1 else "as many turns"
    row(f"`diff` of 300 edits of a 20,000-line file, in {where}", show(*result), "120 MB")


def review(bench):
    report = in_process("review", bench.session("20 MB")[0])
    assert report["files"], report
    row("The review of a 20 MB session, first", show(report["first"]), "")
    row("The same with nothing new", show(report["later"]), "")


def blame(bench):
    """`cart.py` is named in every answer of every session, and edited by five."""
    (shared, _), store = bench.many(), bench.folder / "blame"

    def make(_):
        project = store / "projects" / folder_name(CWD)
        project.mkdir(parents=True, exist_ok=True)
        for path in shared.rglob("*.jsonl"):
            (project / path.name).unlink(missing_ok=True)
            os.link(path, project / path.name)
        lines, writers = [f"line_{number} = {number}\n" for number in range(500)], [None] * 500
        for session in range(WRITERS):
            transcript = Transcript(CWD, 1_795_000_000 + session * 1000)
            for at in range(session * 100, session * 100 + 100, 10):
                before, old, lines[at] = "".join(lines), lines[at], f"written_{at} = {at}\n"
                transcript.user(f"Change line {at}").edit("cart.py", before, old, lines[at]).say("Done.")
                writers[at] = transcript.id
            save(transcript, store)
        (store / "cart.py").write_text("".join(lines))
        written = list(filter(None, map(last_written, sorted(shared.rglob("*.jsonl")))))
        (store / "one line").write_text(written[0], encoding="utf-8")
        (store / "every line").write_text("".join(written), encoding="utf-8")
        return writers

    writers = cached(store, make)
    runs = [in_process("blame", store, "cart.py", store / "cart.py") for _ in range(bench.rounds + 1)][1:]
    assert all(run["sessions"] == writers for run in runs)
    row("Blame over 500 sessions and 1 GB, first answer", show(median(runs, "first")), "300 ms")
    row("Later answers, for a changed text", show(median(runs, "later")), "20 ms")
    row("The longest that it holds the source's thread", show(median(runs, "slice")), "")
    for label, text in (("one of its lines", "one line"), ("a line by each of them", "every line")):
        runs = [in_process("blame", store, BUSY, store / text) for _ in range(min(bench.rounds, 3))]
        assert any(runs[0]["sessions"]), runs[0]
        row(f"A file that half of the sessions edited, for {label}", show(median(runs, "first")), "300 ms")
        row("Later answers", show(median(runs, "later")), "20 ms")


def briefs(bench):
    def is_right(output):
        return "\n## Left out" in output and len(output) <= 8000

    command = [COMMAND, "export", "--format=brief", "--cwd", CWD]
    for name in ("2 MB", "20 MB", "200 MB", "17,000 short turns"):
        result = repeated(command, bench.session(name)[0], lambda output: bench.tiny or is_right(output), bench.rounds)
        row(f"A brief of {name}, as a process", show(*result), "")
    result = repeated([*command, "--since=2020-01-01"], bench.many()[0], is_right, bench.rounds)
    row("A brief of 500 sessions and 1 GB", show(*result), "")


def last_written(transcript):
    """The longest line that a session's last edit of the busy file added."""
    results = [line for line in transcript.read_bytes().splitlines() if f'"filePath":"{CWD}/{BUSY}"'.encode() in line]
    if not results:
        return None
    lines = json.loads(results[-1])["toolUseResult"]["structuredPatch"][0]["lines"]
    return max((line[1:] for line in lines if line[0] == "+" and "-" + line[1:] not in lines), key=len) + "\n"


def median(runs, key):
    return statistics.median(run[key] for run in runs)
