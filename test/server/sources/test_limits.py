"""Input at and past the stated limits, in a process with caps on its memory and its time."""

import json

from outlines import linux_only
from rollout import Rollout, zstd
from session_outline.render.facts import MAX_IMAGE
from session_outline.sources.codex.rollouts import MAX_UNPACKED
from session_outline.system.tail import MAX_LINE
from transcript import PNG, Transcript, image

pytestmark = linux_only


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (1500 << 20, 1500 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def export(machine, transcript):
    machine.put(transcript.turn("Next", "Still here"))
    done = machine.run("export", "--format=html", "--steps", preexec_fn=capped)
    assert (done.returncode, "Still here" in done.stdout) == (0, True), done.stderr
    return done.stdout


def test_a_line_past_the_limit(machine):
    export(machine, Transcript().user("Go").say("x" * MAX_LINE))
    assert "1 line longer than 64 MB" in machine.run("show", preexec_fn=capped).stderr


def test_a_long_line_of_tiny_values(machine):
    export(machine, Transcript().user("Go").call("Bash", {}).result("ok", {"values": [[]] * 10_000_000}))
    assert "line of more than 4,000,000 values" in machine.run("doctor", preexec_fn=capped).stdout


def test_an_image_past_the_limit(machine):
    assert "The image is larger than 15 MB" in export(machine, Transcript().user([image(PNG[:12] + "A" * MAX_IMAGE)]))


def test_very_long_text(machine):
    page = export(machine, Transcript().turn("word " * 2_000_000, "```python\n" + "x = 1\n" * 30_000 + "```"))
    assert page.count("Shown as plain text, because it is longer than 200,000 characters") == 1


def test_subagents_nested_without_end(machine):
    transcript = machine.put(Transcript().user("Go").call("Agent", {"prompt": "Task"}).result("ok", {"agentId": "0"}))
    for number in range(20):
        child = Transcript(isSidechain=True).user("Task").say(f"Level {number}")
        child.call("Agent", {"prompt": "Task"}).result("ok", {"agentId": str(number + 1)})
        child.save(transcript.path.with_suffix("") / "subagents" / f"agent-{number}.jsonl")
    assert export(machine, transcript).count("Level ") == 5


def test_deeply_nested_arguments(machine):
    transcript = machine.put(Transcript().user("Go").call("Bash", {"deep": "@"}))
    transcript.path.write_bytes(bytes(transcript).replace(b'"@"', b"[" * 1000 + b"]" * 1000))
    export(machine, transcript)


def test_an_archive_that_unpacks_past_the_limit(machine):
    rollout = Rollout(machine.codex).turn("A", "a").save()
    rollout.path.with_suffix(".jsonl.zst").write_bytes(
        zstd.compress(bytes(rollout)) + zstd.compress(b"\n" * (64 << 20)) * 200
    )
    rollout.path.unlink()
    done = machine.run("list", "--json", preexec_fn=capped)
    assert (json.loads(done.stdout), f"more than {MAX_UNPACKED >> 20} MB" in done.stderr) == ([], True)
