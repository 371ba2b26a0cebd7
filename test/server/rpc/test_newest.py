"""A large session's newest rows are sent before the rest is read, and the rest in pages."""

import pytest

from rollout import Rollout
from session_outline.model.jobs import finish
from session_outline.rpc.session_rows import PAGE, SessionRows
from session_outline.sessions.ending import LARGE, NEWEST
from transcript import Transcript

TURNS = 300
OUTPUT = "x" * (LARGE // TURNS + 1)


def large_claude(machine):
    transcript = Transcript()
    for number in range(TURNS):
        transcript.user(f"Prompt {number}").bash("ls", OUTPUT).say(f"Answer {number}")
    return machine.put(transcript)


def large_codex(machine):
    rollout = Rollout(machine.codex)
    for number in range(TURNS):
        rollout.user(f"Prompt {number}").ran("ls", OUTPUT).say(f"Answer {number}").done()
    return rollout.save()


each_agent = pytest.mark.parametrize("large", [large_claude, large_codex])


def without_revisions(rows):
    return [row | {"revision": 0} for row in rows]


def begin(machine):
    [listing] = machine.listings()
    rows = SessionRows(listing.id)
    return listing, rows, finish(rows.newest(listing))


@each_agent
def test_the_newest_rows_are_the_last_of_all_rows(machine, large):
    large(machine)
    listing, rows, newest = begin(machine)
    assert rows.session.outline.turns == []
    assert without_revisions(newest.rows) == without_revisions(finish(rows.update(listing)).rows[-NEWEST:])


@each_agent
def test_all_rows_are_those_of_a_plain_read(machine, large):
    large(machine)
    listing, rows, _ = begin(machine)
    [again] = machine.listings()
    assert finish(rows.update(listing)) == finish(SessionRows(again.id).update(again))


@each_agent
def test_a_prompt_that_comes_meanwhile_is_added(machine, large):
    session = large(machine)
    listing, rows, newest = begin(machine)
    session.turn("New", "Yes").save()
    texts = [row["text"] for row in finish(rows.newest(listing)).rows]
    assert texts == [*(row["text"] for row in newest.rows), "New"]


def calls_in(session, key):
    return [call.target for call in finish(session.about_turn(key, lambda holder: holder.work(key))).calls]


@each_agent
def test_one_of_the_newest_turns_opens_before_the_rest_is_read(machine, large):
    large(machine)
    _, rows, newest = begin(machine)
    assert calls_in(rows.session, newest.rows[-1]["key"]) == ["ls"]
    assert rows.session.outline.turns == []


def test_an_early_turn_waits_for_the_rest(machine):
    transcript = large_claude(machine)
    _, rows, _ = begin(machine)
    assert calls_in(rows.session, transcript.records[0]["uuid"]) == ["ls"]


def test_a_task_list_that_began_earlier_waits_for_the_rest(machine):
    transcript = Transcript().user("Plan").call("TaskCreate", {"subject": "Pay"}).result("Task #1 created")
    transcript.bash("ls", "x" * LARGE)
    for _ in range(NEWEST + 1):
        transcript.turn("Go on", "Yes")
    transcript.user("Last").call("TaskUpdate", {"taskId": "1", "status": "completed"}).result("Updated")
    machine.put(transcript)
    _, rows, newest = begin(machine)
    assert calls_in(rows.session, newest.rows[-1]["key"]) == ["Pay"]


def test_a_smaller_session_has_newest_rows_only_if_it_has_many_turns(machine):
    transcript = machine.put(Transcript().turn("First", "x" * (3 << 20)).turn("Second", "Yes"))
    assert begin(machine)[2] is None
    for _ in range(1000):
        transcript.turn("Short", "Yes")
    transcript.save()
    _, rows, newest = begin(machine)
    assert len(newest.rows) == NEWEST
    assert rows.session.outline.turns == []


def test_a_session_of_one_huge_turn_is_read_whole(machine):
    machine.put(Transcript().user("Only").bash("ls", "x" * LARGE).say("Done"))
    listing, rows, newest = begin(machine)
    assert newest is None
    assert [row["text"] for row in finish(rows.update(listing)).rows] == ["Only"]


def test_a_transcript_that_is_replaced_meanwhile_has_no_newest_rows(machine):
    transcript = large_claude(machine)
    listing, rows, _ = begin(machine)
    transcript.path.write_bytes(bytes(Transcript().turn("Other", "Yes")))
    assert finish(rows.newest(listing)) is None


def updates_of_a_reader(machine, session, turns):
    sidecar = machine.sidecar(options={"pinned": machine.session().id})
    sidecar.ask("openView", view="reader", session=session.id)
    sidecar.until(lambda: sum(len(item["before"] + item["after"]) for item in sidecar.told("change")) == turns)
    return [update for update in sidecar.told("change") if update["before"] or update["after"]]


def test_the_sidecar_sends_the_newest_rows_first(machine):
    first, last = updates_of_a_reader(machine, large_claude(machine), TURNS)
    assert first["after"][-1]["text"] == f"Prompt {TURNS - 1}"
    assert TURNS / 2 < first["head"]["expectedRows"] < 2 * TURNS
    assert len(last["before"]) == TURNS - NEWEST
    assert "expectedRows" not in last["head"]


def test_many_rows_are_sent_in_pages(machine):
    transcript = Transcript()
    for number in range(3 * PAGE):
        transcript.turn(str(number), "Yes")
    first, *pages = updates_of_a_reader(machine, machine.put(transcript), 3 * PAGE)
    assert max(len(page["before"]) for page in pages) == PAGE
    rows = [*(row for page in reversed(pages) for row in page["before"]), *first["after"]]
    assert [row["text"] for row in rows] == list(map(str, range(3 * PAGE)))
