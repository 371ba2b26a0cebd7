"""Wherever a transcript's ending begins, the turns that it vouches for are those of the whole transcript."""

import random
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outlines import read_all, work_at
from project import SHARED
from rollout import Rollout
from session_outline.sessions.catalogue import Catalogue
from session_outline.sources import open_file, open_sources
from session_outline.system.ending import NeedsWholeError
from session_outline.system.workspace import Workspace
from transcript import Transcript

CLAUDE = [
    *[lambda t, w: t.turn(w, "Answer")] * 4,
    lambda t, w: t.user(w),
    lambda t, w: t.user(w, parent=None),
    lambda t, w: t.user(w, parent=random.Random(w).choice(t.records).get("parentUuid")),
    lambda t, w: t.user(w, isMeta=True),
    lambda t, w: t.say(w, isApiErrorMessage=True),
    lambda t, w: t.bash(w, w),
    lambda t, w: t.edit("a.py", w, w, "new"),
    lambda t, w: t.call("Agent", {"prompt": w}),
    lambda t, w: t.queue("enqueue", w).bash("ls").queue("remove"),
    lambda t, w: t.queue("enqueue", w).say("Busy").queue("remove", w).attach("queued_command", prompt=w),
    lambda t, w: t.queue("enqueue", w).attach("queued_command", prompt=w).say("Busy").queue("remove"),
    lambda t, w: t.queue("enqueue", w).say("Busy").queue("remove").user(w),
    lambda t, w: t.queue("enqueue", w).say("Done").queue("dequeue").user(w),
    lambda t, w: t.command("model", w),
    lambda t, w: t.compact(w),
    lambda t, w: t.user("[Request interrupted by user]"),
]
CODEX = [
    *[lambda r, w: r.turn(w, "Answer")] * 4,
    lambda r, w: r.user(w),
    lambda r, w: r.user(w, steer=True),
    lambda r, w: r.begin().say(w),
    lambda r, w: r.done(),
    lambda r, w: r.call("apply_patch", "Success", input=f"*** Begin Patch\n*** Add File: {w}\n+x\n*** End Patch"),
    lambda r, w: r.ran(w, w),
    lambda r, w: r.spent(len(r.records), 1),
    lambda r, w: r.event("thread_rolled_back", num_turns=len(w) % 4),
    lambda r, w: r.line("compacted", {"message": w}),
]
words = st.text("abc", min_size=1, max_size=6)


def entry_at(path):
    return open_file(str(path), open_sources())[1]


def ending_of(entry, size):
    ending = entry.reader().ending(size, entry.summary().cwd)
    read_all(ending)
    return ending


def certain_prompts(entry, size):
    ending = ending_of(entry, size)
    return [turn.prompt for turn in ending.outline.turns[ending.first_certain() :]]


def facts(turn):
    said = [(segment.kind, segment.text, segment.closing) for segment in turn.segments]
    return turn.key, turn.prompt, turn.kind, turn.time, turn.rewound, turn.images, turn.touched, turn.delegates, said


def doings(work):
    calls = [(call.name, call.target, call.outcome, call.output, call.edits, call.todos) for call in work.calls]
    return calls, list(work.responses.values()), work.seconds, work.models, work.exchanges, len(work.family())


def compacted_before(outline, first):
    return [len(outline.turns) - item.before for item in outline.compactions if item.before > first]


def check(entry, sizes):
    """Returns how many turns were vouched for."""
    whole, checked = entry.reader(), 0
    turns = read_all(whole).turns
    for size in sizes:
        try:
            ending = ending_of(entry, size)
        except NeedsWholeError:
            continue
        first = ending.first_certain()
        certain = ending.outline.turns[first:]
        start = len(turns) - len(certain)
        assert list(map(facts, certain)) == list(map(facts, turns[start:])), (entry.path, size)
        if certain:
            assert compacted_before(ending.outline, first) == compacted_before(whole.outline, start), (entry.path, size)
        for offset in range(len(certain))[:3]:
            try:
                early = work_at(ending, first + offset)
            except NeedsWholeError:
                continue
            assert doings(early) == doings(work_at(whole, start + offset)), (entry.path, size)
        checked += len(certain)
    return checked


def sizes_at_lines(path, most):
    """Each ending begins in the middle of a line."""
    sizes, size = [], 0
    with open(path, "rb") as file:
        for line in reversed(file.readlines()):
            sizes.append(size + len(line) // 2)
            size += len(line)
    return [*random.Random(1).sample(sizes, min(most, len(sizes))), size]


@settings(max_examples=300)
@given(st.lists(st.tuples(st.sampled_from(CLAUDE), words), min_size=5, max_size=20))
def test_claude_code_wherever_the_ending_begins(tmp_path_factory, acts):
    transcript = Transcript().turn("First", "Yes")
    for act, said in acts:
        act(transcript, said)
    (path := tmp_path_factory.getbasetemp() / "ending.jsonl").write_bytes(bytes(transcript))
    check(entry_at(path), sizes_at_lines(path, 25))


@settings(max_examples=200)
@given(st.lists(st.tuples(st.sampled_from(CODEX), words), min_size=5, max_size=20), st.booleans())
def test_codex_wherever_the_ending_begins(tmp_path_factory, acts, paginated):
    rollout = Rollout(tmp_path_factory.getbasetemp(), paginated=paginated).turn("First", "Yes")
    for act, said in acts:
        act(rollout, said)
    check(entry_at(rollout.save().path), sizes_at_lines(rollout.path, 25))


@pytest.mark.skipif(not SHARED.is_dir(), reason="there is no ../shared")
@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_public_transcripts(agent):
    entries = [entry_at(path) for path in sorted((SHARED / "public" / agent).rglob("*.jsonl"))]
    assert sum(check(entry, sizes_at_lines(entry.path, 12)) for entry in entries if entry.summary()) > 0


@pytest.mark.skipif(not SHARED.is_dir(), reason="there is no ../shared")
def test_the_recordings(machine):
    checked = 0
    for recording in sorted((SHARED / "recordings").iterdir()):
        agent = recording.name.partition("-")[0]
        store = shutil.copytree(recording, machine.folder / recording.name, copy_function=shutil.copyfile)
        for listing in Catalogue(open_sources([agent], {agent: str(store)}), Workspace([]), True).refresh():
            if listing.entry and not listing.entry.path.endswith(".zst"):
                checked += check(listing.entry, sizes_at_lines(listing.entry.path, 30))
    assert checked > 500


def after(transcript, mark):
    """The size of an ending that begins at the last line with some bytes."""
    data = bytes(transcript)
    return len(data) - data.rfind(b"\n", 0, data.rfind(mark)) - 1


def test_all_turns_after_the_first_answer_are_certain(machine):
    transcript = machine.put(Transcript().turn("One", "Cut").turn("Two", "b").turn("Three", "c"))
    assert certain_prompts(entry_at(transcript.path), after(transcript, b"Cut")) == ["Two", "Three"]


def test_all_tasks_after_the_first_that_ends_are_certain(machine):
    rollout = Rollout(machine.codex).turn("One", "Cut").turn("Two", "b").turn("Three", "c").save()
    assert certain_prompts(entry_at(rollout.path), after(rollout, b"Cut")) == ["Two", "Three"]


def test_a_rewind_to_before_the_ending_hides_what_it_may_have_abandoned(machine):
    transcript = Transcript().turn("One", "a")
    parent = transcript.last
    transcript.turn("Two", "Cut").turn("Three", "c").user("Instead", parent=parent).say("d")
    assert certain_prompts(entry_at(machine.put(transcript).path), after(transcript, b"Cut")) == ["Instead"]


def test_history_that_is_written_again_is_not_taken_for_new_turns(machine):
    transcript = Transcript().turn("One", "a").turn("Two", "b").turn("Three", "Cut").turn("Four", "d")
    transcript.records += transcript.records[:4]
    machine.put(transcript.turn("Five", "e"))
    assert certain_prompts(entry_at(transcript.path), after(transcript, b"Cut")) == ["Five"]


def test_a_replaced_file_ends_its_ending(machine):
    transcript = machine.put(Transcript().turn("One", "Cut").turn("Two", "b"))
    ending = ending_of(entry_at(transcript.path), after(transcript, b"Cut"))
    transcript.path.write_bytes(bytes(Transcript().turn("Other", "c")))
    with pytest.raises(NeedsWholeError):
        read_all(ending)
