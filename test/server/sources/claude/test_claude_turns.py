"""Which turn work belongs to, what drew each answer, and how a turn ended."""

import json

import pytest

from outlines import prompts, reader_of, rewound, turns
from session_outline.model.jobs import finish
from session_outline.model.session import BEFORE_FIRST_PROMPT
from session_outline.render.facts import shown_segments
from session_outline.sources.claude.entry import ClaudeEntry
from session_outline.system.files import stamp_at
from transcript import START, Transcript, path_to

NOTICE = "<task-notification>\n<summary>Agent finished</summary>\n</task-notification>"
REFUSED = "The user doesn't want to proceed with this tool use. The tool use was rejected. "
MARK = {"type": "last-prompt", "leafUuid": "00000000-0000-0000-0000-000000000000", "explicit": True}


def first_turn(transcript):
    return reader_of(transcript).outline.turns[0]


def shown(transcript):
    return [(segment.kind, segment.text) for segment in shown_segments(first_turn(transcript))]


def interrupted(transcript):
    found = reader_of(transcript).outline.turns
    return [turn.prompt for turn in found if any(segment.kind == "interrupted" for segment in turn.segments)]


def resumed(transcript):
    return transcript.say("No response requested.", model="<synthetic>")


@pytest.mark.parametrize("ahead", [NOTICE, '{"task_id":"b1"}', "/compact"])
@pytest.mark.parametrize("left_over", [False, True])
def test_a_running_turn_takes_typed_words_past_other_entries(ahead, left_over):
    transcript = Transcript().user("A").queue("enqueue", ahead)
    if left_over:
        transcript.say("a").user("B")
    transcript.bash("make").queue("enqueue", "Also this").queue("remove").say("Both done.")
    assert turns(transcript)[-1] == ("Also this", "Both done.")


def test_a_retracted_prompt_leaves_compactions_and_work_in_place():
    transcript = Transcript().user("A").queue("enqueue", "Hi").queue("remove", "Hi").compact("So far")
    transcript.write("a.py", "x").attach("queued_command", prompt="Hi", origin={"kind": "peer"}).turn("B", "b")
    outline = reader_of(transcript).outline
    assert [turn.prompt for turn in outline.turns] == ["A", "B"]
    assert [compaction.before for compaction in outline.compactions] == [1]
    assert outline.turns[0].touched == {path_to("a.py")}


def test_work_before_the_first_prompt_is_a_turn():
    transcript = Transcript().edit("a.py", "x", "x", "y").say("Early").turn("A", "a")
    assert turns(transcript) == [("", "Early"), ("A", "a")]
    assert first_turn(transcript).kind == "unprompted"
    assert first_turn(transcript).reason == BEFORE_FIRST_PROMPT
    assert first_turn(transcript).touched == {path_to("a.py")}


def test_what_is_no_work_makes_no_turn():
    assert prompts(resumed(Transcript().compact("So far").result("ok").user(NOTICE)).turn("A", "a")) == ["A"]


def test_a_file_without_a_prompt_is_a_session(machine):
    machine.put(Transcript().compact("So far").bash("ls").say("Carried on."))
    assert [row["title"] for row in json.loads(machine.run("list", "--json").stdout)] == [BEFORE_FIRST_PROMPT]
    assert "Carried on." in machine.run("show").stdout


@pytest.mark.parametrize(
    "wording",
    ["To tell you how to proceed, the user said:\n", "The user provided the following reason for the rejection: "],
)
def test_words_typed_on_refusing_are_asides(wording):
    transcript = Transcript().user("A").bash("rm -r build", f"{REFUSED}{wording}Keep it", error=True)
    transcript.call("ExitPlanMode", {"plan": "# Plan"}).result(f"{REFUSED}{wording}Smaller", error=True)
    transcript.bash("cat log", f"{REFUSED}{wording}Only quoted")
    assert first_turn(transcript).asides == ("Keep it", "# Plan", "Smaller")


def test_questions_and_answers_are_asides_of_the_turn_that_asked():
    questions = [{"question": "Which?"}, {"question": "When?"}]
    details = {"answers": {"Which?": "Euro"}, "annotations": {"Which?": {"notes": "and yen"}}}
    transcript = Transcript().user("A").call("AskUserQuestion", {"questions": questions})
    transcript.attach("queued_command", prompt="B").result("Answered.", details)
    assert first_turn(transcript).asides == ("Which?", "When?", "Euro — and yen")


@pytest.mark.parametrize("flags", [{}, {"isMeta": True}, {"origin": {"kind": "peer"}}])
@pytest.mark.parametrize(
    ("message", "readable"),
    [
        (
            'Another session sent a message:\n<teammate-message teammate_id="ann" summary="a > b">\nUse <b>\n'
            '</teammate-message>\n\n<teammate-message teammate_id="ann">\n'
            '{"type":"idle_notification","result":"Sent."}\n</teammate-message>\n\nAdvice to the model.',
            "ann: Use <b>\n\nann: (idle) Sent.",
        ),
        ('<agent-message from="bob">Ready</agent-message>', "bob: Ready"),
        ("<cross-session-message>Ready</cross-session-message>", "Ready"),
        ('<channel source="chat">Deploy?</channel>', "chat: Deploy?"),
        ("<agent-notification>\n<agent-id>a</agent-id><summary>Done</summary></agent-notification>", "Done"),
        ("<monitor-notification>\n<status>failed</status>\n</monitor-notification>", "failed"),
    ],
)
def test_a_message_from_elsewhere_reads_as_text_between_the_answers(message, readable, flags):
    transcript = Transcript().turn("A", "One").user(message, **flags).say("Two")
    assert shown(transcript) == [("text", "One"), ("nudge", readable), ("text", "Two")]


def test_a_typed_element_that_is_named_like_a_notification_is_a_prompt():
    typed = "<toast-notification>Saved</toast-notification> never shows"
    assert prompts(Transcript().user(typed)) == [typed]


@pytest.mark.parametrize("flags", [{"turnOrigin": "scheduled"}, {"isMeta": True}])
def test_each_scheduled_run_keeps_its_answer(flags):
    transcript = Transcript().command("loop", "1m check").say("Scheduled.")
    for answer in ("Green.", "Red."):
        transcript.queue("enqueue", "check").queue("dequeue").system("scheduled_task_fire")
        transcript.user("check", **flags).say(answer)
    assert [words for _, words in shown(transcript)] == ["Scheduled.", "check", "Green.", "check", "Red."]


def test_a_hidden_message_that_draws_nothing_is_not_shown():
    assert shown(Transcript().turn("A", "a").user("Context", isMeta=True).turn("B", "b")) == [("text", "a")]


def test_a_scheduled_run_does_not_count_as_the_user_prompting(machine):
    transcript = Transcript().turn("A", "a").queue("enqueue", "check").queue("dequeue")
    path = str(machine.put(transcript.user("check", isMeta=True, turnOrigin="scheduled").say("Green.")).path)
    assert finish(ClaudeEntry(path, stamp_at(path)).prompted()) == START + 1


def test_turns_that_a_crash_cut_off_are_interrupted():
    transcript = resumed(Transcript().user("Streaming"))
    resumed(transcript.user("Running").bash("sleep 9", "[Tool call interrupted]", error=True))
    resumed(transcript.user("<command-message>audit</command-message>"))
    transcript.user("No result").call("Bash", {}).turn("Last", "Done.")
    assert interrupted(transcript) == ["Streaming", "Running", "/audit", "No result"]


def test_resuming_after_a_finished_turn_interrupts_nothing():
    transcript = resumed(Transcript().turn("A", "a").user(NOTICE))
    resumed(transcript.command("/clear"))
    resumed(transcript.user("<bash-input>ls</bash-input>").user("<bash-stdout></bash-stdout>"))
    resumed(transcript.user("Silent").bash("ls").system("turn_duration"))
    assert interrupted(transcript) == []


@pytest.mark.parametrize("tool", ["Agent", "Task", "Workflow", "SendMessage"])
def test_a_turn_that_sets_other_agents_to_work_delegates(tool):
    assert first_turn(Transcript().user("A").call(tool, {})).delegates


def siblings(version):
    transcript = Transcript(version=version).turn("A", "a")
    fork = transcript.last
    return transcript.turn("B", "b").user("C", parent=fork)


@pytest.mark.parametrize(("version", "folded"), [("2.1.294", ["B"]), ("2.1.295", []), ("2.2.0", []), ("odd", ["B"])])
def test_an_unmarked_pair_is_two_writers_in_versions_that_mark_rewinds(version, folded):
    assert rewound(reader_of(siblings(version).say("c")).outline) == folded


def test_a_mark_makes_a_pair_a_rewind_also_when_it_comes_late():
    assert rewound(reader_of(siblings("2.1.358").raw(**MARK)).outline) == ["B"]
    assert rewound(reader_of(siblings("2.1.295").say("c").turn("D", "d").raw(**MARK)).outline) == ["B"]


def test_the_mark_of_a_fork_is_no_rewind():
    transcript = siblings("2.1.358").say("c")
    assert rewound(reader_of(transcript.raw(**MARK | {"leafUuid": transcript.last})).outline) == []


def test_a_prompt_taken_back_before_any_output_needs_no_mark():
    transcript = Transcript(version="2.1.358").turn("A", "a")
    fork = transcript.last
    assert rewound(reader_of(transcript.user("Oops").user("B", parent=fork)).outline) == ["Oops"]
