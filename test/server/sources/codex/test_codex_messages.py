"""What counts as a prompt, and as its answer."""

import json
from zlib import crc32

import pytest

from outlines import reader_of, rewound, steps, turns, work_at
from rollout import Rollout

HEARTBEAT = "<heartbeat>\n<automation_id>ci</automation_id>\n<instructions>Check the build</instructions>\n</heartbeat>"
PLAN = "# Steps\n\n1. Add a coupon."


@pytest.fixture(params=[True, False], ids=["paginated", "legacy"])
def rollout(request, machine):
    return Rollout(machine.codex, paginated=request.param)


def said(rollout, index=0):
    return [(segment.kind, segment.text) for segment in reader_of(rollout).outline.turns[index].segments]


def answers(rollout):
    return [answer.text for answer in reader_of(rollout).outline.turns[0].answers]


def reply(value):
    return f"<send_user_message_question_reply>\n{json.dumps(value)}\n</send_user_message_question_reply>"


def test_a_plan_is_the_answer_and_is_found(machine, rollout):
    rollout.user("Plan").item("Plan", text=PLAN).done().save()
    assert turns(rollout) == [("Plan", PLAN)]
    assert len(machine.json("search", "coupon")) == 1


def test_a_plan_is_the_answer_whichever_side_its_remark_is_stored_on(rollout):
    rollout.user("One").say("Here it is.").item("Plan", text=PLAN).done()
    rollout.user("Two").item("Plan", text=PLAN).say("Here it is.").done()
    assert said(rollout, 0) == said(rollout, 1) == [("text", "Here it is."), ("text", PLAN)]


def test_text_after_further_work_is_the_answer_in_place_of_a_plan(rollout):
    rollout.user("Go").item("Plan", text=PLAN).tool("exec_command", "", cmd="ls").say("Done.")
    assert turns(rollout) == [("Go", "Done.")]


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        (
            'A.\n\n::code-comment{title="Off by one" body="Use \\"<\\" {here}." file="C:\\new\\a.py" start=2 end=5}',
            'A.\n\n**Off by one** `C:\\new\\a.py:2-5`\n\nUse "<" {here}.',
        ),
        ('Pushed.\n\n::git-stage{cwd="/a"} ::git-push{cwd="/a" branch="main"}\n::archive-thread{}', "Pushed."),
        ('::git-create-pr{url="https://example.com/1" isDraft=true}', "https://example.com/1"),
        ('::inbox-item{title="Green" summary="All passed"}', "**Green**\n\nAll passed"),
        ("<heartbeat><decision>NOTIFY</decision><message>a &lt; b</message></heartbeat>", "a < b"),
        ("Yes.\n<oai-mem-citation>\n<rollout_ids>\n1\n</rollout_ids>\n</oai-mem-citation>", "Yes."),
        (f"<proposed_plan>\n{PLAN}\n</proposed_plan>", PLAN),
        (':::writing{variant="email"}\nDear Ada\n:::', "Dear Ada"),
        ('See :codex-file-citation{path="a.pdf"}.', "See `a.pdf`."),
    ],
)
def test_the_apps_markup_reads_as_text(rollout, stored, shown):
    assert turns(rollout.turn("Go", stored)) == [("Go", shown)]


@pytest.mark.parametrize(
    "answer",
    [
        '```\n::git-stage{cwd="/a"}\n```',
        'Write `::git-stage{cwd="/a"}`.',
        "std::vector{} and a ::before{}",
        "<heartbeat>5",
    ],
)
def test_what_only_looks_like_markup_stays(rollout, answer):
    assert turns(rollout.turn("Go", answer)) == [("Go", answer)]


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        (reply([{"question": "Size?", "answer": "Large"}, {"answer": "Blue"}]), "Large\n\nBlue"),
        (reply({"question": "Size?", "answer": "Large"}), "Large"),
        (
            "<realtime_delegation><input>a &amp; b</input><transcript_delta>x</transcript_delta></realtime_delegation>",
            "a & b",
        ),
        (f"{HEARTBEAT} What is this?", f"{HEARTBEAT} What is this?"),
        ("<div>Hi</div>", "<div>Hi</div>"),
    ],
)
def test_an_envelope_gives_its_typed_words_and_keeps_its_key(rollout, stored, typed):
    (turn,) = reader_of(rollout.user(stored)).outline.turns
    assert turn.prompt == typed
    assert turn.key == f"{rollout.task}-{crc32((rollout.task + stored).encode()):x}"


def test_each_scheduled_run_stays_with_what_drew_it_and_with_its_steps(rollout):
    rollout.turn("Watch", "Will do.").user(HEARTBEAT).ran("make").say("Red.").done().turn(HEARTBEAT, "Green.")
    nudge = ("nudge", "Check the build")
    assert said(rollout) == [("text", "Will do."), nudge, ("text", "Red."), nudge, ("text", "Green.")]
    assert answers(rollout) == ["Will do.", "Red.", "Green."]
    assert steps(work_at(reader_of(rollout), 0)) == [("shell", "make", "ok")]


def test_a_scheduled_run_is_no_title(machine, rollout):
    rollout.turn(HEARTBEAT, "Green.").turn("Thanks", "Welcome.").save()
    assert turns(rollout) == [("", "Green."), ("Thanks", "Welcome.")]
    assert machine.listings()[0].summary.title == "Thanks"


def test_a_backtrack_counts_scheduled_runs(rollout):
    rollout.turn("A", "a").turn("B", "b").turn(HEARTBEAT, "Green.").event("thread_rolled_back", num_turns=2)
    assert rewound(reader_of(rollout).outline) == ["B"]


def test_a_heartbeat_that_comes_as_a_tools_output(rollout):
    rollout.turn("Watch", "Will do.").begin().model("function_call_output", name="automation_update", output=HEARTBEAT)
    if rollout.paginated:
        rollout.item("FunctionCallOutput", id="f", name="automation_update", output=HEARTBEAT)
    assert said(rollout.say("Green.")) == [("text", "Will do."), ("nudge", "Check the build"), ("text", "Green.")]
    assert steps(work_at(reader_of(rollout), 0)) == []


def test_a_hook_draws_a_second_answer(rollout):
    rollout.user("Go").say("Done.").message("user", '<hook_prompt hook_run_id="1">Run the tests</hook_prompt>')
    if rollout.paginated:
        rollout.item("HookPrompt", fragments=[{"text": "Run the tests", "hookRunId": "1"}])
    assert said(rollout.say("Passed.")) == [("text", "Done."), ("nudge", "Run the tests"), ("text", "Passed.")]
    assert answers(rollout) == ["Done.", "Passed."]


def test_another_agents_message_is_shown_only_if_it_draws_work(rollout):
    rollout.turn("One", "1").begin().line("inter_agent_communication", {"content": "Ready"}).say("Noted.").done()
    rollout.line("inter_agent_communication", {"content": "Idle"}).turn("Two", "2")
    assert said(rollout, 0) == [("text", "1"), ("nudge", "Ready"), ("text", "Noted.")]
    assert said(rollout, 1) == [("text", "2")]


def test_answers_to_questions_are_shown_and_found(machine, rollout):
    asked = [{"id": "a", "question": "Which unit?"}, {"id": "b", "question": "Rounded?"}]
    output = json.dumps({"answers": {"a": {"answers": ["Other", "user_note: furlongs"]}}})
    rollout.user("Go").tool("request_user_input", output, questions=asked).save()
    questions = work_at(reader_of(rollout), 0).calls[0].questions
    assert questions == [("Which unit?", "Other\nfurlongs"), ("Rounded?", None)]
    assert len(machine.json("search", "furlongs")) == 1


def test_a_reason_for_refusing_is_kept(rollout):
    reader = reader_of(rollout.user("Go").tool("exec_command", "exec command rejected by user: not on main", cmd="rm"))
    assert work_at(reader, 0).calls[0].feedback == "not on main"
    assert reader.outline.turns[0].asides == ("not on main",)


@pytest.mark.parametrize(("source", "listed"), [({"custom": "ide"}, 1), ({"internal": "memory"}, 0)])
def test_a_custom_source_is_a_session(machine, source, listed):
    Rollout(machine.codex, source=source).turn("Go", "Done.").save()
    assert len(machine.ids()) == listed


def test_bookkeeping_is_no_problem(rollout):
    rollout.turn("Go", "Done.").model("context_compaction")
    for kind in ("dynamic_tools_updated", "security_risk_score", "realtime_item", "id_allocation", "retained_context"):
        rollout.line(kind, {}).event(kind)
    assert reader_of(rollout).outline.problems == {}
