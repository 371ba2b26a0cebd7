"""Every interface says which transcripts it could not read."""

import pytest

from session_outline import Sessions, UnreadableError, UnreadableWarning
from transcript import CWD


@pytest.fixture
def broken(machine):
    machine.session("Readable apple")
    transcript = machine.session("Unreadable apple")
    transcript.path.write_bytes(bytes(transcript).decode().encode("utf-16"))
    return transcript


def names_it(troubles, transcript):
    [trouble] = troubles
    return transcript.id in trouble and "UTF-16" in trouble


@pytest.mark.parametrize("words", [["list"], ["search", "apple"]])
def test_on_the_command_line(machine, broken, words):
    done = machine.run(*words)
    assert "Readable apple" in done.stdout
    assert names_it(done.stderr.splitlines(), broken)


@pytest.mark.parametrize("scope", [{}, {"all": True}, {"tools": True}])
def test_in_the_editors_search(machine, broken, scope):
    assert names_it(machine.sidecar().ask("search", token=1, query="apple", **scope)["troubles"], broken)


def test_in_the_list_of_sessions(machine, broken):
    assert names_it(machine.sidecar().ask("sessions")["troubles"], broken)


def test_under_a_pin(machine, broken):
    assert names_it([machine.sidecar(options={"pinned": broken.id}).head["trouble"]], broken)


def test_in_the_library(broken):
    sessions = Sessions(CWD)
    with pytest.warns(UnreadableWarning, match="UTF-16") as warned:
        assert [session.title for session in sessions.values()] == ["Readable apple"]
    assert len(warned) == 1
    assert names_it(sessions.troubles, broken)
    assert sessions.get(broken.id) is None
    with pytest.raises(UnreadableError, match="UTF-16"):
        sessions[broken.id]
