"""Subagents, teammates and workflows: their work, and the words typed to them."""

import json

import pytest

from outlines import read_all, steps, usage_in, usage_of, work_at
from session_outline.model.changes import edits_of
from session_outline.model.jobs import finish
from session_outline.model.work import Exchange
from session_outline.sources.claude import subagent_reader
from systems import needs_symlinks
from transcript import CWD, START, Transcript, encode, name_of, path_to

HUMAN = {"kind": "human"}


def delegating(machine, task="Fix it", **arguments):
    parent = Transcript().user("Delegate").call("Agent", {"description": "Fixer", "prompt": task, **arguments})
    return machine.put(parent.result("Started.", {"agentId": "a1"}).say("On its way."))


def agent(parent, name="a1", folder="", **more):
    child = Transcript(isSidechain=True, sessionId=parent.id, **more)
    child.path = parent.path.with_suffix("") / "subagents" / folder / f"agent-{name}.jsonl"
    return child


def type_to(child, words, queued=False):
    return child.attach("queued_command", prompt=words, origin=HUMAN) if queued else child.user(words, origin=HUMAN)


def chain(parent, length):
    """Each subagent starts the next. Returns the last, unsaved."""
    for level in range(1, length):
        child = agent(parent, f"a{level}").user("Fix it").call("Agent", {"description": "Deep", "prompt": "Fix it"})
        child.result("Done.", {"agentId": f"a{level + 1}"}).save()
    return agent(parent, f"a{length}").user("Fix it")


def edited(work):
    return [name_of(made.edit.path) for made in edits_of(work, CWD)]


def output_tokens(work):
    return sum(usage_in(member).output_tokens for member in work.family())


def launch(parent, **arguments):
    return parent.call("Workflow", {"script": "x", **arguments}).result("Launched.", {"runId": "wf_1"})


@pytest.mark.parametrize("queued", [False, True])
@pytest.mark.parametrize("depth", [1, 2, 7])
def test_words_typed_to_a_subagent_belong_to_the_turn(machine, depth, queued):
    parent = delegating(machine).turn("Later", "Yes").save()
    type_to(chain(parent, depth).say("Fixed."), "Use tabs", queued).say("Tabs it is.").save()
    reader = machine.reader()
    expected = [Exchange("Fixer" if depth == 1 else "Deep", "Use tabs", "Tabs it is.")]
    assert work_at(reader, 0).exchanges == expected
    assert finish(reader.exchanges()).by_turn == {reader.outline.turns[0].key: expected}


def test_what_agents_and_the_program_tell_a_subagent_is_not_typed(machine):
    parent = delegating(machine)
    child = agent(parent).user("Fix it", origin=HUMAN).say("One").user("Go on").say("Two")
    child.attach("queued_command", prompt="Hurry", origin={"kind": "coordinator"})
    child.user("Delegate", origin=HUMAN, uuid=parent.records[0]["uuid"]).save()
    assert work_at(machine.reader(), 0).exchanges == []


def test_work_goes_on_after_typed_words(machine):
    child = agent(delegating(machine)).user("Fix it").write("a.py", "1").say("First.")
    child.call("Write", {"file_path": path_to("b.py"), "content": "2"})
    type_to(child, "And c", queued=True).result("Created.").write("c.py", "3").say("Second.")
    type_to(child, "Thanks").say("Welcome.").save()
    work = work_at(machine.reader(), 0)
    assert edited(work) == ["a.py", "b.py", "c.py"]
    assert usage_in(work.calls[0].subagent).output_tokens == 30
    assert [answer.text for answer in work.calls[0].subagent.turn.answers] == ["Second.", "Welcome."]


@pytest.mark.parametrize("first_opened", [0, 1])
@pytest.mark.parametrize(
    ("tool", "arguments", "received", "flags"),
    [
        ("Agent", {"prompt": "More", "resume": "a1"}, "More", {}),
        (
            "SendMessage",
            {"to": "a1", "message": "More"},
            "A message:\nMore\n\nDo it.",
            {"isMeta": True, "origin": {"kind": "coordinator"}},
        ),
        ("SendMessage", {"to": "ann", "message": "More"}, '<teammate-message id="x">\nMore\n</teammate-message>', {}),
    ],
)
def test_later_work_counts_once_in_the_turn_that_asked_for_it(machine, tool, arguments, received, flags, first_opened):
    parent = delegating(machine, name="ann").user("Again").call(tool, arguments).result("Sent.").save()
    child = agent(parent).user("Fix it").write("a.py", "1").user(received, **flags).write("b.py", "2")
    type_to(child, "Stop").say("Stopped.").save()
    reader = machine.reader()
    works = {index: work_at(reader, index) for index in (first_opened, 1 - first_opened)}
    assert edited(works[0]) == ["a.py"]
    assert edited(works[1]) == ["b.py"]
    assert output_tokens(works[0]) + output_tokens(works[1]) == usage_of(reader).output_tokens
    assert finish(reader.exchanges()).by_turn == {works[1].turn.key: works[1].exchanges}
    assert [hit["turn"] for hit in machine.json("search", "--file", "b.py")] == [2]


@pytest.mark.parametrize("details", [{"agentId": "a1"}, {"teammate_id": "ann@shop"}])
def test_a_teammate_opens_with_what_other_teammates_asked_of_it(machine, details):
    parent = Transcript().user("Team up").call("Agent", {"prompt": "Review", "name": "ann"}).result("Up.", details)
    child = agent(machine.put(parent)).user('<teammate-message teammate_id="lead">\nReview\n</teammate-message>')
    child.call("SendMessage", {"to": "lead", "message": "Fine"}).result("Sent.").say("Sent.")
    child.user('<teammate-message teammate_id="bob">\nNote it\n</teammate-message>').write("a.md", "1").save()
    work = work_at(machine.reader(), 0)
    assert work.calls[0].subagent.turn.prompt == "Review"
    assert edited(work) == ["a.md"]


def test_each_agent_of_a_workflow_opens_after_its_call(machine):
    parent = machine.put(launch(Transcript().user("Run")).bash("ls"))
    names = [f"n{number}" for number in range(40, 0, -1)]
    for name in names:
        child = agent(parent, name, "workflows/wf_1").user("[Workflow harness] The request:\n  Run")
        child.user(f"[Workflow harness] The computed task text follows:\n  Do\n    {name}").write(name, "1").say(
            "Done."
        )
        child.save()
    journal = [{"type": "started", "agentId": name, "label": name.upper()} for name in names]
    child.path.with_name("journal.jsonl").write_bytes(encode(journal))
    agent(parent, "other", "workflows/wf_2").user("Do").write("other", "1").save()
    reader = machine.reader()
    work = work_at(reader, 0)
    assert steps(work)[1:] == [*(("Agent", name.upper(), "ok") for name in names), ("Bash", "ls", "ok")]
    assert work.calls[1].subagent.turn.prompt == "Do\n  n40"
    assert edited(work) == names
    assert output_tokens(work) == 10 + 40 * 10
    assert [hit["turn"] for hit in machine.json("search", "--file", "n7")] == [1]


def test_a_resumed_workflow_counts_each_agent_once(machine):
    parent = launch(Transcript().user("Run"))
    parent.time += 100
    machine.put(launch(parent.user("Resume"), resumeFromRunId="wf_1"))
    agent(parent, "a1", "workflows/wf_1", start=START + 10).user("One").write("a.py", "1").save()
    agent(parent, "a2", "workflows/wf_1", start=START + 200).user("Two").write("b.py", "1").save()
    reader = machine.reader()
    assert [edited(work_at(reader, index)) for index in (0, 1)] == [["a.py"], ["b.py"]]


def test_a_running_workflow_is_pushed_to_the_view(machine):
    parent = machine.put(launch(Transcript().user("Run")))
    sidecar = machine.sidecar()
    sidecar.until(lambda: sidecar.prompts == ["Run"])

    def files_after(change):
        sidecar.about("turn")
        before = sidecar.rows[0]["revision"]
        change.save()
        sidecar.until(lambda: sidecar.rows[0]["revision"] != before)
        sidecar.until(lambda: change.path.stem + str(len(change.records)) in str(sidecar.about("turn")["files"]))
        return len(sidecar.about("turn")["files"])

    first = agent(parent, "a1", "workflows/wf_1").user("One")
    assert files_after(first.write("agent-a13", "1")) == 1
    assert files_after(first.write("agent-a15", "1")) == 2
    assert files_after(agent(parent, "a2", "workflows/wf_1").user("Two").write("agent-a23", "1")) == 3


def test_a_failed_subagent_shows_its_error(machine):
    parent = Transcript().user("Go").call("Agent", {"prompt": "Fix it"}).result("Out of credit", error=True)
    child = agent(machine.put(parent)).user("Fix it").bash("ls").save()
    child.path.with_suffix(".meta.json").write_text(json.dumps({"toolUseId": parent.call_id}))
    sidecar = machine.sidecar()
    sidecar.until(lambda: sidecar.prompts == ["Go"])
    [shown] = sidecar.about("turn", path=[0])["shown"]
    assert (shown["kind"], shown["html"]) == ("error", "Out of credit")


def test_a_sixth_level_says_why_it_is_not_shown(machine):
    chain(delegating(machine), 6).say("Deep down.").save()
    family = work_at(machine.reader(), 0).family()
    assert len(family) == 6
    assert "depth of 5" in family[-1].calls[0].subagent_trouble


@pytest.mark.parametrize(
    ("content", "reason"),
    [(None, "not in the store"), (b"junk\n", "no line that can be read"), ("{}\n".encode("utf-16"), "UTF-16")],
)
def test_a_subagent_that_cannot_be_read_says_why(machine, content, reason):
    child = agent(delegating(machine))
    if content:
        child.save().path.write_bytes(content)
    assert reason in work_at(machine.reader(), 0).calls[0].subagent_trouble


@needs_symlinks
def test_a_link_out_of_the_store_is_not_followed(machine):
    child = agent(delegating(machine))
    child.path.parent.mkdir(parents=True)
    child.path.symlink_to(Transcript().turn("Fix it", "Outside").save(machine.folder / "outside.jsonl").path)
    assert work_at(machine.reader(), 0).calls[0].subagent is None


def test_a_subagent_that_names_itself_ends_the_walk(machine):
    child = agent(delegating(machine)).user("Fix it").write("a.py", "1")
    child.call("Agent", {"prompt": "Fix it"}).result("Done.", {"agentId": "a1"}).save()
    assert edited(work_at(machine.reader(), 0)) == ["a.py"]


def test_only_transcripts_with_typed_words_are_parsed_for_a_search(machine, monkeypatch):
    parent = delegating(machine).call("Agent", {"prompt": "Other"}).result("Done.", {"agentId": "a2"}).save()
    child = agent(parent).turn("Fix it", "Fixed.").save()
    agent(parent, "a2").turn("Other", 'A "human" touch.').save()
    parsed, take = set(), subagent_reader.SubagentParser.take

    def spy(parser, record, at):
        parsed.add(record["uuid"])
        return take(parser, record, at)

    monkeypatch.setattr(subagent_reader.SubagentParser, "take", spy)
    reader = machine.reader()
    finish(reader.exchanges())
    assert parsed == set()
    type_to(child, "Hello").save()
    read_all(reader)
    finish(reader.exchanges())
    assert parsed == {record["uuid"] for record in child.records}


def test_typed_words_are_found_also_when_only_the_subagents_file_has_changed(machine):
    parent = delegating(machine).turn("Later", "Yes").save()
    sidecar = machine.sidecar()

    def found(word):
        in_search = [hit["number"] for hit in sidecar.search(word)]
        counts = sidecar.ask("filter", session=parent.id, query=word)["matching"].split(",")
        in_filter = [number for number, count in enumerate(counts, 1) if count]
        return [in_search, in_filter, [hit["turn"] for hit in machine.json("search", word)]]

    assert found("quince") == [[], [], []]
    child = agent(parent).turn("Fix it", "Untyped medlar.").save()
    assert found("quince") == [[], [], []]
    type_to(child, "Add quince").save()
    assert found("quince") == [[1], [1], [1]]
    child.say("Added, with damson.").save()
    assert found("damson") == [[1], [1], [1]]
    assert found("medlar") == [[], [], []]
    assert [hit["snippet"] for hit in machine.json("search", "quince", "--tools")] == ["Add quince"]
