"""Everything typed is listed once, in order, and nothing else is."""

import json

import pytest

from outlines import prompts, reader_of, rewound, turns, work_at
from transcript import Transcript, image, text

NOTICE = "<task-notification>\n<summary>Agent finished</summary>\n</task-notification>"


@pytest.mark.parametrize(
    "typed",
    [
        "<div>why is this not centred?</div>",
        "/home/dev/shop/cart.py is the file",
        "What does <command-name>/clear</command-name> mean?",
        json.dumps(Transcript().bash("ls").records[-1], separators=(",", ":")),
        "one\u2028two\x85three\x0cfour",
        "[Request interrupted by user] is what it printed. Why?",
        "<system-reminder> is never closed here",
    ],
)
def test_is_listed_as_typed(typed):
    assert turns(Transcript().turn(typed, "Yes.")) == [(typed, "Yes.")]


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        ("Base directory for this skill", {"isMeta": True}),
        ("A subagent's task", {"isSidechain": True}),
        ("From a peer", {"origin": {"kind": "peer"}}),
        ("From the program", {"promptSource": "system"}),
        ("A summary", {"isCompactSummary": True}),
        ("This session is being continued from a previous conversation that ran out", {}),
        (NOTICE, {}),
        ("Another agent says:\n<teammate-message id='a'>Hi</teammate-message>", {}),
        ("<local-command-stdout>ok</local-command-stdout>", {}),
        ("<bash-stdout>ok</bash-stdout>", {}),
        ("Unknown skill: foo", {}),
        ("<system-reminder>Be careful</system-reminder>\n", {}),
        ([text("[Request interrupted by user for tool use]")], {}),
        ([text("<ide_opened_file>a.py</ide_opened_file>")], {}),
    ],
)
def test_was_never_typed(content, flags):
    assert prompts(Transcript().turn("Real", "Yes.").user(content, **flags)) == ["Real"]


def test_typed_words_beside_injected_context_are_kept():
    blocks = [text("<ide_selection>x = 1</ide_selection>"), text("<system-reminder>Hm</system-reminder>\nExplain")]
    assert prompts(Transcript().user(blocks)) == ["Explain"]


def test_provenance_confirms_what_looks_injected():
    assert prompts(Transcript().user(NOTICE, promptSource="typed")) == [NOTICE]


def test_an_image_alone_is_an_empty_prompt():
    [turn] = reader_of(Transcript().user([image("A" * 200_000)])).outline.turns
    assert (turn.prompt, turn.images) == ("", 1)


def test_a_paste_loses_only_its_wrapper():
    wrapped = 'See \n\n<pasted_content id="a1">\none\ntwo\n</pasted_content id="a1">\n\n please'
    [turn] = reader_of(Transcript().user(wrapped)).outline.turns
    assert (turn.prompt, turn.pastes) == ("See one\ntwo please", ((4, 11),))


def test_commands_and_shell_lines_are_turns_of_their_own_kind():
    transcript = Transcript().command("audit", "a <b> </command-args> c").user("<bash-input>ls</bash-input>")
    transcript.system("local_command", content="<command-name>/rename</command-name><command-args>X</command-args>")
    found = [(turn.prompt, turn.kind) for turn in reader_of(transcript).outline.turns]
    assert found == [("/audit a <b> </command-args> c", "command"), ("!ls", "shell"), ("/rename X", "command")]


@pytest.mark.parametrize("stored", ["queue", "attachment", "queue attachment", "attachment queue", "unnamed"])
def test_a_prompt_typed_mid_turn_is_one_turn(stored):
    transcript = Transcript().user("Run it").say("Starting.").call("Bash", {"command": "sleep 9"})
    if stored != "attachment":
        transcript.queue("enqueue", "Also this").queue("enqueue", '{"task_id":"b1"}')
    for form in stored.split():
        if form == "attachment":
            transcript.attach("queued_command", prompt=[text("Also this")], commandMode="prompt")
        else:
            transcript.queue("remove", None if form == "unnamed" else "Also this").queue("remove")
    reader = reader_of(transcript.result("ok").say("Both done."))
    assert turns(transcript) == [("Run it", "Starting."), ("Also this", "Both done.")]
    assert work_at(reader, 0).calls[0].outcome == "ok"


def test_the_same_words_typed_twice_mid_turn_are_two_turns():
    transcript = Transcript().user("Go")
    for _ in range(2):
        transcript.queue("enqueue", "faster").queue("remove", "faster").attach("queued_command", prompt="faster")
    assert prompts(transcript) == ["Go", "faster", "faster"]


def test_queue_entries_that_were_withdrawn_sent_later_or_no_persons_make_no_turn():
    transcript = Transcript().user("Go").queue("enqueue", "Withdrawn").queue("popAll", "Withdrawn").queue("remove")
    transcript.queue("enqueue", "Later").queue("dequeue").user("Later").queue("enqueue", NOTICE).queue("remove")
    transcript.queue("enqueue", "Hi from a peer").queue("remove", "Hi from a peer")
    transcript.attach("queued_command", prompt="Hi from a peer", origin={"kind": "peer"}).say("Done.")
    assert turns(transcript) == [("Go", None), ("Later", "Done.")]


def test_a_transcript_inside_tool_output_or_progress_makes_no_turn():
    inner = Transcript().turn("Inner", "Inner answer")
    transcript = Transcript().turn("Outer", "Outer answer").bash("cat", bytes(inner).decode())
    transcript.node({"type": "progress", "data": {"type": "agent_progress", "message": inner.records[0]}})
    transcript.raw(type="api-request-blob", message=inner.records[0]["message"])
    assert turns(transcript) == [("Outer", "Outer answer")]


def test_a_second_prompt_under_one_parent_rewinds_the_first_and_those_between():
    transcript = Transcript().turn("A", "a")
    fork = transcript.last
    transcript.turn("B", "b").turn("C", "c").user("D", parent=fork)
    assert rewound(reader_of(transcript).outline) == ["B", "C"]
    assert rewound(reader_of(transcript.user("E", parent=None)).outline) == ["A", "B", "C", "D"]


def test_compaction_parallel_calls_progress_caveats_and_joined_files_rewind_nothing():
    transcript = Transcript().user("A").call("Read", {})
    first, call = transcript.last, transcript.call_id
    transcript.node({"type": "progress", "data": {}}).call("Read", {}, parent=first).result("2")
    transcript.result("1", call=call, parent=first).say("a").compact("So far").user("Caveat", isMeta=True)
    caveat = transcript.last
    transcript.command("/one").command("/two", parent=caveat).inline(Transcript().turn("B", "b"))
    outline = reader_of(transcript).outline
    assert (prompts(transcript), rewound(outline)) == (["A", "/one", "/two", "B"], [])
    assert [(item.before, item.summary) for item in outline.compactions] == [(1, "So far")]


def test_history_written_again_is_there_once():
    transcript = Transcript().user("A").edit("a.py", "x", "x", "y").say("a").user("B").bash("ls").say("b")
    transcript.records *= 2
    reader = reader_of(transcript.turn("C", "c"))
    assert turns(transcript) == [("A", "a"), ("B", "b"), ("C", "c")]
    assert (rewound(reader.outline), reader.outline.turns[1].touched) == ([], set())
    assert [call.name for call in work_at(reader, 1).calls] == ["Bash"]


def test_unknown_and_malformed_records_are_counted_and_cost_nothing_else():
    transcript = Transcript().user("A").raw(type="hologram").raw(type="free text, perhaps secret").raw(type=None)
    transcript.user(None).blocks({"type": "smell"}).blocks({"type": "text", "text": 5}).attach("novel")
    transcript.node({"type": "assistant", "message": "text"}).say("a", timestamp=[], uuid={}, cwd=1)
    outline = reader_of(b"[1]\n" + bytes(transcript) + b'{"cut":\n\n').outline
    assert [(turn.prompt, turn.answer) for turn in outline.turns] == [("A", "a")]
    assert outline.problems == {
        "not a JSON object": 2,
        "unknown record type hologram": 1,
        "unknown record type (unnamed)": 1,
        "record without a type": 1,
        "malformed user record": 1,
        "unknown block type smell": 1,
        "malformed text block": 1,
        "malformed assistant record": 1,
    }


@pytest.mark.parametrize("bad", [b"\\ud83d", b"\xff"])
def test_bad_text_gets_a_replacement_character(bad):
    assert turns(bytes(Transcript().turn("a@b", "c@d")).replace(b"@", bad)) == [("a\ufffdb", "c\ufffdd")]


def test_a_raw_form_feed_stays_in_its_record():
    assert prompts(bytes(Transcript().user("a@b")).replace(b"@", b"\x0c")) == ["a\x0cb"]


def test_a_known_head_on_a_record_of_another_type_is_counted_as_that_type():
    transcript = Transcript().user("A").call("Bash", {}, type="novel").say("No", type="novel")
    transcript.call("Write", {"file_path": "a"}, type="novel").node({"attachment": {"type": "file"}, "type": "novel"})
    assert reader_of(transcript).outline.problems == {"unknown record type novel": 4}
