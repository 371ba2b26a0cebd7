"""A time in the future counts for no more than its file's own, in every source."""

import os
import time
from contextlib import closing

import pytest

from agent import now
from composer import Composer, Database, message, query, user_folder_here, write_transcript
from rollout import Rollout
from transcript import START, Transcript

AHEAD = 2 * 3600


@pytest.fixture
def database():
    with closing(Database(user_folder_here() / "globalStorage" / "state.vscdb")) as database:
        yield database


@pytest.fixture(params=["claude", "codex", "cursor"])
def ahead(request, machine):
    """A session whose last turn is two hours ahead, and a function that adds output to it at a given time."""
    start = time.time() + AHEAD
    if request.param == "cursor":
        composer = Composer(request.getfixturevalue("database"), start=int(start)).turn("Ahead", "a").save()

        def add_bubble(when):
            composer.time = int(when * 1000) - 1000
            composer.bubble(2, text="More").save()

        return composer, add_bubble
    if request.param == "claude":
        session = machine.session("Ahead", start=start)
    else:
        session = Rollout(machine.codex, start=start).turn("Ahead", "a").save()

    def say(when):
        session.time = when - 2  # It takes up to two lines, a second apart.
        session.say("More").save()

    return session, say


def prompt_now(machine):
    time.sleep(0.05)
    return machine.put(Transcript(start=time.time() - 1).user("Now"))


def test_a_new_prompt_elsewhere_comes_first(machine, ahead):
    session, _ = ahead
    new = prompt_now(machine)
    assert [item["id"] for item in machine.json("list")] == [new.id, session.id]
    assert machine.json("show")["id"] == new.id


def test_it_still_comes_before_older_sessions(machine, ahead):
    session, _ = ahead
    old = machine.session()
    assert machine.ids() == [session.id, old.id]


@pytest.mark.parametrize("output_ahead", [0, AHEAD + 60])
def test_its_later_output_does_not_take_the_view_back(machine, ahead, output_ahead):
    session, say = ahead
    sidecar = machine.sidecar()
    assert sidecar.shown == session.id
    new = prompt_now(machine)
    sidecar.until(lambda: sidecar.shown == new.id)
    say(time.time() + output_ahead + 2)
    sidecar.stays(lambda: sidecar.shown == new.id, 1.5)


def test_a_conversation_updated_in_the_future_is_as_old_as_its_last_prompt(machine, database):
    wrong = Composer(database).turn("Wrong", "w").save(lastUpdatedAt=now() + AHEAD * 1000)
    later = Composer(database, start=START + 100).turn("Later", "l").save()
    assert machine.ids() == [later.id, wrong.id]


def test_a_file_whose_own_time_is_ahead_does_not_come_first(machine):
    path = write_transcript(machine, "ahead", [query("Ahead"), message("assistant", "a")])
    os.utime(path, (time.time() + AHEAD,) * 2)
    new = prompt_now(machine)
    assert machine.ids() == [new.id, "ahead"]
    assert machine.json("show")["id"] == new.id


def test_a_time_in_the_registry_does_not_hold_the_view(machine):
    first = machine.session()
    agent = machine.agent(first.id, promptedAt=now() + AHEAD * 1000)
    sidecar = machine.sidecar()
    new = prompt_now(machine)
    sidecar.until(lambda: sidecar.shown == new.id)
    agent.update(status="busy")
    sidecar.stays(lambda: sidecar.shown == new.id)
