"""The Python interface."""

import doctest
import json
import os
import pickle
import subprocess
import sys
import time
from datetime import UTC, datetime

import pytest

from project import ROOT
from rollout import Rollout
from session_outline import Sessions, parse_session, read_session
from session_outline.sources.claude.folders import folder_name
from transcript import BLOG, CWD, START, Transcript, text


def test_the_documented_examples_run(machine, monkeypatch):
    target = machine.claude / "projects" / folder_name(CWD) / "5a3b1e00-0000-4000-8000-000000000001.jsonl"
    target.parent.mkdir(parents=True)
    # The store holds the sample as this system would have recorded it.
    recorded, here = 'cwd":"/home/dev/shop"', f'cwd":{json.dumps(CWD)}'
    target.write_bytes((ROOT / "sample" / "session.jsonl").read_bytes().replace(recorded.encode(), here.encode()))
    monkeypatch.chdir(ROOT)
    page = (ROOT / "docs" / "library.md").read_text("utf-8").replace("```", "")
    page = page.replace('cwd="/home/dev/shop"', f"cwd={CWD!r}")
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(page, {}, "library.md", None, 0))
    assert result.failed == 0
    assert result.attempted > 8


def test_a_session(machine):
    transcript = (
        Transcript().user("Key sk-ant-" + "a1" * 20 + "\nmore").bash("ls", timestamp="2030-01-01T00:00:00Z").say("Hi")
    )
    for session in (read_session(machine.put(transcript).path), parse_session(transcript.records)):
        assert (session.id, session.agent, session.cwd, session.branches) == (transcript.id, "claude", CWD, ["main"])
        assert session.title == "Key sk-ant-" + "a1" * 20 + " more"
        assert (session.start, session.end.year) == (datetime.fromtimestamp(START + 1, UTC), 2030)
        assert session.usage.output_tokens == 10
        assert not session.ended_mid_turn


@pytest.mark.parametrize(
    ("end", "expected"),
    [
        (lambda t: t.user("Next"), True),
        (lambda t: t.bash("ls"), True),
        (lambda t: t.user([text("[Request interrupted by user]")]), True),
        (lambda t: t.command("/exit"), False),
    ],
)
def test_ended_mid_turn(end, expected):
    assert parse_session(end(Transcript().turn("A", "a")).records).ended_mid_turn is expected


def test_parse_session_takes_any_agents_records_and_any_junk(machine):
    assert parse_session(Rollout(machine.codex).turn("A", "a").records).agent == "codex"
    assert parse_session([]).turns == []
    assert parse_session([None, 5, *Transcript().user("A").records]).problems == {"not a JSON object": 2}


def test_sessions_is_a_mapping_with_filters(machine):
    shop, blog = machine.session(start=time.time() - 60), machine.session(cwd=BLOG, start=START - 10**8)
    scratch = machine.session(cwd="/tmp/x", start=START - 2 * 10**8)
    assert list(Sessions()) == [shop.id, blog.id, scratch.id]
    assert list(Sessions(CWD)) == list(Sessions(since_days=1)) == list(Sessions(projects=["shop"])) == [shop.id]
    assert list(Sessions(skip_temp=True)) == [shop.id, blog.id]
    assert (len(Sessions(root=machine.home)), len(Sessions(root=machine.claude))) == (0, 3)
    sessions = Sessions(CWD)
    assert sessions.path_of(shop.id) == shop.path
    assert blog.id not in sessions
    assert sessions.get("../x") is None
    shop.user("More").save()
    assert len(sessions[shop.id].turns) == 2
    shop.path.unlink()
    assert shop.id not in sessions


def test_a_revision_follows_the_files_and_reads_none(machine, monkeypatch):
    one, sessions = machine.session(), Sessions(CWD)
    opened, real = [], os.open
    monkeypatch.setattr("os.open", lambda path, *more, **named: opened.append(path) or real(path, *more, **named))
    token, own = sessions.revision(), sessions.revision(one.id)
    machine.session(cwd=BLOG)
    assert not sessions.changed_since(token)
    two = machine.session()
    assert sessions.changed_since(token)
    assert not sessions.changed_since(own, one.id)
    two.path.unlink()
    one.say("More").save()
    assert sessions.changed_since(token)
    assert sessions.changed_since(own, one.id)
    assert [path for path in opened if str(path).endswith(".jsonl")] == []


def test_importing_loads_neither_pygls_nor_rich():
    script = (
        "from session_outline import Sessions; import sys; sys.exit('pygls' in sys.modules or 'rich' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_turn_is_still_a_tuple_of_five_and_its_copies_keep_its_files():
    [turn] = parse_session(Transcript().user("Go").write("a.py", "1\n").say("Done.").records).turns
    assert turn == ("Go", "prompt", "Done.", False, turn.time)
    assert [(file.path, file.added, file.before, file.after) for file in turn.files] == [("a.py", 1, None, "1\n")]
    assert pickle.loads(pickle.dumps(turn)).files == turn.files


@pytest.mark.parametrize(
    "unused", ["sources.codex.reader", "sources.cursor.reader", "sources.claude.work_loader", "sessions.blame"]
)
def test_reading_an_outline_imports_only_what_it_needs(unused, tmp_path):
    path = tmp_path / "s.jsonl"
    Transcript().turn("A", "a").save(path)
    script = "import session_outline, sys; session_outline.read_session(sys.argv[1]); print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, check=True).stdout
    assert f"session_outline.{unused}" not in imported.split()
