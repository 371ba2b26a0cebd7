"""Search as the editor asks for it, and the prompts that it finds."""

import pytest

from rollout import Rollout
from session_outline.rpc.searching import MAX_HITS
from transcript import BLOG, CWD, START, Transcript, native


def listed(machine, query, **params):
    return sorted(machine.sidecar().search(query, **params), key=lambda hit: hit["rank"])


def snippets(machine, query, **params):
    return [hit["snippet"] for hit in listed(machine, query, **params)]


def test_the_best_hit_comes_first_and_tool_output_after_the_rest(machine):
    transcript = (
        Transcript().turn("Do a code review", "Ok").turn("Go", "My **code** review").turn("Review the code", "Ok")
    )
    transcript.turn("Preview the code", "Ok").turn("Another code review", "Ok").user("Go").bash("cat", "code review")
    machine.put(transcript)
    assert [(hit["kind"], hit["snippet"]) for hit in listed(machine, "code review", tools=True)] == [
        ("prompt", "Another code review"),
        ("prompt", "Do a code review"),
        ("answer", "My code review"),
        ("prompt", "Review the code"),
        ("prompt", "Preview the code"),
        ("tool", "code review"),
    ]


def test_the_best_hit_is_not_lost_among_many_newer_ones(machine):
    machine.session("The code review", start=START - 1000)
    newer = Transcript()
    for _ in range(3 * MAX_HITS):
        newer.turn("Preview the code", "Ok")
    machine.put(newer)
    assert snippets(machine, "code review")[0] == "The code review"


def test_a_snippet_reads_as_on_screen_and_marks_the_phrase_alone(machine):
    machine.put(Transcript().user("Go").bash("tsc", "Checking\n\x1b[96mpay.ts\x1b[0m:\x1b[93m12\x1b[0m in combined"))
    [hit] = listed(machine, "pay.ts:12 in", tools=True)
    assert (hit["snippet"], hit["marks"]) == ("pay.ts:12 in combined", [[0, 12]])


def test_it_narrows_to_prompts(machine):
    machine.put(Transcript().turn("tax one", "Ok").turn("Go", "tax two").user("Go").bash("tax three").title("tax four"))
    assert snippets(machine, "tax", prompts=True, tools=True) == ["tax one"]


def test_it_narrows_to_a_time(machine):
    transcript = Transcript().turn("tax old", "Ok")
    transcript.time += 5000
    machine.put(transcript.turn("tax new", "Ok"))
    assert snippets(machine, "tax", since=(START + 1000) * 1000) == ["tax new"]


def test_it_narrows_to_an_agent(machine):
    machine.session("tax by Claude")
    Rollout(machine.codex).turn("tax by Codex", "Ok").save()
    assert {"agent": "codex", "label": "Codex"} in machine.sidecar().ask("agents")
    assert snippets(machine, "tax", agent="codex") == ["tax by Codex"]


def test_only_a_hit_in_another_project_names_it(machine):
    machine.session("tax here", cwd=CWD, start=START + 200)
    machine.session("tax below", cwd=native("/home/dev/shop/src"), start=START + 100)
    machine.session("tax there", cwd=BLOG)
    assert [hit.get("project") for hit in listed(machine, "tax", all=True)] == [None, None, "blog"]


@pytest.mark.parametrize(
    "prompt",
    [
        "tax rm -rf x",
        "tax\nrm -rf x\n",
        "tax\r\n\trm\x0b-rf\u2028x",
        "tax \x1b[201~\rrm\x03\x04\x7f -rf \x9b\u202ex",
    ],
)
def test_a_prompt_for_a_terminal_is_one_line_with_no_control_code(machine, prompt):
    machine.session(prompt)
    sidecar = machine.sidecar()
    [hit] = sidecar.search("tax")
    assert sidecar.ask("foundPrompt", session=hit["session"], turn=hit["turn"], forTerminal=True) == "tax rm -rf x"


def test_a_prompt_is_copied_as_it_was_typed_also_from_a_hit_in_its_answer(machine):
    machine.session("One\n\tpassword = hunter2x9", "The tax")
    sidecar = machine.sidecar()
    [hit] = sidecar.search("tax")
    assert sidecar.ask("foundPrompt", session=hit["session"], turn=hit["turn"]) == "One\n\tpassword = hunter2x9"
