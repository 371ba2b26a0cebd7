"""File events, with no polling behind them."""

import shutil
import threading
import time

import pytest

from session_outline.system.watch import open_watcher
from systems import held_exclusively, wait_until_gone, windows_only


class Watched:
    def __init__(self, store):
        self.store, self.project = store, store / "projects" / "Shop é"
        self.project.mkdir(parents=True)
        self.changed = threading.Event()
        self.watcher = open_watcher(self.changed.set, [str(store)])

    def watch(self, *folders):
        any_new = self.watcher.watch(map(str, folders or (self.project.parent, self.project)))
        list(self.store.rglob("*"))  # As a scan does. Wine reports on a subfolder only once someone has opened it.
        return any_new

    def settle(self):
        """Wait for the events of what was done before."""
        while self.changed.wait(0.5):
            self.changed.clear()

    def tells_of(self, action):
        self.settle()
        action()
        return self.changed.wait(20)


@pytest.fixture
def watched(tmp_path):
    watched = Watched(tmp_path / "store")
    yield watched
    watched.watcher.close()


def test_each_change_to_a_file_is_told(watched):
    path, moved = watched.project / "a.jsonl", watched.project / "b.jsonl"
    assert watched.watch()
    assert not watched.watch()
    assert watched.tells_of(path.touch)
    assert watched.tells_of(lambda: path.write_bytes(b"line\n"))
    assert watched.tells_of(lambda: path.rename(moved))
    assert watched.tells_of(moved.unlink)


def test_a_folder_outside_the_stores_is_watched_too(watched, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    watched.watch(outside)
    assert watched.tells_of((outside / "a.jsonl").touch)


def test_our_reads_and_the_stores_other_folders_raise_nothing(watched):
    (path := watched.project / "a.jsonl").write_bytes(b"line\n")
    (debug := watched.store / "debug").mkdir()
    watched.watch()
    watched.settle()
    path.read_bytes()
    (debug / "log").write_bytes(b"line\n")
    time.sleep(0.5)
    assert not watched.changed.is_set()


@pytest.mark.parametrize("level", [0, 1, 2], ids=["project", "projects", "store"])
def test_a_watched_folder_and_those_above_it_can_be_renamed(watched, level):
    watched.watch()
    folder = (watched.project / "a.jsonl").parents[level]
    assert folder.rename(folder.with_name("moved")).is_dir()


@pytest.mark.parametrize("level", [0, 1, 2], ids=["project", "projects", "store"])
def test_they_can_be_deleted_and_are_watched_again_when_made_again(watched, level):
    (path := watched.project / "a.jsonl").touch()
    watched.watch()
    assert watched.tells_of(lambda: shutil.rmtree(path.parents[level]))
    watched.watch()
    wait_until_gone(path.parents[level])
    watched.project.mkdir(parents=True)
    watched.watch()
    assert watched.tells_of(path.touch)


@windows_only(reason="only Windows lets a program lock others out of a folder")
def test_a_folder_that_cannot_be_opened_is_left_to_polling(watched, tmp_path, caplog):
    (locked := tmp_path / "locked").mkdir()
    with held_exclusively(locked):
        watched.watch(locked, watched.project.parent, watched.project)
    assert f"No file events for {locked}" in caplog.text
    assert watched.tells_of((watched.project / "a.jsonl").touch)
