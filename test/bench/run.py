"""The benchmark. It prints Markdown tables, and checks each result before it counts its time."""

import argparse
import json
import os
import platform
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "server" / "support"))

from board import board
from changes import changes
from events import events
from hold_ups import hold_ups
from live import live
from masking import masking
from measure import HERE, ROOT
from opening import bundled, newest
from peers import lists, outlines, searches
from scaling_claude import subagents
from scaling_codex import codex_scaling
from sources import discovery, growth
from stores import MB, Generator, cached
from usage import usage

SESSIONS = {
    "2 MB": ("usual", 2 * MB, 0),
    "20 MB": ("usual", 20 * MB, 0),
    "200 MB": ("usual", 200 * MB, 0),
    "600 MB": ("usual", 600 * MB, 0),
    "2 GB": ("usual", 2000 * MB, 0),
    "17,000 short turns": ("short", 0, 17_000),
    "few huge lines": ("huge", 200 * MB, 0),
    "many tiny lines": ("tiny", 100 * MB, 0),
    "mostly CJK": ("cjk", 200 * MB, 0),
}


class Bench:
    """Makes each store when it is first asked for, and keeps it for later runs."""

    def __init__(self, seed, tiny):
        self.seed, self.tiny, self.rounds = seed, tiny, 1 if tiny else 5
        self.folder = ROOT / ".cache" / "bench" / f"seed {seed}{' tiny' * tiny}"

    def scaled(self, number):
        return number and max(3, number // 500) if self.tiny else number

    def session(self, name):
        store, truths = self.several(name, 1)
        return store, truths[0]

    def several(self, name, count, spread=0):
        (shape, size, turns), store = SESSIONS[name], self.folder / f"{count} of {name}"

        def make(_):
            generator = Generator(f"{self.seed} {store.name}", shape)
            weights = [generator.random.lognormvariate(0, spread) for _ in range(count)]
            sizes = [weight / sum(weights) * count * (size // 100 if self.tiny else size) for weight in weights]
            starts = range(1_780_000_000, 1_790_000_000, 10_000)
            return [
                generator.session(store, size, self.scaled(turns), start)
                for size, start in zip(sizes, starts, strict=False)
            ]

        return store, cached(store, make)

    def many(self):
        return self.several("2 MB", 20 if self.tiny else 500, spread=1)


def editor(bench):
    stores = {"short": bench.session("17,000 short turns")[1], "large": bench.session("200 MB")[1]}
    stores["huge"] = bench.session("2 GB")[1]
    stores["several"] = bench.several("20 MB", bench.rounds + 1)[1]
    subprocess.run(["node", HERE / "editor.mjs", json.dumps(stores), str(bench.rounds)], check=True)


def main():
    usual = (
        outlines,
        bundled,
        newest,
        lists,
        searches,
        live,
        hold_ups,
        events,
        board,
        changes,
        usage,
        editor,
        discovery,
    )
    parts = {part.__name__: part for part in (*usual, growth, subagents, codex_scaling, masking)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; default: all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tiny", action="store_true", help="tiny stores, to see that the benchmark works")
    options = parser.parse_args()
    node = subprocess.run(["node", "--version"], capture_output=True, text=True, check=True).stdout.strip()
    print(f"{platform.platform(terse=True)}, {os.cpu_count()} cores, Python {platform.python_version()}, Node {node}")
    for name in options.parts or parts:
        parts[name](Bench(options.seed, options.tiny))


if __name__ == "__main__":
    main()
