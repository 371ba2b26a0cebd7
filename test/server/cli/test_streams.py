"""Pipes and the pager, on every system."""

import errno
import os
import subprocess

import pytest

from session_outline.cli.pager import pager_command, split_command
from session_outline.cli.streams import is_closed_pipe
from sidecar import COMMAND
from transcript import CWD

PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
LESS = "less.exe" if os.name == "nt" else "less"


def program_in(folder):
    folder.mkdir()
    (folder / LESS).touch(0o755)
    return folder / LESS


@pytest.mark.parametrize(
    "line", ["list --all", "show s1", "export s1", "search hello --all", "show s1 --json", "--help"]
)
@pytest.mark.parametrize("answer", ["Short", "Long " * 50_000], ids=["short", "long"])
def test_a_closed_pipe_ends_a_command_quietly(machine, line, answer):
    machine.session(answer=answer, id="s1")
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, *line.split()], stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert done.stderr == b""
    assert done.returncode == 0


def test_only_windows_calls_a_closed_pipe_an_invalid_argument():
    assert is_closed_pipe(OSError(errno.EINVAL, ""), "win32")
    assert not is_closed_pipe(OSError(errno.EINVAL, ""), "linux")
    assert not is_closed_pipe(OSError(errno.ENOSPC, ""), "win32")


@pytest.mark.parametrize("has_session", [True, False])
def test_follow_ends_with_its_reader_although_it_has_nothing_to_write(machine, has_session):
    named = [machine.session().id] if has_session else []
    with subprocess.Popen([*COMMAND, "show", *named, "--follow", "--json", "--cwd", CWD], **PIPES) as child:
        try:
            (child.stdout if has_session else child.stderr).readline()
            child.stdout.close()
            assert child.wait(30) == 0
            assert child.stderr.read() == b""
        finally:
            child.kill()


def test_standard_output_has_the_same_bytes_as_a_file(machine):
    session = machine.session("One\ntwo é")
    machine.run("export", session.id, "-o", machine.folder / "a.md")
    printed = subprocess.run([*COMMAND, "export", session.id], check=True, **PIPES).stdout
    assert printed == (machine.folder / "a.md").read_bytes()
    assert b"\r" not in printed


@pytest.mark.parametrize(
    ("setting", "windows", "words"),
    [
        (r"C:\tools\less.exe", True, [r"C:\tools\less.exe"]),
        (r'"C:\Program Files\less.exe" -R', True, [r"C:\Program Files\less.exe", "-R"]),
        (r"\\host\O'Neil\#1\less.exe -R", True, [r"\\host\O'Neil\#1\less.exe", "-R"]),
        (r"/my\ tools/less -P 'a b'", False, ["/my tools/less", "-P", "a b"]),
        ('less "-R', False, []),
        ("", False, []),
    ],
)
def test_the_pagers_words(setting, windows, words):
    assert split_command(setting, windows) == words


@pytest.mark.parametrize("setting", ["less", LESS, os.path.join(".", LESS)])
def test_the_pager_is_never_taken_from_the_current_folder(machine, monkeypatch, setting):
    monkeypatch.chdir(program_in(machine.folder / "repository").parent)
    monkeypatch.setenv("PATH", os.pathsep.join([".", "", str(machine.home)]))
    monkeypatch.setenv("PAGER", setting)
    assert pager_command() is None


def test_the_pager_is_found_on_the_path_or_by_its_whole_path(machine, monkeypatch):
    program = program_in(machine.folder / "my tools")
    monkeypatch.setenv("PATH", str(program.parent))
    monkeypatch.setenv("PAGER", "less -R")
    found, flag = pager_command()
    assert program.samefile(found)
    assert flag == "-R"
    monkeypatch.setenv("PAGER", str(program))
    assert pager_command() == [str(program)]
