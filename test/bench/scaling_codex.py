"""Codex: that long turns and many forks cost in proportion to their size."""

import json
import time

from measure import row, show, table
from rollout import Rollout
from session_outline.model.jobs import finish
from session_outline.sessions.catalogue import Catalogue
from session_outline.sources import open_sources
from session_outline.system.workspace import Workspace
from stores import cached
from transcript import CWD, START


def long_turn(folder, calls):
    rollout = Rollout(folder).user("Go")
    for number in range(calls):
        script = f"text(await tools.exec_command({json.dumps({'cmd': f'cat {number}.py'})}))"
        rollout.call("exec", None, input=script).ran(f"cat {number}.py").output("Script completed")
    rollout.say("Done.").done().save()


def forks_of_forks(folder, count):
    last = Rollout(folder).turn("First", "a").save()
    for number in range(count - 1):
        last = fork(folder, last, number)


def forks_of_one(folder, count):
    parent = Rollout(folder).turn("First", "a")
    for number in range(count - 1):
        fork(folder, parent.turn(f"Prompt {number}", "An answer. " * 100), number)
    parent.save()


def fork(folder, parent, number):
    meta = {"history_base": parent.base(), "forked_from_id": parent.id}
    return Rollout(folder, ordinal=parent.ordinal, start=START + 100 * number, **meta).turn("Fork", "f").save()


def listings(folder):
    return Catalogue(open_sources(["codex"], {"codex": str(folder)}), Workspace([CWD])).refresh()


def open_turn(folder, calls):
    reader = listings(folder)[0].entry.reader()
    finish(reader.read_to_end())
    start = time.process_time()
    work = finish(reader.checked_work(0))
    seconds = time.process_time() - start
    assert [call.target for call in work.calls] == [f"cat {number}.py" for number in range(calls)]
    return seconds


def list_forks(folder, count):
    start = time.process_time()
    found = listings(folder)
    seconds = time.process_time() - start
    assert [listing.summary.title for listing in found] == ["First"] * count
    return seconds


def codex_scaling(bench):
    table("Codex at a size and at four times it, in CPU time", "Work", "A quarter", "All", "Growth")
    for label, make, measure, size in (
        ("Open a turn of {:,} calls", long_turn, open_turn, 20_000),
        ("List {:,} forks, each of the one before", forks_of_forks, list_forks, 500),
        ("List {:,} forks of one session", forks_of_one, list_forks, 500),
    ):
        quarter, times = bench.scaled(size // 4), []
        for count in (quarter, 4 * quarter):
            folder = bench.folder / f"codex {make.__name__} {count}"
            cached(folder, lambda _, folder=folder, count=count, make=make: make(folder, count))
            times.append(min(measure(folder, count) for _ in range(bench.rounds)))
        row(label.format(4 * quarter), *map(show, times), f"{times[1] / max(times[0], 1e-4):.1f}×")
