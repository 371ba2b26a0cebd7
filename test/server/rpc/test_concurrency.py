"""Requests that overlap each other, the live view, and changes to the file."""

import os

import pytest

from rollout import Rollout
from sidecar import PREFIX
from systems import between_reads
from transcript import START, Transcript

CALLS = 20_000


def long_turn():
    transcript = Transcript().user("Long")
    for _ in range(CALLS):
        transcript.bash("ls", "output")
    return transcript.write("a.py", "x").say("Done").turn("Short", "Yes")


@pytest.mark.parametrize("method", ["details", "turn", "search", "export"])
def test_a_new_prompt_overtakes_a_long_request(machine, method):
    transcript = machine.put(long_turn())
    sidecar = machine.sidecar()
    params = {"session": sidecar.shown, "turn": sidecar.rows[0]["key"], "token": 1, "query": "absent", "tools": True}
    if method == "export":
        params |= {"path": str(machine.folder / "out.md"), "format": "md"}
    asked = sidecar.request(PREFIX + method, params)
    sidecar.ask("ping")
    transcript.user("New").save()
    sidecar.reply(asked)
    assert sidecar.rows_at_reply[asked] == 3


def test_an_export_gives_the_new_transcript_if_that_is_replaced_on_the_way(machine):
    transcript, target = machine.put(long_turn()), machine.folder / "out.md"
    sidecar = machine.sidecar()
    (new := machine.folder / "new").write_bytes(bytes(Transcript().turn("Replaced", "Indeed")))
    params = {"session": sidecar.shown, "path": str(target), "format": "md", "steps": True}
    asked = sidecar.request(PREFIX + "export", params)
    sidecar.ask("ping")
    between_reads(os.replace, new, transcript.path)
    sidecar.reply(asked)
    assert "Indeed" in target.read_text("utf-8")
    assert "Long" not in target.read_text("utf-8")


def test_searches_at_once_in_several_sources_each_find_everything(machine):
    for number in range(60):
        machine.session(f"apple {number}", start=START + 10 * number)
        Rollout(machine.codex).turn(f"apple {number}", "a").save()
    sidecar = machine.sidecar()
    sidecar.until(lambda: any("120 sessions" in line for line in sidecar.log))
    tokens = range(12)
    asked = [sidecar.request(PREFIX + "search", {"token": n, "query": "apple", "all": n % 2 == 1}) for n in tokens]
    assert [sidecar.reply(id) for id in asked] == [{"more": False, "troubles": []}] * len(tokens)
    found = [sum(len(note["hits"]) for note in sidecar.told("hits") if note["token"] == token) for token in tokens]
    assert found == [120] * len(tokens)
