"""The brief of one session."""

import pytest

from hostile import HOSTILE
from session_outline.export.brief import BUDGET, BriefWriter
from session_outline.sessions.open_session import OpenSession
from transcript import CWD, Transcript
from viewing import active_parts

KEY = "ghp_" + "a1B2" * 9
PASSWORD = "Zk8!qPw2xLm4"


def brief_of(machine, transcript, **more):
    machine.put(transcript)
    return BriefWriter().of_session(machine.listings()[0], **more)


def todos(transcript, **states):
    items = [{"content": text, "status": state} for text, state in states.items()]
    return transcript.call("TodoWrite", {"todos": items}).result("Noted.")


def ask(transcript, question, answer):
    questions = [{"question": question, "options": []}]
    transcript.call("AskUserQuestion", {"questions": questions})
    return transcript.result("User has answered.", {"questions": questions, "answers": {question: answer}})


def refuse_plan(transcript, plan, words):
    transcript.call("ExitPlanMode", {"plan": plan})
    return transcript.result("The user doesn't want to proceed with this tool use.", error=True, userFeedback=words)


def chat(transcript, turns):
    for number in range(turns):
        transcript.turn(f"Question {number} " + "about the cart " * 9, f"Answer {number} " + "on its total " * 30)
    return transcript


def test_it_has_all_that_is_needed_to_carry_on(machine):
    transcript = ask(Transcript().user("Add gift cards"), "Which currency?", "Euro")
    refuse_plan(transcript, "Use a new table", "No new tables")
    transcript.call("ExitPlanMode", {"plan": "## Steps\n1. Add a **column**\n2. Test it"}).result("Approved.")
    todos(transcript, Model="completed", Tests="in_progress", Docs="pending").write("card.py", "a\nb\n").say("Added.")
    transcript.user("Commit it").bash("git commit -m Cards", "[main 3f2a1c9] Cards").say("Committed.")
    brief = brief_of(machine, transcript)
    assert brief.partition("\n\n## ")[2].split("\n") == [
        *("What was asked, and what came of it", ""),
        *("- **Turn 1.** Add gift cards", "  - Outcome: Added.", "  - Changed `card.py`."),
        *("- **Turn 2.** Commit it", "  - Outcome: Committed.", "  - Committed `3f2a1c9`.", ""),
        *("## Plan (turn 1, approved)", "", "> Steps:", ">", "> 1. Add a column", "> 2. Test it", ""),
        *("## The user's decisions", "", "- Turn 1: Which currency? **Answered:** Euro"),
        "- Turn 1: Refused the plan “Use a new table” and **said:** No new tables",
        *("- Turn 1: Approved the plan “Steps”", ""),
        *("## Files changed", "", "- `card.py` +2 −0 (new)", ""),
        *("## Commits", "", "- `3f2a1c9` Cards (turn 2)", ""),
        *("## Open to-dos (1 of 3 done, as of turn 1)", "", "- [ ] Tests (in progress)", "- [ ] Docs", ""),
        *("## To resume", "", f"Run `claude --resume {transcript.id}` in `{CWD}`.", ""),
        *("## Left out", "", "- As no longer needed: the text of 1 earlier plan.", ""),
        *(f"`session-outline show {transcript.id} --turn N` prints any turn.", ""),
    ]


def test_words_before_a_call_are_not_called_the_outcome(machine):
    brief = brief_of(machine, Transcript().user("Deploy").say("I will push.").call("Bash", {"command": "git push"}))
    assert "  - Last said: I will push.\n  - Unfinished: the transcript ends here.\n" in brief
    assert "  - Last call: `Bash git push` (no result)\n" in brief


@pytest.mark.parametrize(
    ("envelope", "stop_reason", "told"),
    [
        ({"entrypoint": "cli"}, None, "Last said: Found it.\n  - Unfinished"),
        ({"entrypoint": "cli"}, "end_turn", "Outcome: Found it.\n\n"),
        ({}, None, "Outcome: Found it.\n\n"),
    ],
)
def test_a_response_that_breaks_off_is_no_outcome_where_the_store_shows_it(machine, envelope, stop_reason, told):
    transcript = Transcript(**envelope).turn("Look", "Found it.")
    transcript.records[-1]["message"]["stop_reason"] = stop_reason
    assert told in brief_of(machine, transcript)


def test_a_bare_error_is_not_taken_for_typed_words(machine):
    words = "please add the licence first"
    transcript = Transcript(version="2.0.5").user("Commit").call("Bash", {"command": "git commit"})
    assert "decisions" not in brief_of(machine, transcript.result(words, f"Error: {words}", error=True).say("Done."))


def test_a_failed_last_call_has_the_start_of_its_error(machine):
    transcript = Transcript().user("Wait").bash("sleep 9", "<tool_use_error>Too long</tool_use_error>", error=True)
    assert "`Bash sleep 9` (failed: Too long)" in brief_of(machine, transcript)


def test_a_turn_without_words_is_told_by_its_calls(machine):
    transcript = Transcript().command("/build").bash("make").bash("make").bash("ls").turn("And then?", "Built.")
    expected = "/build\n  - Its calls: `Bash ls`, `Bash make` (2 times).\n  - Unfinished when turn 2 came.\n"
    assert expected in brief_of(machine, transcript)


def test_local_commands_are_only_counted(machine):
    transcript = Transcript().command("/clear").command("/model")
    transcript.user("<local-command-stdout>Set</local-command-stdout>").turn("Add tax", "Added.")
    brief = brief_of(machine, transcript)
    assert "/clear" not in brief
    assert "/model" not in brief
    assert "2 local commands" in brief


def test_a_shell_command_keeps_the_end_of_its_output(machine):
    output = "test passed\n" * 200 + "1 failed"
    transcript = Transcript().user("<bash-input>pytest</bash-input>")
    brief = brief_of(machine, transcript.user(f"<bash-stdout>{output}</bash-stdout><bash-stderr></bash-stderr>"))
    assert "test passed 1 failed" in brief
    assert brief.count("test passed") < 30


def test_pasted_data_goes_before_the_words_around_it(machine):
    data = "{\n" + '  "key": 1,\n' * 3000 + "}"
    brief = brief_of(machine, Transcript().turn(f"The log:\n{data}\nWhy?", "A typo."))
    assert "**Turn 1.** The log: […] Why?" in brief


def test_a_plan_refused_without_words_is_a_decision_and_not_the_plan(machine):
    transcript = Transcript().user("Speed it up").call("ExitPlanMode", {"plan": "# Workers\nUse a pool."})
    transcript.result("The user doesn't want to proceed with this tool use.", error=True)
    transcript.user("[Request interrupted by user for tool use]").turn("Never mind", "Fine.")
    brief = brief_of(machine, transcript)
    assert "  - It proposed a plan, which the user refused." in brief
    assert "- Turn 1: Refused the plan “Workers”" in brief
    assert "Use a pool" not in brief


@pytest.mark.parametrize(
    ("later", "state", "is_told"), [(2, "completed", True), (3, "completed", False), (3, "pending", True)]
)
def test_a_plan_that_later_work_left_behind_keeps_only_its_title(machine, later, state, is_told):
    transcript = Transcript().user("Plan").call("ExitPlanMode", {"plan": "# Cards\nAdd a column."}).result("Approved.")
    todos(transcript, Column=state).say("Done.")
    for number in range(later):
        transcript.user(f"More {number}").write(f"{number}.py", "a\n").say("Done.")
    assert ("Add a column." in brief_of(machine, transcript)) is is_told


def test_a_chosen_option_comes_with_its_description(machine):
    options = [{"label": "A", "description": "A new line"}, {"label": "C", "description": "An extra field"}]
    questions = [{"question": "How?", "options": options}]
    transcript = Transcript().user("Report errors").call("AskUserQuestion", {"questions": questions})
    transcript.result("User has answered.", {"questions": questions, "answers": {"How?": "C"}}).say("Done.")
    assert "How? **Answered:** C (An extra field)" in brief_of(machine, transcript)


@pytest.mark.parametrize(("arguments", "title"), [("a shop", "# /make a shop"), ("", "# Thanks")])
def test_a_command_that_states_the_task_is_the_title(machine, arguments, title):
    transcript = Transcript().command("/make", arguments).say("Made.").turn("Thanks", "Welcome.")
    assert brief_of(machine, transcript).splitlines()[0] == title


def test_head_is_no_branch(machine):
    assert "branch" not in brief_of(machine, Transcript(gitBranch="HEAD").turn("Hello", "Hi."))


@pytest.mark.parametrize(
    ("command", "warns"),
    [
        ("nohup ./serve > /tmp/serve.log 2>&1 &", False),
        ("rm -f /run/shop.sock; echo done", False),
        ("rm /tmp/a b", True),
        ("make > /tmp/log; cp a b", True),
        (f"echo a > {CWD}/a", True),
    ],
)
def test_only_writes_that_may_be_in_the_project_are_warned_of(machine, command, warns):
    assert ("Not recorded" in brief_of(machine, Transcript().user("Go").bash(command).say("Done."))) is warns


def test_a_rewound_turn_is_only_counted(machine):
    transcript = Transcript().turn("Pick a database", "SQLite.")
    parent = transcript.last
    transcript.turn("Use an ORM", "Added one.").user("Use raw SQL", parent=parent).say("Done.")
    brief = brief_of(machine, transcript)
    assert "ORM" not in brief
    assert "1 rewound turn" in brief


def test_older_detail_goes_first_and_is_accounted_for(machine):
    brief = brief_of(machine, chat(Transcript().turn("Add gift cards", "Yes."), 300))
    first_told = next(number for number in range(2, 302) if f"**Turn {number}.**" in brief)
    assert "**Turn 1.** Add gift cards" in brief
    assert ("Answer 299 " + "on its total " * 30).strip() in brief
    assert f"{first_told - 2} older turns (2 to {first_told - 1})" in brief
    assert BUDGET * 0.9 < len(brief) <= BUDGET


def test_old_decisions_and_to_dos_stay_though_few_turns_are_loaded(machine, monkeypatch):
    loaded, work = set(), OpenSession.work
    monkeypatch.setattr(OpenSession, "work", lambda session, key: loaded.add(key) or work(session, key))
    transcript = Transcript().turn("Start", "Yes.").user("Plan")
    todos(ask(transcript, "Which currency?", "Euro"), Docs="pending").say("Planned.")
    brief = brief_of(machine, chat(transcript, 1000))
    assert "**Answered:** Euro" in brief
    assert "- [ ] Docs" in brief
    assert "The files and commits of the turns before 903" in brief
    assert len(loaded) < 110


@pytest.mark.parametrize("unit", ["word ", "😀", "*_<", "`a` ", "line\n", "- a\n", "```\n"])
def test_the_budget_holds_whatever_is_long(machine, unit):
    long = unit * 4000
    transcript = Transcript(gitBranch=long).title(long).raw(type="pr-link", prUrl=long)
    for number in range(12):
        refuse_plan(ask(transcript.user(long), long, long), long, long)
        todos(transcript, **{f"{item} {long[:500]}": "pending" for item in range(40)})
        transcript.write(f"{number}{long}", "a\n").bash("git commit", f"[main 3f2a1c{number}] {long}").say(long)
    brief = brief_of(machine, transcript)
    assert len(brief.encode("utf-16-le")) <= 2 * BUDGET
    assert "**Turn 12.**" in brief


def test_an_enormous_prompt_keeps_both_ends(machine):
    brief = brief_of(machine, Transcript().turn("Here is the log. " + "noise " * 200_000 + "Why does it fail?", "OOM."))
    assert "**Turn 1.** Here is the log." in brief
    assert "Why does it fail?\n  - Outcome: OOM." in brief


def test_no_cut_shows_the_start_of_a_key(machine):
    transcript = Transcript()
    for number in range(60):
        transcript.turn(f"{'a' * (50 + number)},{KEY},{'b' * 900}", "Done.")
    assert "ghp_" not in brief_of(machine, transcript)


def test_a_turn_that_is_left_out_still_shows_what_is_a_secret(machine):
    transcript = Transcript().turn("Start", "Yes.").turn(f"DB_PASSWORD={PASSWORD}", "Noted.")
    brief = brief_of(machine, chat(transcript, 300).turn(f"Try {PASSWORD} again", "It works."))
    assert "Try [masked] again" in brief


@pytest.mark.parametrize("words", HOSTILE)
def test_text_stays_text_in_every_part(machine, words):
    transcript = Transcript(gitBranch=words).title(words).user(words)
    todos(refuse_plan(ask(transcript, words, words), words, words), **{words: "pending"}).say(words)
    transcript.turn(f"{words}\n" + "more\n" * 200 + words, f"{words}\n\n" + "- more\n" * 100 + words)
    assert active_parts(brief_of(machine, transcript)) == []


def test_the_command_takes_the_flags_of_any_export(machine):
    transcript = machine.put(todos(Transcript().turn(f"Use {KEY}", "One.").user("Second"), Docs="pending").say("Two."))
    first = machine.json("export", "--format", "brief", "--turn", 1, "--reveal")["document"]
    saved = machine.json("export", "--format", "brief", "-o", f"{machine.folder}/notes/")["path"]
    written = machine.folder / "notes" / f"use-{transcript.id[:8]}.brief.md"
    assert f"**Turn 1.** Use {KEY}" in first
    assert "Two." not in first
    assert "Docs" not in first
    assert saved.endswith(written.name)
    assert "**Turn 1.** Use [masked]" in written.read_text("utf-8")
