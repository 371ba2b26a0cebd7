"""A damaged line costs only the record that was damaged, and is reported."""

import pytest

from outlines import pairs, reader_of, steps, turns, work_at
from session_outline.model.jobs import finish
from session_outline.model.session import UNREADABLE_PROMPT
from session_outline.sources.claude.entry import ClaudeEntry
from session_outline.system.files import stamp_at
from transcript import START, Transcript, encode, image, path_to, text

LONG = "def f(): return {'a': [1]}\n" * 400


def lines_of(transcript):
    return [encode([record]) for record in transcript.records]


def cut(transcript, index, size, junk=b""):
    """With one line cut after `size` bytes, and the next line appended to it."""
    lines = lines_of(transcript)
    lines[index] = lines[index][:size] + junk
    return b"".join(lines)


def result_as_in(version, transcript, output):
    call = transcript.last
    record = transcript.result(output, {"stdout": output, "isImage": False}).records[-1]
    if version == "2.1":
        record["sourceToolAssistantUUID"] = call
    elif version == "details first":
        for key in ("uuid", "timestamp"):
            record[key] = record.pop(key)
    return transcript


@pytest.mark.parametrize("version", ["2.0", "2.1", "details first"])
@pytest.mark.parametrize("output", ["ok", LONG], ids=["short", "long"])
@pytest.mark.parametrize("content", ["B", LONG, [text(LONG)], [text("B"), image("A" * 50_000)]], ids=range(4))
def test_a_prompt_appended_to_a_cut_result_keeps_its_own_answer(version, output, content):
    transcript = result_as_in(version, Transcript().user("A").say("a").call("Bash", {}), output)
    transcript.user(content).say("b")
    whole = lines_of(transcript)[3]
    for size in [*range(1, 400, 7), len(whole) // 2, len(whole) - 2, len(whole) - 1]:
        outline = reader_of(cut(transcript, 3, min(size, len(whole) - 1))).outline
        assert pairs(outline) == turns(transcript)
        assert outline.problems == {"damaged line": 1}


def test_the_result_that_a_resume_makes_up_is_noticed_after_a_long_cut_one():
    transcript = Transcript().user("A").call("Bash", {})
    call = transcript.last
    transcript.result(LONG).result("[Tool call interrupted]", parent=call, sourceToolAssistantUUID=call)
    assert reader_of(cut(transcript, 2, 9000)).outline.problems == {"damaged line": 1}


@pytest.mark.parametrize("junk", [b"\0" * 512, b"\xff junk"], ids=["zeros", "junk"])
@pytest.mark.parametrize("index", range(7))
def test_junk_before_any_record_loses_nothing(index, junk):
    transcript = Transcript().turn("A", "a").user("B").say("First").edit("a.py", "x", "x", "y").say("b")
    lines = lines_of(transcript)
    lines[index] = junk + lines[index]
    reader = reader_of(b"".join(lines))
    assert pairs(reader.outline) == [("A", "a"), ("B", "b")]
    assert steps(work_at(reader, 1)) == [("Edit", path_to("a.py"), "ok")]
    assert reader.outline.problems == {"damaged line": 1}


def test_work_appended_to_a_cut_attachment_is_found():
    transcript = Transcript().user("A").attach("file", content=LONG).bash("ls").say("a")
    assert steps(work_at(reader_of(cut(transcript, 1, 900)), 0)) == [("Bash", "ls", "ok")]


@pytest.mark.parametrize("size", [0, 20, 120, 150, -3])
@pytest.mark.parametrize("junk", [b"\0\0\0", b"\0\n"])
def test_the_work_of_a_damaged_prompt_is_a_turn_of_its_own(size, junk):
    transcript = Transcript().turn("A", "a").user("B" * 99).edit("b.py", "x", "x", "y").say("b").turn("C", "c")
    reader = reader_of(cut(transcript, 2, size, junk))
    assert pairs(reader.outline) == [("A", "a"), ("", "b"), ("C", "c")]
    assert [turn.reason for turn in reader.outline.turns] == [None, UNREADABLE_PROMPT, None]
    assert [len(work_at(reader, index).calls) for index in range(3)] == [0, 1, 0]


def test_a_damaged_prompt_that_drew_no_work_makes_no_turn():
    assert turns(cut(Transcript().turn("A", "a").user("B").turn("C", "c"), 2, -9)) == [("A", "a"), ("C", "c")]


@pytest.mark.parametrize("size", [0, 20, 120, 200, -3])
@pytest.mark.parametrize("junk", [b"\0\0\0", b"\0\n"])
def test_a_damaged_result_leaves_its_turn_whole(size, junk):
    assert turns(cut(Transcript().user("A").say("First").bash("ls", LONG).say("a"), 3, size, junk)) == [("A", "a")]


def test_a_damaged_expansion_leaves_its_command_whole():
    transcript = Transcript().user("<command-message>audit</command-message>").user([text(LONG)], isMeta=True)
    assert turns(cut(transcript.say("a"), 1, 900)) == [("/audit", "a")]


def test_a_summary_sees_records_appended_to_cut_lines(tmp_path):
    transcript = Transcript().attach("file", content=LONG).user("A").bash("ls", LONG).user("B")
    lines = lines_of(transcript.say(LONG).title("Named"))
    for index in (0, 3, 5):
        lines[index] = lines[index][:900]
    path = tmp_path / "s.jsonl"
    path.write_bytes(b"".join(lines))
    entry = ClaudeEntry(str(path), stamp_at(str(path)))
    assert entry.summary().title == "Named"
    assert entry.summary().last_active == START + 5
    assert finish(entry.prompted()) == START + 5


def test_a_title_appended_to_a_cut_line_outlasts_reading_the_whole_file(tmp_path):
    path = tmp_path / "s.jsonl"
    path.write_bytes(cut(Transcript().user("A").title("Old").bash("ls", LONG * 9).say(LONG).title("New"), 4, 900))
    entry = ClaudeEntry(str(path), stamp_at(str(path)))
    finish(entry.resolve_title())
    assert entry.summary().title == "New"


@pytest.mark.parametrize("version", ["2.0", "2.1", "details first"])
@pytest.mark.parametrize("appended", ["result", "bookkeeping"])
def test_a_long_record_appended_to_a_long_cut_result_is_noticed(version, appended):
    transcript = result_as_in(version, Transcript().user("A").call("Bash", {}), LONG)
    if appended == "result":
        result_as_in(version, transcript, LONG)
    else:
        transcript.raw(type="file-history-snapshot", snapshot={"files": LONG})
    assert reader_of(cut(transcript, 2, 9000)).outline.problems == {"damaged line": 1}


def test_a_title_appended_to_a_cut_line_far_from_the_end_is_found(tmp_path):
    transcript = Transcript().user("A").say(LONG).title("New").bash("ls", LONG * 9).say("a")
    path = tmp_path / "s.jsonl"
    path.write_bytes(cut(transcript, 1, 900))
    entry = ClaudeEntry(str(path), stamp_at(str(path)))
    finish(entry.resolve_title())
    assert entry.summary().title == "New"
