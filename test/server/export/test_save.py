"""Where an export is written, and what is left when that fails."""

import errno
import os
import shutil
import signal
import subprocess

import pytest

from outlines import linux_only
from session_outline.export.save import save
from session_outline.model.errors import RefusalError
from session_outline.model.jobs import finish
from sidecar import COMMAND
from systems import WINDOWS, needs_symlinks, stoppable
from transcript import CWD, Transcript


@pytest.fixture
def folder(machine):
    (made := machine.folder / "out").mkdir()
    return made


def test_a_file_is_not_replaced_unasked(machine, folder):
    machine.session()
    (target := folder / "out.html").write_text("Mine")
    refused = machine.run("export", "-o", target)
    assert refused.returncode == 1
    assert "exists already" in refused.stderr
    assert target.read_text() == "Mine"
    assert machine.run("export", "-o", target, "--force").returncode == 0
    assert "prefers-color-scheme: dark" in target.read_text("utf-8")


@pytest.mark.parametrize("way", ["direct", pytest.param("link", marks=needs_symlinks)])
def test_nothing_is_written_into_a_store(machine, way):
    session, store = machine.session(), machine.claude
    if way == "link":
        (store := machine.folder / "link").symlink_to(machine.claude, target_is_directory=True)
    for target in (store / "new" / "a.md", store / "a.md", session.path, machine.codex / "a.md"):
        assert "store" in machine.run("export", "-o", target, "--force", "--agent", "claude").stderr
    assert session.path.read_bytes() == bytes(session)
    assert os.listdir(machine.claude) == ["projects"]


def test_new_folders_are_made(machine, folder):
    machine.session()
    machine.json("export", "-o", folder / "a" / "b" / "c.md")
    machine.sidecar().about("export", path=str(folder / "d" / "e.md"), format="md")
    assert "Hi." in (folder / "a" / "b" / "c.md").read_text("utf-8")
    assert "Hi." in (folder / "d" / "e.md").read_text("utf-8")


def test_a_folder_alone_gets_a_file_named_for_the_session(machine, folder):
    machine.session(id="abcdef012345").title("Add gift cards").save()
    written = machine.json("export", "-o", f"{folder / 'new'}{os.sep}", "--format=html")
    assert written == {"path": str(folder / "new" / "add-gift-cards-abcdef01.html")}
    assert os.listdir(folder / "new") == ["add-gift-cards-abcdef01.html"]


def test_the_editor_is_offered_the_same_name(machine):
    machine.session(id="abcdef012345").title("Add gift cards").save()
    name = machine.sidecar().ask("exportName", session="abcdef012345", format="md", number=1)
    assert name == "add-gift-cards-abcdef01-1.md"


def test_a_file_in_the_way_of_a_folder_is_named(machine, folder):
    machine.session()
    (folder / "file").touch()
    assert "file is not a folder" in machine.run("export", "-o", folder / "file" / "new" / "a.md").stderr


@pytest.mark.parametrize("name", ["old.md", "new/deep/a.md"])
def test_a_full_disk_leaves_all_as_it_was(folder, monkeypatch, name):
    def fill_up(_document, file):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfileobj", fill_up)
    (folder / "old.md").write_text("Old")
    with pytest.raises(RefusalError, match="cannot be written: No space"):
        finish(save(["New"], str(folder / name), [], replace=True))
    assert os.listdir(folder) == ["old.md"]
    assert (folder / "old.md").read_text() == "Old"


def test_nothing_has_a_name_on_disk_until_the_document_is_complete(folder):
    saving = save(["One", "Two"], str(folder / "new" / "a.md"), [], replace=False)
    for _ in saving:
        assert os.listdir(folder) == []
    assert (folder / "new" / "a.md").read_text() == "OneTwo"


@linux_only(reason="only Linux has /dev/full")
@pytest.mark.parametrize("answer", ["Short", "Long " * 10_000], ids=["short", "long"])
@pytest.mark.parametrize("words", [["export"], ["export", "--json"], ["show"], ["list"]])
def test_a_full_standard_output_gives_one_plain_message(machine, words, answer):
    machine.session(answer=answer)
    with open("/dev/full", "wb") as full:
        done = subprocess.run([*COMMAND, *words, "--cwd", CWD], stdout=full, stderr=subprocess.PIPE, check=False)
    assert done.stderr == b"session-outline: the output cannot be written, and is incomplete: No space left on device\n"
    assert done.returncode == 1


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGBREAK" if WINDOWS else "SIGHUP"])
def test_a_signal_gives_one_plain_message_and_leaves_nothing(machine, folder, name):
    number, cause = getattr(signal, name), name.replace("SIGINT", "Ctrl-C")
    transcript = Transcript().raw(type="hologram")
    for turn in range(3000):
        transcript.turn("Go", f"**Answer** {turn}\n\n" * 20)
    machine.put(transcript)
    words = ["export", "-o", str(folder / "new" / "a.html"), "--cwd", CWD]
    with stoppable(machine, words, number, stderr=subprocess.PIPE, text=True) as (child, stop):
        assert "skipped lines" in child.stderr.readline()  # It has read the transcript, and begins to write.
        stop()
        assert child.stderr.read() == f"session-outline: the export was stopped by {cause}; no file was written\n"
        assert child.wait(30) == 128 + number
    assert os.listdir(folder) == []
