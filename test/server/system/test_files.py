"""A file that we are reading stays its owner's to rename, delete and replace."""

import os

import pytest

from composer import Composer, Database
from session_outline import UnreadableError
from session_outline.sources.cursor import database
from session_outline.system.files import open_regular, read_at, stamp_at
from session_outline.system.lines import CHUNK, END
from session_outline.system.tail import Tail


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "store" / "session.jsonl").parent.mkdir()
    path.write_bytes(b"old line\n" * (CHUNK // 3))
    return path


def test_an_open_file_can_be_renamed_and_deleted(path):
    with open_regular(str(path)) as (file, _):
        path.rename(path.with_name("moved")).unlink()
        assert file.read(3) == b"old"
    assert os.listdir(path.parent) == []


def test_a_file_can_be_replaced_in_the_middle_of_a_long_read_which_sees_none_of_the_new_one(path):
    batches = Tail(str(path)).between(0, END)
    next(batches)
    path.with_name("new").write_bytes(b"new line\n" * CHUNK)
    path.with_name("new").replace(path)
    assert b"new line\n" not in {line for batch in batches for line in batch.lines}


def test_its_folder_can_be_renamed_in_the_middle_of_a_long_read(path):
    batches = Tail(str(path)).between(0, END)
    next(batches)
    assert os.listdir(path.parent.rename(path.parent.with_name("moved"))) == [path.name]


def test_bytes_are_read_as_they_are_and_from_any_place(path):
    path.write_bytes(b"a\r\n\x1ab\n")
    with open_regular(str(path)) as (file, stamp):
        assert read_at(file, 1, 3) == b"\r\n\x1a"
        assert file.read() == b"b\n"
        assert file.seek(0, os.SEEK_END) == stamp.size


def test_a_file_has_the_same_stamp_open_and_closed(path):
    os.utime(path, (1_780_000_000, 1_780_000_000))
    with open_regular(str(path)) as (_, stamp):
        assert stamp == stamp_at(str(path))


@pytest.mark.parametrize(("name", "cause"), [("absent", "deleted or moved"), (".", "not a regular file")])
def test_what_is_no_file_names_the_cause(path, name, cause):
    with pytest.raises(UnreadableError, match=cause), open_regular(str(path.parent / name)):
        pass


def test_no_database_is_held_between_reads(tmp_path):
    theirs = Database(tmp_path / "store" / "state.vscdb")
    Composer(theirs).turn("A", "a").save()
    assert len(database.read(str(theirs.path), lambda rows: rows.versions("cursorDiskKV", "bubbleId:"))) == 2
    theirs.close()
    # The last to close a database deletes its log.
    assert os.listdir(theirs.path.parent) == ["state.vscdb"]
    theirs.path.unlink()
