"""Cursor's database, with a real SQLite writer, and its transcript files."""

import json
import os
import sqlite3
import time
from pathlib import Path

import pytest

from composer import Composer, Database, message, user_folder_here, write_transcript
from outlines import pairs, steps, usage_of, work_at
from session_outline import read_session
from session_outline.model.changes import changes
from session_outline.model.jobs import finish
from session_outline.sources.cursor.links import path_of
from session_outline.sources.cursor.source import user_folder
from transcript import CWD, START, path_to


@pytest.fixture
def user():
    return user_folder_here()


@pytest.fixture
def database(user):
    database = Database(user / "globalStorage" / "state.vscdb")
    database.put("cursorAuth/accessToken", "the login token", "ItemTable")
    yield database
    database.close()


def test_where_the_database_is_on_each_system():
    assert user_folder("darwin", {}) == "~/Library/Application Support/Cursor/User"
    assert user_folder("win32", {"APPDATA": "C:\\Users\\a\\Roaming"}) == "C:\\Users\\a\\Roaming\\Cursor\\User"
    assert (user_folder("linux", {}), user_folder("linux", {"XDG_CONFIG_HOME": "/x"})) == (
        "~/.config/Cursor/User",
        "/x/Cursor/User",
    )
    assert (path_of("file:///c%3A/my%20p"), path_of("file://server/share")) == ("c:/my p", "\\\\server\\share")


@pytest.mark.parametrize(
    "era", ["identifier", "table", "global list", "panes", "selected", "workspace list", "transcript"]
)
def test_each_era_of_linking(machine, user, database, era):
    ours = Composer(database, CWD if era == "identifier" else None).turn("Ours", "a").save()
    Composer(database, None).turn("Unlinked", "a").save()
    Composer(database).save()
    local = Database(user / "workspaceStorage" / "w1" / "state.vscdb")
    local.path.with_name("workspace.json").write_text(json.dumps({"folder": Path(CWD).as_uri()}))
    listed = {"allComposers": [{"composerId": ours.id, "workspaceIdentifier": {"id": "w1"}}]}
    if era == "table":
        database.connection.execute("CREATE TABLE composerHeaders (composerId, workspaceId, isSubagent)")
        database.connection.execute("INSERT INTO composerHeaders VALUES (?, 'w1', 0)", [ours.id])
    elif era == "global list":
        database.put("composer.composerHeaders", listed, "ItemTable")
    elif era == "panes":
        local.put("workbench.panel.composerChatViewPane.1", {f"workbench.panel.aichat.view.{ours.id}": {}}, "ItemTable")
    elif era == "transcript":
        write_transcript(machine, ours.id, [message("user", "The file's copy")])
    elif era != "identifier":
        local.put(
            "composer.composerData", {"selectedComposerIds": [ours.id]} if era == "selected" else listed, "ItemTable"
        )
    local.close()
    assert [(item["id"], item["agent"], item["title"]) for item in machine.json("list")] == [
        (ours.id, "cursor", "Ours")
    ]
    assert len(machine.json("list", "--all")) == 2


def test_bubbles_become_turns_and_work(machine, database):
    composer = Composer(database, name="Named").bubble(1, text="Go").bubble(2, thinking={"text": "Hm"})
    composer.tool("search_replace", {"file_path": "a.py", "old_string": "a", "new_string": "b\nc"})
    composer.tool("write", {"file_path": "b.py", "contents": "x"}, userDecision="rejected")
    composer.tool("edit_file_v2", {"relativeWorkspacePath": "c.py"}, {"afterContentId": "composer.content.1"})
    composer.tool("edit_file_v2", {"relativeWorkspacePath": "d.py"}, {"afterContentId": "cursorAuth/accessToken"})
    composer.tool("run_terminal_cmd", {"command": "ls"}, {"output": "No", "exitCode": 1}).bubble(
        1, text="Auto", isSimulatedMsg=True
    )
    composer.bubble(2, text="Done", tokenCount={"inputTokens": 9, "outputTokens": 3}).headers.append(
        {"bubbleId": "lost"}
    )
    composer.save()
    database.put("composer.content.1", "1\n2\n")
    database.put("cursorAuth/accessToken", "the login token")
    database.put(f"bubbleId:{composer.id}:leftover", {"type": 1, "text": "Edited away"})
    reader = machine.reader()
    work = work_at(reader, 0)
    assert (pairs(reader.outline), reader.outline.title, usage_of(reader)[:2]) == ([("Go", "Done")], "Named", (9, 3))
    assert [outcome for _, _, outcome in steps(work)] == ["ok", "refused", "ok", "ok", "failed"]
    assert [(change.path, change.added, change.removed) for change in changes(work, CWD)] == [
        (path_to("a.py"), 2, 1),
        (path_to("c.py"), 2, 0),
        (path_to("d.py"), 0, 0),
    ]
    assert reader.outline.problems == {"missing or malformed bubble": 1}


def test_the_inline_form_and_a_child(machine, database):
    tools = {"b2": {"name": "read_file", "params": '{"path":"a.py"}', "status": "completed"}}
    inline = [{"type": 1, "bubbleId": "b1", "text": "Task"}, {"type": 2, "bubbleId": "b2", "text": "Report"}]
    child = Composer(database).save(
        conversation=inline, capabilities=[{"type": 15, "data": {"bubbleDataMap": json.dumps(tools)}}]
    )
    parent = (
        Composer(database).bubble(1, text="Go").tool("task_v2", {"prompt": "Task"}).save(subagentComposerIds=[child.id])
    )
    nested = work_at(machine.reader(), 0).calls[0].subagent
    assert (machine.ids(), nested.turn.answer, steps(nested)) == ([parent.id], "Report", [("read_file", "a.py", "ok")])


def test_it_is_followed_while_another_process_writes_to_the_log(machine, database):
    database.connection.execute("PRAGMA wal_autocheckpoint = 0")
    composer = Composer(database, start=int(time.time()) - 60).turn("One", "1").save()
    sidecar = machine.sidecar()
    composer.turn("Two", "Par").save(status="generating")
    sidecar.until(lambda: sidecar.prompts == ["One", "Two"] and sidecar.session["status"] == "working")
    assert sidecar.search("partial") == []
    rev = sidecar.rows[1]["revision"]
    composer.rewrite(text="Partial no more")
    sidecar.until(lambda: sidecar.rows[1]["revision"] != rev)
    assert (sidecar.about("text", 1, part="answer"), len(sidecar.search("partial"))) == ("Partial no more", 1)
    assert "resume" not in sidecar.ask("route", session=composer.id)


def test_a_long_conversation_is_read_in_slices(machine, database):
    composer = Composer(database)
    for number in range(350):
        composer.turn(str(number), "a")
    composer.save()
    assert [prompt for prompt, _ in pairs(machine.reader().outline)] == list(map(str, range(350)))


def test_an_idle_database_is_left_as_it_was_and_only_exact_keys_are_asked_for(machine, database, monkeypatch):
    Composer(database).turn("One", "1").save()
    database.close()
    asked, connect = [], sqlite3.connect

    def traced(*words, **more):
        connection = connect(*words, **more)
        connection.set_trace_callback(asked.append)
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)
    assert work_at(machine.reader(), 0).turn.answer == "1"
    assert os.listdir(database.path.parent) == ["state.vscdb"]
    reads = [sql for sql in asked if "ItemTable" in sql or "cursorDiskKV" in sql]
    assert reads
    assert [
        sql
        for sql in reads
        if "WHERE key = 'composer" not in sql and "WHERE key = 'bubble" not in sql and "AND key <" not in sql
    ] == []


@pytest.mark.parametrize("fault", ["locked", "not a database"])
def test_a_broken_database_is_named_and_hides_no_other_source(machine, database, fault):
    Composer(database, start=START + 99).turn("One", "1").save()
    if fault == "locked":
        database.connection.executescript("PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE")
    else:
        database.close()
        database.path.write_bytes(b"junk" * 100)
    machine.session("From Claude")
    sidecar = machine.sidecar()
    assert sidecar.prompts == ["From Claude"]
    assert fault in machine.run("doctor").stdout
    if fault == "locked":
        database.connection.execute("COMMIT")
        sidecar.until(lambda: sidecar.prompts == ["One"])


def test_a_transcript_file(machine):
    asked = "<timestamp>Monday, Aug 24, 2026, 3:01 PM (UTC-5)</timestamp>\n<user_query>\nGo\n</user_query>"
    write = {"type": "tool_use", "name": "Write", "input": {"path": path_to("a.md"), "contents": "1\n"}}
    task = {"type": "tool_use", "name": "Task", "input": {"prompt": "Look"}}
    records = [
        message("user", asked),
        message("assistant", "Done\n\n[REDACTED]", write, task),
        message("assistant", "[REDACTED]"),
    ]
    path = write_transcript(machine, "c1", [*records, {"type": "turn_ended", "status": "success"}])
    (path.parent / "subagents").mkdir()
    write_transcript(
        machine,
        "c1",
        [message("user", "<user_query>Look</user_query>"), message("assistant", "ChangeCursor")],
        "subagents/s.jsonl",
    )
    reader = machine.reader()
    work = work_at(reader, 0)
    assert (machine.ids(), pairs(reader.outline), usage_of(reader)) == (["c1"], [("Go", "Done")], None)
    assert (steps(work)[0], work.calls[1].subagent.turn.answer) == (
        ("Write", path_to("a.md"), "unrecorded"),
        "ChangeCursor",
    )
    assert read_session(path).turns[0].time.isoformat() == "2026-08-24T20:01:00+00:00"


def test_the_older_text_form(machine):
    path = write_transcript(machine, "c1", [], "c1.txt")
    lines = "user:|<user_query>|Go|</user_query>||assistant:|[Thinking] Hm|Looking.|[Tool call] Read|  path: a.py"
    path.write_bytes((lines + "|[Tool result] Read||assistant:|Done.|").replace("|", "\r\n").encode())
    reader = machine.reader()
    assert (pairs(reader.outline), steps(work_at(reader, 0))) == ([("Go", "Done.")], [("Read", "a.py", "unrecorded")])


def test_a_transcripts_output_does_not_take_the_view(machine):
    records = [message("user", "<user_query>Go</user_query>")]
    write_transcript(machine, "c1", records)
    sidecar = machine.sidecar()
    typed = machine.session("Typed later", start=time.time() - 0.99)
    sidecar.until(lambda: sidecar.shown == typed.id)
    time.sleep(1.1)
    write_transcript(machine, "c1", [*records, message("assistant", "More")])
    sidecar.stays(lambda: sidecar.shown == typed.id)
    write_transcript(machine, "c1", [*records, message("assistant", "More"), *records])
    sidecar.until(lambda: sidecar.shown == "c1")


def test_turns_that_are_loaded_together_each_get_their_own_calls(machine, database):
    composer, sizes = Composer(database), [1, 0, 100, 2]
    for turn, size in enumerate(sizes):
        composer.bubble(1, text=f"Prompt {turn}")
        for call in range(size):
            composer.tool("run_terminal_cmd", {"command": f"{turn} {call}"})
    composer.save()
    works = finish(machine.reader().works([3, 2, 1, 0]))
    targets = [[call.target for call in work.calls] for work in reversed(works)]
    assert targets == [[f"{turn} {call}" for call in range(size)] for turn, size in enumerate(sizes)]
