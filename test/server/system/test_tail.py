"""Reading a file that is being written."""

import io
import os

import pytest

from outlines import pairs, posix_only, read_all, work_at
from session_outline import UnreadableError, read_session
from session_outline.sources.claude.reader import ClaudeReader
from session_outline.system import lines, tail
from transcript import Transcript


@pytest.fixture
def path(tmp_path):
    return tmp_path / "session.jsonl"


def append(path, data):
    with path.open("ab") as file:
        file.write(data)


def following(path, data):
    path.write_bytes(bytes(data))
    reader = ClaudeReader(tail.Tail(str(path)))
    read_all(reader)
    return reader


def test_half_a_line_or_character_is_held_until_its_end(path):
    data = bytes(Transcript().user("価格"))
    middle = data.index("価".encode()) + 1
    reader = following(path, data[:middle])
    assert (reader.outline.turns, reader.outline.problems) == ([], {})
    append(path, data[middle:])
    assert pairs(read_all(reader)) == [("価格", None)]


def test_a_whole_record_without_its_newline_is_shown_and_then_not_again(path):
    transcript = Transcript().user("A").say("a", uuid=None)
    reader = following(path, bytes(transcript)[:-1])
    assert pairs(reader.outline) == [("A", "a")]
    append(path, b"\r\n")
    assert read_all(reader).ledger.total() == len(reader.outline.turns[0].segments) + 1 == 2


def test_such_a_record_is_withdrawn_if_its_line_goes_on(path):
    reader = following(path, bytes(Transcript().turn("A", "a"))[:-1])
    append(path, b"junk")
    assert pairs(read_all(reader)) == [("A", None)]


@pytest.mark.parametrize("fault", ["cut short", "replaced", "rewritten", "rewritten and longer"])
def test_the_outline_matches_the_file_as_it_now_is(path, fault):
    transcript = Transcript().turn("One", "1").turn("Two", "2").turn("Three", "3")
    data = bytes(transcript)
    reader = following(path, data)
    if fault == "replaced":
        path.with_suffix(".new").write_bytes(bytes(transcript.user("Four")).replace(b"Two", b"Owt"))
        path.with_suffix(".new").replace(path)
    else:
        new = {"cut short": data[: data.index(b"Two")], "rewritten": data.replace(b"Two", b"Owt")}
        path.write_bytes(new.get(fault, data.replace(b"Two", b"Twenty")))
        os.utime(path, ns=(0, path.stat().st_mtime_ns + 1))
    assert pairs(read_all(reader)) == [turn[:3:2] for turn in read_session(path).turns]
    assert "Two" not in dict(pairs(reader.outline))


def test_a_line_past_the_limit_alone_is_refused(path, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE", 2 * lines.CHUNK)
    reader = following(path, Transcript().user("A").bash("cat", "x" * 4 * lines.CHUNK).say("a").turn("B", "b"))
    assert pairs(reader.outline) == [("A", "a"), ("B", "b")]
    assert reader.outline.problems == {"line longer than 64 MB": 1}
    assert work_at(reader, 0).calls[0].outcome == "pending"


def test_deep_nesting_is_a_counted_problem(path):
    reader = following(path, b'{"a":' + b"[" * 100_000 + b"]" * 100_000 + b"}\n" + bytes(Transcript().user("A")))
    assert (pairs(reader.outline), reader.outline.problems) == ([("A", None)], {"not a JSON object": 1})


@pytest.mark.parametrize("size", [1, 2, 3, 7, 100])
@pytest.mark.parametrize("data", [b"", b"\n", b"a\n\nbcd\nefghij\n", b"ab\ncd"])
def test_backward_is_forward_reversed(data, size):
    ahead = list(lines.positioned(lines.forward(io.BytesIO(data), 0, len(data), size)))
    assert list(lines.backward(io.BytesIO(data), 0, len(data), size)) == ahead[::-1]
    assert [line for _, line in ahead] == data.splitlines(keepends=True)


@pytest.mark.parametrize(
    ("save", "cause"),
    [
        (lambda text: text.encode("utf-16"), "UTF-16"),
        (lambda text: text.encode("utf-16-le"), "UTF-16"),
        (lambda text: text.replace(",", ",\n").encode(), "one JSON object on each line"),
        (lambda text: text.replace("\n", "\r").encode(), "one JSON object on each line"),
    ],
)
def test_a_file_saved_in_another_form_names_the_cause(path, save, cause):
    path.write_bytes(save(bytes(Transcript().turn("A", "a")).decode()))
    with pytest.raises(UnreadableError, match=cause):
        read_session(path)


@posix_only(reason="Windows has no pipes or devices among its files")
def test_a_pipe_or_a_device_hangs_nothing(machine):
    real = machine.session()
    os.mkfifo(pipe := real.path.with_name("pipe.jsonl"))
    real.path.with_name("zero.jsonl").symlink_to("/dev/zero")
    assert machine.ids() == [real.id]
    for path in (pipe, "/dev/zero"):
        with pytest.raises(UnreadableError, match="not a regular file"):
            read_session(path)
