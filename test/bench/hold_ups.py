"""How long a prompt takes to reach the view while each kind of request runs on large input."""

import time
from concurrent.futures import ThreadPoolExecutor

from live import appending, prompt
from measure import environment, p95, row, show, table
from session_outline.sources.claude.folders import folder_name
from sidecar import Sidecar
from stores import CWD, MB, NEEDLE, Generator, cached
from transcript import Transcript

OUTPUT = "a line of a tool's output, with token=abc and `code` in it\n" * 200
MARKDOWN = (
    "## Totals\n\nThe **total** rounds once, in `cart.py`.\n\n- one\n- two\n\n```python\nround(total, 2)\n```\n\n"
)
FILE_LINES = 2000
PAUSE = 0.015
"""Between two appends. It is longer than the view's cool-down."""


def source_file(edits):
    return "".join(f"line_{number} = {int(number < edits)}\n" for number in range(FILE_LINES))


def large_turns(bench):
    """A turn of 50 MB, an answer of 200 kB, and one output of 5 MB."""
    transcript = Transcript(CWD).user("Work for hours")
    for number in range(bench.scaled(500)):
        transcript.edit("cart.py", source_file(number), f"line_{number} = 0", f"line_{number} = 1")
        for _ in range(3):
            transcript.bash("pytest", OUTPUT, details={"stdout": OUTPUT})
    transcript.say("Done.").user("Explain").say(MARKDOWN * bench.scaled(2000))
    return transcript.user("Print it all").bash("cat log", OUTPUT * bench.scaled(430)).say("Printed.")


def fill(bench, store):
    usual, share = Generator(bench.seed), 100 if bench.tiny else 1
    for number in range(bench.scaled(200)):
        usual.session(store, MB // 2, start=1_770_000_000 + 10_000 * number)
    usual.session(store, 200 * MB // share)
    transcript = large_turns(bench)
    transcript.save(store / "projects" / folder_name(CWD) / f"{transcript.id}.jsonl")
    return {
        "shown": usual.session(store, 2 * MB // share),
        "edited": usual.session(store, 20 * MB // share)["id"],
        "short": Generator(bench.seed + 1, "short").session(store, turns=bench.scaled(17_000)),
        "large": transcript.id,
        "keys": [record["uuid"] for record in transcript.records if isinstance(record["message"]["content"], str)],
    }


def requests(sidecar, store, truth):
    """By label, each as a function that makes the request and tells whether its result is right."""
    ask, large, short = sidecar.ask, truth["large"], truth["short"]
    work, answer, output = ({"session": large, "turn": key} for key in truth["keys"])

    def export(**params):
        path = store.with_name("hold-ups export")
        ask("export", path=str(path), replace=True, steps=True, **params)
        return path.stat().st_size

    def second_view():
        def has_all_rows():
            updates = [update for update in sidecar.told("change") if update["view"] == "reader"]
            return sum(len(update["before"]) + len(update["after"]) for update in updates) == short["turns"]

        ask("openView", view="reader", session=short["id"])
        sidecar.until(has_all_rows, 120)
        return True

    return {
        "None": lambda: time.sleep(0.5) is None,
        "`details` of a 50 MB turn": lambda: ask("details", **work)["changes"],
        "`turn`, the same": lambda: ask("turn", **work, query="output", tools=True)["files"],
        "`turn`, with a 200 kB answer": lambda: ask("turn", **answer, query="total")["shown"],
        "`steps` of the 50 MB turn": lambda: ask("steps", **work, fold="earlier", start=0, count=2000)["steps"],
        "`text` of a 5 MB output": lambda: ask("text", **output, part="output", index=0, stream=1),
        "`diff` of 500 edits": lambda: ask("diff", **work, file=0)["after"],
        "`review` of 20 MB": lambda: ask("review", session=truth["edited"])["files"],
        "`blame`": lambda: ask("blame", path=f"{CWD}/cart.py", text=source_file(3), line=0)["author"],
        "`filter` of 17,000 turns": lambda: ask("filter", session=short["id"], query="please")["matching"],
        "`search` with tools, of 400 MB": lambda: sidecar.search(NEEDLE + " nowhere", tools=True) == [],
        "`export` of the 50 MB turn, as HTML": lambda: export(session=large, format="html"),
        "`export` of 17,000 turns, as Markdown": lambda: export(session=short["id"], format="md"),
        "`diagnose`": lambda: "Sessions" in ask("diagnose"),
        "`sessions`, exact": lambda: sidecar.sessions(exact=True),
        "A second view, of 17,000 turns": second_view,
    }


def delays_during(request, sidecar, file):
    delays = []
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(request)
        while not delays or not running.done():
            line = prompt(text := f"New {time.time()} {len(delays)}")
            start = time.perf_counter()
            file.write(line)
            sidecar.until(lambda text=text: sidecar.rows[-1]["text"] == text)
            delays.append(time.perf_counter() - start)
            time.sleep(PAUSE)
        assert running.result()
    return delays


def hold_ups(bench):
    table("An append, until the sidecar emits it, during a request", "Request", "Appends", "p95", "Worst", "Target")
    store = bench.folder / "hold-ups"
    truth = cached(store, lambda _: fill(bench, store))
    shown = truth["shown"]
    with Sidecar([CWD], {"pinned": shown["id"]}, env=environment(store)) as sidecar, appending(shown["path"]) as file:
        time.sleep(1.5)
        for label, request in requests(sidecar, store, truth).items():
            delays = delays_during(request, sidecar, file)
            row(label, len(delays), show(p95(delays)), show(max(delays)), "20 ms")
