"""Checks on real programs' output. They run where the reference material lies beside the project."""

import json

import pytest

from outlines import reader_of, work_at
from project import SHARED
from session_outline import Sessions, read_session
from session_outline.model.changes import changes

pytestmark = pytest.mark.skipif(not SHARED.is_dir(), reason="there is no ../shared")


def test_every_public_file_opens_and_both_passes_agree():
    paths = sorted((SHARED / "public").rglob("*.jsonl"))
    assert len(paths) > 100
    for path in paths:
        reader = reader_of(path.read_bytes())
        assert len(read_session(path).turns) == len(reader.outline.turns), path
        for index in range(len(reader.outline.turns)):
            assert all(change.added >= 0 for change in changes(work_at(reader, index), reader.outline.cwd))
        assert len({turn.key for turn in reader.outline.turns}) == len(reader.outline.turns), path


def test_usage_is_what_the_api_sent_wherever_final_counts_are_recorded():
    stores = [path for path in (SHARED / "recordings").glob("claude-*") if (path / "api_usage.json").exists()]
    checked = 0
    for store in stores:
        sent = {item["id"]: item["usage"] for item in json.loads((store / "api_usage.json").read_bytes())}
        sessions = Sessions(root=store)
        if len(sessions) == 1:
            [usage] = [session.usage for session in sessions.values()]
            lines = [json.loads(line) for path in store.rglob("*.jsonl") for line in path.read_bytes().splitlines()]
            last = {
                line["message"]["id"]: line["message"]["usage"] for line in lines if line.get("type") == "assistant"
            }
            # The mock's list leaves out the requests that only warm a cache, so their lines have to speak for them.
            used = last | {id: sent[id] for id in last if id in sent}
            kinds = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
            assert usage.input_tokens == sum(item[kind] for item in used.values() for kind in kinds), store
            if all(last[id]["output_tokens"] == item["output_tokens"] for id, item in used.items()):
                assert usage.output_tokens == sum(item["output_tokens"] for item in used.values()), store
                checked += 1
    assert checked > len(stores) / 2


def test_the_real_cursor_database(machine):
    (target := machine.folder / "User" / "globalStorage" / "state.vscdb").parent.mkdir(parents=True)
    target.write_bytes((SHARED / "public" / "cursor" / "git-ai-state.vscdb").read_bytes())
    [session] = Sessions(root={"cursor": machine.folder / "User"}).values()
    assert (session.title, session.problems) == ("Retrieve SQLite cursor queries", {})
    assert session.turns[0].prompt == "Give me the queries used in the cursor sqlite storage db"
    assert all(turn.answer for turn in session.turns)
