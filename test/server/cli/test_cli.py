"""The command line, as a process."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

from sidecar import COMMAND
from systems import WINDOWS, command_after, stoppable
from transcript import CWD, START, Transcript

TRICKY = "[bold]a[/bold] :smile: \x1b]0;title\x07\x1b[2J\x9b31m\u202e <b>価格</b> [x](https://example.com) &#x202e;"


# Python has no pseudo-terminal on Windows, so there the command is told that its pipe is a console.
AS_CONSOLE = """import rich.console, session_outline.cli.streams as streams, sys, types
streams.Output.isatty = lambda self: self is sys.stdout
rich.console.get_windows_console_features = lambda: types.SimpleNamespace(vt=True, truecolor=False)"""


def pager(script):
    return f'"{sys.executable}" -S -c "{script}"'


def on_terminal(*words, **env):
    passing_on = pager("import shutil, sys; shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer)")
    env = os.environ | {"TERM": "xterm-256color", "COLUMNS": "120", "PAGER": passing_on} | env
    if WINDOWS:
        command = [*command_after(AS_CONSOLE), *words, "--cwd", CWD]
        return subprocess.check_output(command, stderr=subprocess.STDOUT, env=env).decode()
    ours, theirs = os.openpty()
    with subprocess.Popen([*COMMAND, *words, "--cwd", CWD], stdout=theirs, stderr=theirs, env=env) as child:
        os.close(theirs)
        with open(ours, "rb", buffering=0) as screen:
            output = b""
            try:
                while chunk := screen.read(4096):
                    output += chunk
            except OSError:
                pass
    assert child.returncode == 0, output
    return output.decode()


def test_the_json_of_list_and_show(machine):
    session = machine.put(Transcript().turn("Hello", "Hi.").command("/model", "x"))
    listed = {"id": session.id, "agent": "claude", "title": "Hello", "cwd": CWD, "status": "unknown"}
    assert machine.json("list")[0].items() >= (listed | {"last_active": "2026-05-28T20:26:43.000Z"}).items()
    for name in (session.id, session.id[:6], session.path):
        shown = machine.json("show", name)
        assert shown["id"] == session.id
        assert shown["usage"]["input_tokens"] == 110
        assert shown["usage"]["output_tokens"] == 5
        turns = [[turn[key] for key in ("prompt", "kind", "answer", "rewound")] for turn in shown["turns"]]
        assert turns == [["Hello", "prompt", "Hi.", False], ["/model x", "command", None, False]]


def test_since_and_agent_narrow(machine):
    machine.session("Old apple", start=START - 10**8)
    new = machine.session("New apple", start=time.time() - 3600)
    assert [item["id"] for item in machine.json("list", "--since", "2h")] == [new.id]
    assert [hit["session"] for hit in machine.json("search", "apple", "--since", "2026-01-01")] == [new.id]
    assert machine.json("list", "--agent", "codex") == []
    assert machine.json("search", "apple", "--agent", "codex") == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["show", "zzz"], "no session's id starts with zzz"),
        (["show", "same"], "starts several ids"),
        (["show", "../gone.jsonl"], "there is no file"),
        (["show", "--turn", "9"], "there is no turn 9"),
        (["show", "--agent", "codex"], "no session of"),
        (["export", "-o", "."], "is not a regular file"),
    ],
)
def test_an_error_names_its_cause(machine, words, cause):
    machine.session(id="same-1")
    machine.session(id="same-2")
    done = machine.run(*words)
    assert done.returncode == 1
    assert done.stdout == ""
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    "locale", [{"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}, {"PYTHONIOENCODING": "cp1252"}]
)
def test_the_text_is_the_same_in_any_locale(machine, locale):
    machine.session("価格 é 🛒")
    assert "> 価格 é 🛒" in machine.run("show", env=os.environ | locale).stdout


def test_a_pipe_gets_plain_text_and_json_gets_exact_text(machine):
    machine.session(TRICKY, TRICKY, gitBranch=TRICKY)
    for words in (
        ["list"],
        ["show"],
        ["search", "bold"],
        ["export"],
        ["doctor"],
        ["show", "--json"],
        ["list", "--json"],
    ):
        assert not {"\x1b", "\x07", "\x9b", "\u202e"} & set(machine.run(*words).stdout)
    assert machine.json("show")["turns"][0]["prompt"] == TRICKY


@pytest.mark.parametrize("words", [["list"], ["show"], ["search", "bold"]])
def test_a_terminal_gets_colour_but_none_of_the_transcripts_codes_or_markup(machine, words):
    machine.session(TRICKY, TRICKY + "\n\n- [x] **done**\n\n```nolanguage\nx\n```")
    output = on_terminal(*words)
    assert "\x1b[" in output
    assert ":smile:" in output
    assert "<b>価格</b>" in output
    for code in ("\x1b]", "\x1b[2J", "\x9b", "\u202e"):
        assert code not in output
    colourless = on_terminal(*words, NO_COLOR="1")
    for colour in ("[33m", ";31m", ";36m"):
        assert colour not in colourless


def test_a_pager_that_is_quit_early_is_no_failure(machine):
    machine.session(answer="Line\n\n" * 3000)
    assert on_terminal("show", PAGER=pager("pass")) == ""


def test_masking_is_on_until_revealed(machine):
    key = "sk-ant-" + "a1B2" * 9
    machine.session(f"Use {key}", key)
    for words in (["list"], ["show"], ["search", "use"], ["show", "--json"], ["list", "--json"]):
        assert key not in machine.run(*words).stdout
        assert key in machine.run(*words, "--reveal").stdout


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_steps_are_masked(machine, form):
    key = "sk-ant-" + "a1B2" * 9
    transcript = Transcript().user("Go").bash(f"use {key}").write(key, "x")
    machine.put(transcript.call("TodoWrite", {"todos": [{"content": key}]}).result("ok"))
    assert key not in machine.run("show", "--steps", *form).stdout
    assert machine.run("show", "--steps", "--reveal", *form).stdout.count(key) == 4


def test_doctor_balances_and_holds_no_transcript_text(machine):
    machine.put(Transcript().turn("Private", "Private").title("Private").raw(type="hologram").raw(type="mode"))
    lines = machine.json("doctor")["sources"][0]["lines"]
    assert lines == {
        "total": 5,
        "used": 3,
        "ignored": {"bookkeeping": 1},
        "problems": {"unknown record type hologram": 1},
    }
    for report in (machine.run("doctor").stdout, machine.sidecar().ask("diagnose")):
        assert "Private" not in report
        assert "hologram" in report
        assert str(machine.claude) in report


def test_follow_prints_turns_as_they_come_and_ends_cleanly_on_ctrl_c(machine):
    words = ["show", "--follow", "--json", "--cwd", CWD]
    with stoppable(machine, words, signal.SIGINT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as (child, stop):

        def line():
            turn = json.loads(child.stdout.readline())
            return turn["turn"], turn["prompt"], turn["answer"]

        assert b"waiting" in child.stderr.readline()
        transcript = machine.session("One", "1")
        assert line() == (1, "One", "1")
        transcript.user("Two").save()
        assert line() == (2, "Two", None)
        (moved := machine.claude / "projects" / f"{transcript.path.parent.name}-src").mkdir()
        transcript.path = transcript.path.rename(moved / transcript.path.name)
        transcript.bash("ls").save().say("2").save()
        assert line() == (2, "Two", "2")
        stop()
        assert child.wait(10) == 0
        assert child.stderr.read() == b""


def test_the_json_commands_load_no_heavy_library(machine):
    machine.session()
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "show", "--json", "--cwd", CWD]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    for name in ("pygls", "rich", "markdown_it", "bleach", "watchdog", "sqlite3"):
        assert f" {name}\n" not in loaded
