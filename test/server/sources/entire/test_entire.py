"""Entire's checkpoints, in real repositories."""

import json
import os

import pytest

from outlines import pairs, steps, work_at
from repository import BRANCH, Repository, compact, git
from rollout import Rollout
from systems import command_after
from transcript import Transcript

SPY = """import sys
def hook(event, details):
    if event == "subprocess.Popen":
        with open({calls!r}, "a", encoding="utf-8") as calls:
            print(details[1], file=calls)
sys.addaudithook(hook)"""


@pytest.fixture
def repository(machine):
    return Repository(machine.folder / "shop")


def full(*prompts):
    transcript = Transcript("/authors/shop", id="s1")
    for prompt in prompts:
        transcript.user(prompt).write(f"{prompt}.py", "x").say(prompt.lower())
    return {"full.jsonl": bytes(transcript), "prompt.txt": "\n\n---\n\n".join(prompts).encode()}


def prompts(machine, folder):
    return [prompt for prompt, _ in pairs(machine.reader(folder).outline)]


def test_git_is_not_run_without_checkpoints_or_trust_or_a_moved_ref(machine, repository, monkeypatch):
    calls = machine.folder / "calls"
    command = command_after(SPY.format(calls=str(calls)))
    assert machine.json("list", cwd=repository.folder, command=command) == []
    repository.checkpoint("s1", full("One"))
    repository.save()
    sidecar = machine.sidecar(repository.folder, command=[*command, "serve"])
    assert "trusted" in sidecar.head["empty"]["troubles"][0]
    assert not calls.exists()
    sidecar.notify("workspace/didChangeConfiguration", {"settings": {"trusted": True}})
    sidecar.until(lambda: sidecar.prompts == ["One"] and "changes" in sidecar.head)
    before = calls.read_bytes()
    sidecar.stays(lambda: calls.read_bytes() == before, 2.5)
    repository.checkpoint("s1", full("One", "Two"))
    repository.save()
    sidecar.until(lambda: sidecar.prompts == ["One", "Two"])


@pytest.mark.parametrize("place", ["branch", "packed", "clone", "own ref"])
def test_wherever_the_checkpoints_are(machine, repository, place):
    repository.checkpoint("2026-02-01-s1", full("One"), own_ref=place == "own ref")
    folder = repository.save().folder
    if place == "packed":
        git(folder, "pack-refs", "--all")
    if place == "clone":
        git(machine.folder, "clone", "--quiet", str(folder), str(folder := machine.folder / "clone"))
    assert [(item["id"], item["agent"], item["title"]) for item in machine.json("list", cwd=folder)] == [
        ("s1", "entire", "One")
    ]
    assert machine.json("search", "--file", "One.py", cwd=folder)[0]["added"] == 1


def test_one_snapshot_for_a_session_and_none_if_its_own_store_has_it(machine, repository):
    for files in (full("One"), full("One", "Two", "Three"), full("Cut"), {}):
        repository.checkpoint("s1", files)
    assert prompts(machine, repository.save().folder) == ["One", "Two", "Three"]
    machine.session("One, at home", id="s1", cwd=str(repository.folder))
    assert [item["agent"] for item in machine.json("list", cwd=repository.folder)] == ["claude"]
    assert len(machine.sidecar(repository.folder, options={"trusted": True}).search("one")) == 1


def test_chunks_and_other_agents_parsers(machine, repository):
    first, _, rest = bytes(Rollout(machine.codex).turn("One", "1").turn("Two", "2")).partition(b"\n")
    repository.checkpoint("s1", {"full.jsonl": first, "full.jsonl.001": rest}, summary={"intent": "The intent"})
    outline = machine.reader(repository.save().folder).outline
    assert (pairs(outline), outline.title) == ([("One", "1"), ("Two", "2")], "The intent")


@pytest.mark.parametrize("whole", [True, False])
def test_the_compact_form_serves_for_an_agent_without_a_parser(machine, repository, whole):
    foreign = {"full.jsonl": json.dumps({"messages": [{"type": "user"}]}, indent=1).encode()}
    note = {"compact_transcript_start": 0} if whole else {}
    repository.checkpoint("s1", foreign | {"transcript.jsonl": compact("One")}, **note)
    later = compact(*["One"] * whole, "<task-notification>", "Two")
    repository.checkpoint("s1", foreign | {"transcript.jsonl": later}, **note)
    reader = machine.reader(repository.save().folder)
    assert (prompts(machine, repository.folder), steps(work_at(reader, 0))[0]) == (
        ["One", "Two"],
        ("Bash", "ls", "failed"),
    )


def test_a_turn_links_to_the_commit_that_carries_its_checkpoint(machine, repository):
    first = repository.checkpoint("s1", full("One"))
    repository.checkpoint("s1", full("One", "Two"), checkpoint_transcript_start=4)
    third = repository.checkpoint("s1", full("One", "Two", "Three"), checkpoint_transcript_start=8)
    commits = [
        repository.save().commit(f"Work\n\nEntire-Checkpoint: {first}"),
        repository.commit(f"More\n\nEntire-Checkpoint: {third}"),
    ]
    sidecar = machine.sidecar(repository.folder, options={"trusted": True})
    sidecar.until(lambda: len(sidecar.rows) == 3)
    assert [sidecar.about("turn", turn).get("commit") for turn in range(3)] == [commits[0], None, commits[1]]
    assert "+More" in sidecar.about("text", 2, part="commit")


def test_a_commit_that_is_made_later_is_linked_too(machine, repository):
    checkpoint = repository.checkpoint("s1", full("One"))
    reader = machine.reader(repository.save().folder)
    assert work_at(reader, 0).commit is None
    commit = repository.commit(f"Work\n\nEntire-Checkpoint: {checkpoint}")
    assert work_at(reader, 0).commit == commit


@pytest.mark.parametrize("omit", ["blob:limit=500", "blob:none", "tree:0"])
def test_a_partial_clone_is_never_fetched_into(machine, repository, omit):
    repository.checkpoint("large", full("One"))
    repository.checkpoint("small", {"transcript.jsonl": compact("Two")})
    git(repository.save().folder, "config", "uploadpack.allowFilter", "true")
    clone = machine.folder / "clone"
    git(machine.folder, "clone", "--quiet", "--no-checkout", f"--filter={omit}", repository.folder.as_uri(), str(clone))
    packs = sorted((clone / ".git" / "objects").rglob("*"))
    report = machine.run("doctor", cwd=clone).stdout
    if omit == "blob:limit=500":
        assert prompts(machine, clone) == ["Two"]
        assert "session large: checkpoint" in report
    else:
        assert "missing" in report.partition("Entire")[2]
        assert machine.ids(clone) == []
    assert sorted((clone / ".git" / "objects").rglob("*")) == packs


def test_nothing_that_a_repository_configures_is_run(machine, repository):
    commit = repository.commit(f"Work\n\nEntire-Checkpoint: {repository.checkpoint('s1', full('One'))}")
    folder, mark = repository.save().folder, machine.folder / "ran"
    (trap := folder / "git").write_text(f"#!/bin/sh\ntouch {mark.as_posix()}\n", newline="\n")
    trap.chmod(0o755)
    (folder / ".git" / "info" / "attributes").write_text("* diff=x filter=x\n")
    for (
        key
    ) in "core.fsmonitor core.pager diff.external diff.x.textconv diff.x.command filter.x.smudge gpg.program".split():  # noqa: SIM905
        git(folder, "config", key, trap.as_posix())
    git(folder, "config", "log.showSignature", "true")
    assert git(folder, "rev-parse", BRANCH)
    env = os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
    sidecar = machine.sidecar(folder, options={"trusted": True}, env=env)
    sidecar.until(lambda: sidecar.prompts == ["One"])
    assert commit in sidecar.about("text", part="commit")
    assert not mark.exists()
