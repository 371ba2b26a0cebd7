"""Context and cost arrive with the view, and follow the transcript."""

from rollout import Rollout
from spending import respond
from transcript import BLOG, Transcript

MILLION = 1_000_000


def figures(sidecar):
    spending = sidecar.head.get("spending", {})
    return spending.get("context", {}).get("text"), spending.get("cost", {}).get("amount")


def test_the_header_follows_appends_a_responses_later_line_and_a_rewrite(machine):
    transcript = machine.put(respond(Transcript().user("Go"), 100_000, id="first"))
    sidecar = machine.sidecar()
    sidecar.until(lambda: figures(sidecar) == ("100k context", "≈$0.30"))
    respond(transcript, 100_000, output=MILLION, id="first").save()
    sidecar.until(lambda: figures(sidecar) == ("100k context", "≈$15.30"))
    respond(transcript, 0, 78_000, model="claude-next").save()
    sidecar.until(lambda: figures(sidecar) == ("78k context", "≈$15.30+"))
    transcript.path.write_bytes(bytes(respond(Transcript(id=transcript.id).user("Anew"), 10_000)))
    sidecar.until(lambda: figures(sidecar) == ("10k context", "≈$0.03"))


def test_each_compaction_says_what_it_freed_by_the_next_response(machine):
    transcript = respond(Transcript().user("Go"), 150_000)
    transcript.system("compact_boundary", compactMetadata={"preTokens": 151_000, "postTokens": 9000})
    respond(transcript.user("On"), 22_000).system("compact_boundary", compactMetadata={"preTokens": 23_000})
    respond(respond(transcript.user("More"), 24_000), 50_000).system("compact_boundary")
    machine.put(transcript)
    sidecar = machine.sidecar()
    sidecar.until(lambda: "spending" in sidecar.head)
    assert [item and item["text"] for item in sidecar.head["spending"]["freed"]] == [
        "≈129k freed",
        "at 23k",
        None,
    ]


def test_a_turn_has_its_last_context_its_cost_and_the_split(machine):
    transcript = machine.put(respond(respond(Transcript().user("Go"), 4, 70_000), 4, 77_000, 996, 100_000))
    sidecar = machine.sidecar()
    sidecar.until(lambda: sidecar.rows)
    turn = sidecar.ask("turn", session=transcript.id, turn=sidecar.rows[0]["key"])
    assert turn["effort"][-2:] == ["78k context", "100.0k out"]
    assert turn["cost"]["amount"] == "≈$1.55"
    split = "Tokens: 8 new input, 147.0k read from the cache, 996 written to the cache, 100.0k output"
    assert turn["cost"]["split"] == split
    assert turn["cost"]["note"].startswith("An estimate at API prices of 20")


def test_a_prompt_typed_in_the_middle_of_a_codex_task_is_priced_by_the_tasks_model(machine):
    rollout = Rollout(machine.codex).user("Go").line("turn_context", {"model": "gpt-5"})
    rollout.user("Also this", steer=True).spent(MILLION, MILLION).save()
    sidecar = machine.sidecar()
    sidecar.until(lambda: len(sidecar.rows) == 2)
    assert sidecar.ask("turn", session=rollout.id, turn=sidecar.rows[1]["key"])["cost"]["amount"] == "≈$1.25"


def test_the_table_is_the_command_lines_and_can_leave_money_out(machine):
    machine.put(respond(Transcript().user("Go"), output=MILLION))
    machine.put(respond(Transcript(BLOG).user("Post"), output=MILLION))
    sidecar = machine.sidecar()
    assert sidecar.ask("usage", all=False, money=True) == machine.run("usage").stdout
    assert "≈$30.00  Total" in sidecar.ask("usage", all=True, money=True)
    assert "$" not in sidecar.ask("usage", all=True, money=False)
    assert sidecar.ask("usage", all=True, money=True, since="today") == "No tokens are recorded.\n"


def test_the_brief_is_the_command_lines(machine):
    transcript = machine.session("Round the total", "It rounds once.")
    brief = machine.sidecar().ask("brief", session=transcript.id)
    assert "It rounds once." in brief
    assert brief == machine.run("export", "--format", "brief").stdout
