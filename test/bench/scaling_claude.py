"""Claude Code's subagents and to-do lists, at a size and at four times it."""

import json

from measure import COMMAND, ratio, repeated, row, show, table
from session_outline.sources.claude.folders import folder_name
from stores import cached
from transcript import CWD, START, Transcript


def save(store, transcript):
    return transcript.save(store / "projects" / folder_name(CWD) / f"{transcript.id}.jsonl")


def subagent(store, parent, agent_id):
    child = Transcript(isSidechain=True, sessionId=parent.id)
    child.path = store / "projects" / folder_name(CWD) / parent.id / "subagents" / f"agent-{agent_id}.jsonl"
    return child


def delegate(store, parent, number):
    parent.user(f"Prompt {number}").call("Agent", {"description": "Fix", "prompt": f"Task {number}"})
    parent.result("Fixed.", {"agentId": f"a{number}"}).say("Done.")
    child = subagent(store, parent, f"a{number}").user(f"Task {number}").edit("cart.py", "old\n", "old", "new")
    child.say("Fixed.").user("Use quince", origin={"kind": "human"}).say("I will.").save()


def many_sessions(store, count):
    for number in range(count):
        parent = Transcript(start=START + 100 * number)
        delegate(store, parent, number)
        save(store, parent)


def many_turns(store, count):
    parent = Transcript()
    for number in range(count):
        delegate(store, parent, number)
    save(store, parent)


def many_messages(store, count):
    parent = Transcript().user("Start").call("Agent", {"prompt": "Wait"}).result("Started.", {"agentId": "a0"})
    child = subagent(store, parent, "a0").user("Wait")
    for number in range(count):
        parent.user(f"Prompt {number}").call("SendMessage", {"to": "a0", "message": f"Task {number}"}).result("Sent.")
        child.user(f"Task {number}", origin={"kind": "coordinator"}).edit("cart.py", "old\n", "old", "new")
    child.save()
    save(store, parent)


def many_task_updates(store, count):
    parent = Transcript().user("Plan").call("TaskCreate", {"subject": "Add tax"}).result("Made.", {"task": {"id": "1"}})
    for number in range(count):
        parent.user(f"Prompt {number}").call("TaskUpdate", {"taskId": "1", "status": "in_progress"}).result("Updated.")
    save(store, parent)


def count_hits(output):
    return len(json.loads(output))


def count_typed_words(output):
    return output.count("Use quince")


BY_FILE = ["search", "--file", "cart.py", "--json"]
CASES = (
    ("`search --file`, sessions with one subagent each", many_sessions, 3000, BY_FILE, count_hits),
    ("`search` for words typed to those subagents", many_sessions, 3000, ["search", "quince", "--json"], count_hits),
    ("`export`, delegating turns", many_turns, 2000, ["export"], count_typed_words),
    ("`search --file`, turns that message one subagent", many_messages, 2000, BY_FILE, count_hits),
    (
        "`search --tools`, turns that update a task",
        many_task_updates,
        2000,
        ["search", "in_progress", "--tools", "--json"],
        count_hits,
    ),
)


def subagents(bench):
    table("Claude Code's subagents and tasks", "Work", "Sizes", "Times", "Growth")
    for work, fill, most, words, count_in in CASES:
        small = bench.scaled(most // 4)
        sizes = small, 4 * small
        short, long = (seconds_for(bench, fill, size, words, count_in) for size in sizes)
        row(work, f"{sizes[0]:,} → {sizes[1]:,}", f"{show(short)} → {show(long)}", ratio(long, short))


def seconds_for(bench, fill, size, words, count_in):
    store = bench.folder / f"claude {fill.__name__} {size}"
    cached(store, lambda _: fill(store, size))
    seconds, _ = repeated([COMMAND, *words, "--cwd", CWD], store, lambda out: count_in(out) == size, bench.rounds)
    return seconds
