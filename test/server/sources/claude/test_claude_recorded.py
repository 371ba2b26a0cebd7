"""Work in real transcripts, against a plain reading of their lines. These run where `../shared` is present."""

import json

import pytest

from outlines import read_all, reader_of, usage_in, work_at
from project import SHARED
from session_outline.model.work import Exchange, Todo
from session_outline.sources.claude.entry import ClaudeEntry
from session_outline.sources.claude.subagent_reader import SubagentReader
from session_outline.system.files import stamp_at
from session_outline.system.lines import Blob
from transcript import encode

pytestmark = pytest.mark.skipif(not SHARED.is_dir(), reason="there is no ../shared")
REFUSALS = ("The user doesn't want", "you haven't granted it yet", "requires approval")


def works_in(store):
    [path] = SHARED.glob(f"{store}/projects/*/*.jsonl")
    reader = ClaudeEntry(str(path), stamp_at(str(path))).reader()
    return [work_at(reader, index) for index in range(len(read_all(reader).turns))]


def raw_outcome(block, record):
    words, details = json.dumps(block.get("content")), record.get("toolUseResult")
    if "toolCallEnded" in record or (isinstance(details, dict) and details.get("interrupted")):
        return "interrupted"
    if not block.get("is_error"):
        return "ok"
    if "[Request interrupted" in words:
        return "interrupted"
    return "refused" if any(refusal in words for refusal in REFUSALS) else "failed"


def raw_calls(records):
    """Each call as its name, its input and its outcome."""
    calls, outcomes = {}, {}
    for record in records:
        content = record["message"]["content"] if record.get("type") in ("user", "assistant") else ""
        for block in content if isinstance(content, list) else ():
            if block["type"] == "tool_use":
                calls.setdefault(block["id"], block)
            elif block["type"] == "tool_result":
                outcomes.setdefault(block["tool_use_id"], raw_outcome(block, record))
    return [(call["name"], call["input"], outcomes.get(key, "pending")) for key, call in calls.items()]


def test_every_call_has_the_outcome_that_its_lines_record():
    paths = [*(SHARED / "public" / "claude").rglob("*.jsonl"), *SHARED.glob("recordings/claude-*/projects/**/*.jsonl")]
    checked = 0
    for path in paths:
        records = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
        reader = reader_of(path.read_bytes())
        works = [work_at(reader, index) for index in range(len(reader.outline.turns))]
        own = [call for work in works for call in work.calls]
        expected = raw_calls(record for record in records if not record.get("isSidechain"))
        assert [(call.name, call.input, call.outcome) for call in own] == expected, path

        subagent = SubagentReader(Blob(encode(record for record in records if record.get("isSidechain"))))
        read_all(subagent)
        theirs = [call for stretch in subagent.parser.stretches for call in stretch.parser.work.calls]
        expected = raw_calls(record for record in records if record.get("isSidechain"))
        assert [(call.name, call.input, call.outcome) for call in theirs] == expected, path
        checked += len(own) + len(theirs)
    assert checked > 1000


@pytest.mark.parametrize(("name", "agent"), [("subagent-typed-to", "Background edit"), ("team", "reviewer")])
def test_words_typed_to_an_agent(name, agent):
    store = f"recordings/claude-2.1.358-{name}"
    [session] = json.loads((SHARED / store / "expected.json").read_bytes())
    typed = session["turns"][0]["typed_to_subagent"]
    assert works_in(store)[0].exchanges == [Exchange(agent, typed["prompt"], typed["answer"])]


@pytest.mark.parametrize(
    ("store", "index", "task", "changed"),
    [
        ("recordings/claude-2.1.358-workflow-summarize", 2, "INNERTASK write the file", "inner.py"),
        ("recordings/claude-2.1.358-team", 0, "MATETASK review the cart", "review.md"),
        ("cases/workflow-edits/claude", 0, "fix docs", "help.md"),
    ],
)
def test_an_agent_opens_with_its_edits(store, index, task, changed):
    _, agent = works_in(store)[index].family()
    assert agent.turn.prompt == task
    assert [edit.path for call in agent.calls for edit in call.edits] == [f"/home/dev/shop/{changed}"]
    assert usage_in(agent).output_tokens > 0


def test_the_last_list_is_the_one_that_claude_code_stored():
    store = "recordings/claude-2.1.358-mcp-skill-tasks"
    stored = [json.loads(path.read_bytes()) for path in sorted(SHARED.glob(f"{store}/tasks/*/*.json"))]
    states = {"completed": "done", "in_progress": "active", "pending": "pending"}
    lists = [call.todos for work in works_in(store) for call in work.calls if call.todos]
    assert lists[-1] == [Todo(task["subject"], states[task["status"]]) for task in stored]
