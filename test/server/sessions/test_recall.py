"""Search finds what only Claude Code's `history.jsonl` still has."""

import json
from pathlib import Path

import pytest

from sidecar import RequestError
from transcript import CWD, START, Transcript, encode, path_to

RECORDINGS = sorted((Path(__file__).parents[3].parent / "shared" / "recordings").glob("*/history.jsonl"))


def typed(machine, display, session="gone", project=CWD, time=START, **pastes):
    contents = {number.removeprefix("paste"): paste for number, paste in pastes.items()}
    line = {"display": display, "pastedContents": contents, "timestamp": time * 1000, "project": project}
    machine.claude.mkdir(exist_ok=True)
    with (machine.claude / "history.jsonl").open("ab") as file:
        file.write(encode([line | {"sessionId": session}]))


def found(machine, *words):
    return [(hit["snippet"], hit.get("history", False)) for hit in machine.json("search", *words)]


def test_the_prompts_of_a_deleted_session_are_found_marked_and_each_once(machine):
    for _ in range(2):
        typed(machine, "Round the cart")
    [hit] = machine.json("search", "CART round")
    assert (hit["session"], hit["turn"], hit["history"], hit["deleted"]) == ("gone", None, True, True)
    assert machine.run("search", "cart").stdout.split("\t")[1] == "history"


@pytest.mark.parametrize("tools", [[], ["--tools"]])
def test_of_a_stored_session_only_what_its_transcript_lacks_is_added(machine, tools):
    session = Transcript().turn("Fix the cart", "Ok").user("<bash-input>cat cart</bash-input>").command("/goal", "cart")
    machine.put(session)
    for display in ("Fix the cart ", "!cat cart", "/goal cart", "/btw what is a cart"):
        typed(machine, display, session.id)
    hits = found(machine, "cart", *tools)
    assert [snippet for snippet, is_history in hits if is_history] == ["/btw what is a cart"]
    assert len(hits) == 4


def test_a_prompt_that_lives_on_in_a_fork_is_not_repeated_but_the_same_words_on_another_day_are(machine):
    machine.session("Fix the cart")
    typed(machine, "Fix the cart", "origin")
    assert found(machine, "cart") == [("Fix the cart", False)]
    typed(machine, "Fix the cart", "older", time=START - 99_999)
    assert found(machine, "cart") == [("Fix the cart", False), ("Fix the cart", True)]


def test_the_workspace_the_time_and_the_agent_narrow_it(machine):
    typed(machine, "cart here", project=path_to("src"))
    typed(machine, "cart there", project="/home/dev/shop-other")
    assert found(machine, "cart") == [("cart here", True)]
    assert found(machine, "cart", "--all") == [("cart there", True), ("cart here", True)]
    assert found(machine, "cart", "--since", "1d") == found(machine, "cart", "--agent", "codex") == []
    assert found(machine, "pastedContents") == found(machine, "shop") == []


@pytest.mark.parametrize(
    ("display", "query"),
    [
        ("Die Straße", "STRASSE"),
        ("ÄRGER", "ärger"),
        ("合計です", "合計"),
        ("a\nb", '"a b"'),
        ("C:\\dir", "c:\\dir"),
        ("x \\ y", "\\"),
    ],
)
def test_it_matches_as_the_rest_of_search_does(machine, display, query):
    typed(machine, display)
    assert len(found(machine, query)) == 1


def test_pastes_are_searched_and_their_placeholders_are_not(machine):
    typed(machine, "See [Pasted text #1 +5 lines]", paste1={"content": "short zebra"})
    typed(machine, "And [Pasted text #1 +60 lines]", paste1={"contentHash": "ab12"})
    typed(machine, "Not [Pasted text #1 +60 lines]", paste1={"contentHash": "../outside"})
    (machine.claude / "paste-cache").mkdir()
    (machine.claude / "paste-cache" / "ab12.txt").write_text("long zebra")
    (machine.claude / "outside.txt").write_text("zebra")
    assert found(machine, "zebra") == [("And long zebra", True), ("See short zebra", True)]
    assert found(machine, "pasted") == []


def test_damaged_lines_and_a_long_file_lose_nothing_else(machine):
    typed(machine, "cart first")
    filler = encode([{"display": f"filler {number}", "project": CWD} for number in range(20_000)])
    with (machine.claude / "history.jsonl").open("ab") as file:
        file.write(b'{"display":"cart cut\n["cart"]\n{"display":["cart"],"project":7}\n\xff cart\n' + filler)
    typed(machine, "cart last")
    assert found(machine, "cart") == [("cart last", True), ("cart first", True)]


def test_the_editor_gets_the_whole_text_masked(machine):
    secret = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3lM6"
    typed(machine, "Before")
    typed(machine, f"Deploy with {secret}\nand more")
    sidecar = machine.sidecar()
    [hit] = sidecar.search("deploy")
    assert hit["title"] == "prompt history, no transcript"
    assert secret not in json.dumps(hit) + machine.run("search", "deploy").stdout
    assert sidecar.ask("input", **hit["input"]) == "Deploy with [masked]\nand more"
    with pytest.raises(RequestError, match="no longer in the history"):
        sidecar.ask("input", **hit["input"] | {"at": 3})


@pytest.mark.parametrize("history", RECORDINGS, ids=lambda path: path.parent.name)
def test_of_a_real_history_no_prompt_is_found_twice(machine, monkeypatch, history):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(history.parent))
    recalled = [snippet for snippet, is_history in found(machine, "e", "--all") if is_history]
    assert [snippet for snippet in recalled if not snippet.startswith("/")] == []
