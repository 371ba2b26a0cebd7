"""Input at and past the stated limits, in a process that on Linux has caps on its memory and its time."""

import json
import sys

import pytest

from rollout import Rollout, zstd
from session_outline.model.session import UNREADABLE_PROMPT
from session_outline.render.facts import MAX_IMAGE
from session_outline.sources.codex.archives import MAX_UNPACKED
from session_outline.system.lines import MAX_LINE
from transcript import PNG, Transcript, encode, image


def set_caps():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (1500 << 20, 1500 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


capped = set_caps if sys.platform == "linux" else None


def export(machine, transcript):
    machine.put(transcript.turn("Next", "Still here"))
    done = machine.run("export", "--format=html", "--steps", preexec_fn=capped)
    assert done.returncode == 0, done.stderr
    assert "Still here" in done.stdout
    return done.stdout


def test_a_line_past_the_limit(machine):
    export(machine, Transcript().user("Go").say("x" * MAX_LINE))
    assert "1 line longer than 64 MB" in machine.run("show", preexec_fn=capped).stderr


def test_a_long_line_of_tiny_values(machine):
    export(machine, Transcript().user("Go").call("Bash", {}).result("ok", {"values": [[]] * 10_000_000}))
    assert "line of more than 4,000,000 values" in machine.run("doctor", preexec_fn=capped).stdout


PAST_A_LIMIT = {
    "long": lambda: b'"%b"' % (b"x" * MAX_LINE),
    "dense": lambda: b"[%b0]" % (b"0," * 5_000_000),
    "deep": lambda: b"[" * 200_000 + b"]" * 200_000,
}


def shown(machine, transcript, data):
    machine.put(transcript).path.write_bytes(data)
    done = machine.run("show", "--json", preexec_fn=capped)
    return [(turn["kind"], turn["answer"]) for turn in json.loads(done.stdout)["turns"]]


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_the_work_of_a_prompt_past_a_limit_is_unprompted(machine, limit):
    transcript = Transcript().turn("A", "a").user("B", extra="@").say("b")
    data = bytes(transcript).replace(b'"@"', PAST_A_LIMIT[limit]())
    assert shown(machine, transcript, data) == [("prompt", "a"), ("unprompted", "b")]
    assert UNREADABLE_PROMPT in machine.run("show", preexec_fn=capped).stdout


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_result_past_a_limit_leaves_its_turn_whole(machine, limit):
    transcript = Transcript().turn("A", "First").bash("ls", extra="@").say("a")
    assert shown(machine, transcript, bytes(transcript).replace(b'"@"', PAST_A_LIMIT[limit]())) == [("prompt", "a")]


def test_a_prompt_appended_to_a_line_past_the_limit(machine):
    transcript = Transcript().turn("A", "a").turn("B", "b")
    data = encode(transcript.records[:2]) + bytes(MAX_LINE + 1) + encode(transcript.records[2:])
    assert shown(machine, transcript, data) == [("prompt", "a"), ("prompt", "b")]


def test_a_paste_of_very_many_commas_is_a_prompt(machine):
    transcript = Transcript().turn("1," * 5_000_000, "a")
    assert shown(machine, transcript, bytes(transcript)) == [("prompt", "a")]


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
    assert json.loads(done.stdout) == []
    assert f"more than {MAX_UNPACKED >> 20} MB" in done.stderr
