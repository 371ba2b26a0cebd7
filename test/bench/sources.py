"""Every source: finding its sessions, and each feature at a usual size and at ten times it."""

import json
import statistics
import sys
import time

from composer import Composer, Database
from measure import COMMAND, environment, process, row, show, table, timed
from repository import Repository
from rollout import Rollout
from session_outline.sessions.catalogue import Catalogue
from session_outline.sources import open_sources
from session_outline.sources.claude.folders import folder_name
from session_outline.system.workspace import Workspace
from sidecar import Sidecar
from stores import cached
from transcript import Transcript

OUTPUT = "a line of a tool's output\n" * 300
ANSWER = "The **total** now rounds once, in `cart.py`.\n\n```python\nreturn round(total, 2)\n```"
PATCH = "*** Begin Patch\n*** Update File: cart.py\n@@\n-old\n+new\n*** End Patch"


def claude_transcript(cwd, turns):
    transcript = Transcript(cwd)
    for number in range(turns):
        transcript.user(f"Prompt {number}").bash("ls", OUTPUT).edit("cart.py", "old\n", "old", "new").say(ANSWER)
    return transcript


def fill(agent, folder, sessions, turns):
    """The workspace is `folder/shop`."""
    cwd = str(folder / "shop")
    if agent == "entire":
        repository = Repository(folder / "shop")
    if agent == "cursor":
        database = Database(folder / "home" / ".config" / "Cursor" / "User" / "globalStorage" / "state.vscdb")
    for number in range(sessions):
        if agent == "claude":
            transcript = claude_transcript(cwd, turns)
            transcript.save(folder / "projects" / folder_name(cwd) / f"{transcript.id}.jsonl")
        elif agent == "entire":
            transcript = claude_transcript(cwd, turns)
            repository.checkpoint(
                transcript.id, {"full.jsonl": bytes(transcript), "prompt.txt": b"Prompt 0"}, number % 2 == 1
            )
        elif agent == "codex":
            day = f"2026/{number % 12 + 1:02}/{number % 28 + 1:02}"
            rollout = Rollout(
                folder, cwd, day=day, start=1_780_000_000 + 100 * number, base_instructions="Be useful. " * 2200
            )
            for turn in range(turns):
                rollout.user(f"Prompt {turn}").call("exec", OUTPUT, input="ls").call(
                    "apply_patch", "Success", input=PATCH
                )
                rollout.say(ANSWER).done()
            rollout.save()
        else:
            composer = Composer(
                database, cwd, start=1_780_000_000 + 1000 * number, name=f"Chat {number}", context="x" * 30_000
            )
            for turn in range(turns):
                composer.bubble(1, text=f"Prompt {turn}").tool("read_file", {"path": "cart.py"}, OUTPUT * 6)
                composer.tool("apply_patch", {"patch": PATCH}).bubble(2, text=ANSWER)
            composer.save()
    if agent == "entire":
        repository.save()
    if agent == "cursor":
        database.close()
    return cwd


def store_of(bench, agent, sessions, turns):
    folder = bench.folder / f"{agent} {sessions} by {turns}"
    return folder, cached(folder, lambda _: fill(agent, folder, sessions, turns))


def discovery(bench):
    table("Finding sessions", "Store", "First time", "Unchanged", "Target")
    for agent, label, sessions, turns, target in (
        ("codex", "Codex rollouts", 5000, 2, "1 s, 50 ms"),
        ("cursor", "Cursor conversations in 1 GB", 1000, 20, "300 ms"),
        ("entire", "Entire checkpoints", 1000, 2, "1 s, 50 ms"),
    ):
        sessions = bench.scaled(sessions)
        folder, cwd = store_of(bench, agent, sessions, turns)
        place = {"codex": folder, "cursor": folder / "home" / ".config" / "Cursor" / "User", "entire": cwd}[agent]
        if agent == "cursor":
            (place / "projects").mkdir(exist_ok=True)  # Then it is not looked for in the real home folder.
        firsts, laters = [], []
        for _ in range(bench.rounds + 1):
            catalogue = Catalogue(open_sources([agent], {agent: str(place)}), Workspace([cwd]))
            for runs in (firsts, laters):
                seconds, found = timed(catalogue.refresh)
                assert len(found) == sessions
                runs.append(seconds)
        row(f"{sessions:,} {label}", *(show(statistics.median(runs[1:])) for runs in (firsts, laters)), target)


def growth(bench):
    agents, sizes = ("claude", "codex", "cursor", "entire"), (bench.scaled(100), 10 * bench.scaled(100))
    table(f"Each feature on a session of {sizes[0]} turns, and of {sizes[1]:,}", "Work", *map(str.title, agents))
    results = {agent: [features(*store_of(bench, agent, 1, turns), turns) for turns in sizes] for agent in agents}
    for work in results["claude"][0]:
        row(work, *(" → ".join(show(result[work]) for result in results[agent]) for agent in agents))


def features(folder, cwd, turns):
    found = {}
    for work, words, check in (
        ("`show`", ["show"], lambda out: out.count("Prompt ") == turns + out.startswith("Prompt")),
        ("`search`", ["search", "rounds once", "--json"], lambda out: len(json.loads(out)) == turns),
        ("`search --tools`", ["search", "tool's", "--tools", "--json"], lambda out: len(json.loads(out)) == turns),
        ("`search --file`", ["search", "--file", "cart.py", "--json"], lambda out: len(json.loads(out)) == turns),
        ("`export` as HTML, with steps", ["export", "--format=html", "--steps"], lambda out: out.count("<h2") == turns),
        ("`export` as Markdown", ["export"], lambda out: out.count("\n## Prompt") == turns),
        ("`doctor`", ["doctor"], lambda out: "Sessions: 1" in out),
    ):
        output, found[work], _ = process([COMMAND, *words, "--cwd", cwd], folder)
        assert check(output), (work, folder)
    script = (
        f"from session_outline import Sessions; print(*(len(s.turns) for s in Sessions({cwd!r}).values() if [s.usage]))"
    )
    output, found["Library, as a process"], _ = process([sys.executable, "-c", script], folder)
    assert int(output) == turns
    with Sidecar([cwd], {"trusted": True}, env=environment(folder)) as sidecar:
        sidecar.until(lambda: len(sidecar.rows) == turns)
        time.sleep(1)
        for work, job in (
            ("Sidecar: filter", lambda _: sidecar.ask("filter", session=sidecar.shown, query="once")["matching"]),
            ("Sidecar: open a turn", lambda turn: sidecar.about("turn", turn)["files"]),
            ("Sidecar: diff", lambda turn: sidecar.about("diff", turn, file=0)["after"]),
            ("Sidecar: preview", lambda _: sidecar.ask("preview", session=sidecar.shown)["prompts"]),
        ):
            runs = [timed(lambda turn=turn, job=job: job(turn)) for turn in range(min(turns, 9))]
            assert all(result for _, result in runs), work
            found[work] = statistics.median(seconds for seconds, _ in runs)
    return found
