"""A session whose file changes between the slices of a job."""

import os

import pytest

from session_outline.export.document import Options
from session_outline.export.exporter import Exporter
from session_outline.model.errors import ReplacedError
from session_outline.model.jobs import finish
from transcript import Transcript

MORE_THAN_A_BATCH = 40
"""An export loads several turns at a time."""


def busy(transcript, word, turns=3, calls=20):
    for turn in range(turns):
        transcript.user(f"{word} prompt {turn}")
        for call in range(calls):
            transcript.bash(f"{word} call {call}")
        transcript.say(f"{word} answer {turn}")
    return transcript


def replace(transcript, other):
    (new := transcript.path.with_suffix(".new")).write_bytes(bytes(other))
    os.replace(new, transcript.path)


def opened(machine):
    session = machine.listings()[0].open()
    finish(session.read())
    return session


def advance(job, steps):
    for _ in range(steps):
        next(job)


def test_a_turns_work_is_loaded_a_line_at_a_time(machine):
    machine.put(busy(Transcript(), "old", turns=1, calls=100))
    session = opened(machine)
    assert len(list(session.work(session.outline.turns[0].key))) >= 200


def test_two_jobs_on_one_turn_share_its_lines(machine):
    machine.put(busy(Transcript(), "old", turns=1))
    session = opened(machine)
    one, other = (session.work(session.outline.turns[0].key) for _ in range(2))
    advance(one, 7)
    advance(other, 7)
    targets = [f"old call {call}" for call in range(20)]
    assert [call.target for call in finish(one).calls] == targets
    assert [call.target for call in finish(other).calls] == targets


@pytest.mark.parametrize("read_by_another_job", [True, False])
def test_work_is_never_a_mix_of_two_files(machine, read_by_another_job):
    transcript = machine.put(busy(Transcript(id="s"), "old"))
    session = opened(machine)
    job = session.work(session.outline.turns[1].key)
    advance(job, 10)
    replace(transcript, busy(Transcript(id="s"), "replaced"))
    if read_by_another_job:
        finish(session.read())
    work = finish(job)
    assert work.turn.prompt == "replaced prompt 1"
    assert [call.target for call in work.calls] == [f"replaced call {call}" for call in range(20)]


def test_a_key_follows_its_turn_and_one_that_is_gone_is_named(machine):
    transcript = machine.put(busy(Transcript(), "old"))
    session = opened(machine)
    first, _, last = (turn.key for turn in session.outline.turns)
    transcript.records = transcript.records[42:]
    replace(transcript, transcript)
    assert finish(session.work(last)).turn.prompt == "old prompt 2"
    assert session.index_of(last) == 1
    with pytest.raises(ReplacedError, match="no longer in the transcript"):
        finish(session.work(first))


def test_a_snapshot_does_not_grow(machine):
    transcript = machine.put(Transcript().user("Go").bash("one"))
    session = opened(machine)
    key = session.outline.turns[0].key
    before = finish(session.work(key))
    transcript.bash("two").say("Done").save()
    assert len(finish(session.work(key)).calls) == 2
    assert len(before.calls) == 1
    assert before.turn.answer is None


@pytest.mark.parametrize("id", ["s", "with other keys"])
def test_an_export_to_a_file_starts_over_when_the_transcript_is_replaced(machine, id):
    transcript = machine.put(busy(Transcript(id="s"), "old", turns=MORE_THAN_A_BATCH, calls=2))
    target = machine.folder / "out.md"
    saving = Exporter(opened(machine), "Agent", Options(steps=True)).save(str(target), [], replace=False)
    advance(saving, 4)
    replace(transcript, busy(Transcript(id=id), "replaced", turns=2))
    finish(saving)
    assert "replaced answer 1" in target.read_text("utf-8")
    assert "old " not in target.read_text("utf-8")


def test_an_export_that_cannot_start_over_says_what_happened(machine):
    transcript = machine.put(busy(Transcript(), "old", turns=MORE_THAN_A_BATCH, calls=2))
    parts = Exporter(opened(machine), "Agent", Options()).parts()
    advance(parts, 4)
    replace(transcript, busy(Transcript(), "replaced", turns=1))
    with pytest.raises(ReplacedError, match="replaced during the export"):
        list(parts)
