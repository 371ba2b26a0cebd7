"""The older plain-text transcripts."""

import pytest

from composer import write_transcript
from outlines import pairs, work_at
from session_outline.model.changes import changes
from transcript import CWD

GO = "user:\n<user_query>\nGo\n</user_query>\n\nassistant:\n"


@pytest.fixture
def read(machine):
    def read(text):
        write_transcript(machine, "c1", [], "c1.txt").write_bytes(text.encode())
        return machine.reader()

    return read


def test_an_edit_of_several_lines(read):
    call = "[Tool call] StrReplace\n  path: a.py\n  old_string: a\nb\n  new_string: a\n  c: 1\nd"
    reader = read(f"{GO}{call}\n\n[Tool result] StrReplace\n\nassistant:\nDone.\n")
    assert [(change.added, change.removed) for change in changes(work_at(reader, 0), CWD)] == [(2, 1)]
    assert [segment.text for segment in reader.outline.turns[0].segments] == ["Done."]


@pytest.mark.parametrize("after", ["\n[Tool result] Write\n", "[Tool call] Read\n  path: b\n"])
@pytest.mark.parametrize(
    "contents", ["a\n\nb\n", "job:\n  path: x\n  name: y", "a: 1\n\nuser:\n  name: Ada\nassistant:\n  name: Bo\n"]
)
def test_a_written_files_text(read, contents, after):
    reader = read(f"{GO}[Tool call] Write\n  path: a.yml\n  contents: {contents}\n{after}")
    assert work_at(reader, 0).calls[0].input == {"path": "a.yml", "contents": contents}
    assert pairs(reader.outline) == [("Go", None)]


@pytest.mark.parametrize(
    ("thinking", "answer"),
    [
        ("One.\n\nTwo.", "No.\nNot at all.\n\nReally."),
        ("Options:\n1. a\n2. b\n   more\n\n\nSo b.", "**Take b.**"),
        ("Look:\n```\na\nb\n```\n\nFine.", "# Result\n\nFine."),
        ("One.\n\nTwo.", "- a\n- b"),
    ],
)
def test_thinking_ends_at_a_single_line_break(read, thinking, answer):
    segments = read(f"{GO}[Thinking] {thinking}\n{answer}\n").outline.turns[0].segments
    assert [(segment.kind, segment.text) for segment in segments] == [("thinking", thinking), ("text", answer)]


def test_a_pasted_conversation_stays_in_its_prompt_and_later_keys_stay(read):
    typed = "Why this?\nassistant:\nHi\nuser:\nHello\n[Tool call] Read"
    outline = read(f"user:\n<user_query>\n{typed}\n</user_query>\n\nassistant:\nBecause.\n\n{GO}Done.").outline
    assert pairs(outline) == [(typed, "Because."), ("Go", "Done.")]
    assert [turn.key for turn in outline.turns] == ["c1 0", "c1 2"]


def test_an_injected_block_is_no_turn(read):
    outline = read(f"user:\n<agent_skills>\nMany.\n</agent_skills>\n\n{GO}Done.").outline
    assert [(turn.prompt, turn.key) for turn in outline.turns] == [("Go", "c1 1")]
