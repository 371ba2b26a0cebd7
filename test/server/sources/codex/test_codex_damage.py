"""Rollouts that are damaged, or lack their beginning."""

from zlib import crc32

import pytest

from outlines import pairs, reader_of, steps, turns, work_at
from rollout import PATCH, Rollout, pack
from session_outline.model.session import BEFORE_FIRST_PROMPT, UNREADABLE_PROMPT
from session_outline.sessions.catalogue import Catalogue
from session_outline.sources import open_sources
from session_outline.system.workspace import Workspace
from transcript import CWD, START


@pytest.fixture(params=[True, False], ids=["paginated", "legacy"])
def rollout(request, machine):
    return Rollout(machine.codex, paginated=request.param)


def damaged(rollout, index, damage):
    lines = bytes(rollout).splitlines(keepends=True)
    lines[index] = damage(lines[index])
    return b"".join(lines)


def test_work_before_the_first_prompt_is_a_turn(machine, rollout):
    rollout.line("compacted", {"message": "So far"}).call("apply_patch", "Success", input=PATCH).say("Patched.").save()
    assert [turn.reason for turn in reader_of(rollout).outline.turns] == [BEFORE_FIRST_PROMPT]
    assert len(machine.json("search", "--file", "a.js")) == 1
    assert turns(rollout.turn("Next", "n")) == [("", "Patched."), ("Next", "n")]


def test_a_title_comes_with_the_first_prompt_after_unprompted_work(machine, rollout):
    rollout.say("Patched.").save()
    catalogue = Catalogue(open_sources(), Workspace([CWD]))
    assert catalogue.refresh()[0].summary.title == BEFORE_FIRST_PROMPT
    rollout.turn("Next", "n").save()
    assert catalogue.refresh()[0].summary.title == "Next"


def test_keys_without_task_ids_count_only_the_users_messages(machine):
    rollout = Rollout(machine.codex, paginated=False).say("Before").user("A", steer=True)
    keys = [turn.key for turn in reader_of(rollout).outline.turns]
    assert keys[1] == f"{rollout.id} 0-{crc32(f'{rollout.id} 0A'.encode()):x}"


def test_keys_differ_where_lines_repeat(rollout):
    rollout.turn("A", "a").turn("B", "b")
    rollout.records += rollout.records[1:]
    assert len({turn.key for turn in reader_of(rollout).outline.turns}) == 4


@pytest.mark.parametrize("size", [5, 50_000])
@pytest.mark.parametrize(
    "damage", [lambda line: line[:-20], lambda line: line[:-20] + bytes(99), lambda line: bytes(99)]
)
def test_a_prompt_glued_onto_a_damaged_line_is_recovered(rollout, damage, size):
    rollout.user("One").say("1").tool("exec_command", "x" * 99, cmd="ls")
    cut = len(rollout.records) - 1
    rollout.event("user_message", message="T" * size).say("2")
    reader = reader_of(damaged(rollout, cut, damage))
    assert pairs(reader.outline) == [("One", "1"), ("T" * size, "2")]
    assert steps(work_at(reader, 0)) == [("exec_command", "ls", "interrupted")]
    assert reader.outline.problems == {"damaged line": 1}


@pytest.mark.parametrize(
    "damage", [lambda line: line[:-9] + b"\n", lambda line: bytes(99) + b"\n"], ids=["cut", "zeros"]
)
def test_the_work_of_an_unreadable_prompt_joins_no_other(rollout, damage):
    prompt = len(rollout.turn("One", "1").user("Two").records) - 1
    reader = reader_of(damaged(rollout.tool("exec_command", "", cmd="ls").say("2").done(), prompt, damage))
    assert pairs(reader.outline) == [("One", "1"), ("", "2")]
    assert reader.outline.turns[1].reason == UNREADABLE_PROMPT
    assert steps(work_at(reader, 1)) == [("exec_command", "ls", "ok")]


def test_a_damaged_result_begins_no_turn(rollout):
    result = len(rollout.user("One").tool("exec_command", "x", cmd="ls").records) - 1
    assert turns(damaged(rollout.say("1"), result, lambda line: bytes(99) + b"\n")) == [("One", "1")]


def test_a_forks_title_is_the_first_prompt_that_it_has(machine):
    root = Rollout(machine.codex).turn("Root", "r").save()
    empty = Rollout(machine.codex, ordinal=1, history_base=root.base(1), start=START + 100).turn("Own", "o").save()
    Rollout(machine.codex, ordinal=empty.ordinal, history_base=empty.base(), start=START + 200).turn(
        "Later", "l"
    ).save()
    assert [listing.summary.title for listing in machine.listings()] == ["Own", "Own", "Root"]


def test_a_large_archive_is_listed_by_its_last_message_and_read_in_slices(machine, rollout):
    for number in range(30):
        rollout.user(str(number)).tool("exec_command", "x" * 100_000, cmd="ls").done()
    pack(rollout.save())
    (listing,) = machine.listings()
    assert listing.summary.last_active == rollout.time
    reader = listing.entry.reader()
    reader.read()
    assert 0 < len(reader.outline.turns) < 30
    assert len(work_at(machine.reader(), 29).calls[0].output) == 100_000


@pytest.mark.parametrize("filler", [b"", bytes(9)], ids=["cut", "zeros"])
def test_a_prompt_is_recovered_wherever_the_line_before_it_was_cut(rollout, filler):
    rollout.user("One").tool("exec_command", "x", cmd="ls").event("token_count").say("1")
    *lines, prompt = bytes(rollout.event("user_message", message="Two")).splitlines(keepends=True)
    for line in lines[1:]:
        for cut in range(len(line)):
            outline = reader_of(b"".join((*lines, line[:cut], filler, prompt))).outline
            assert outline.turns[-1].prompt == "Two", line[:cut]
