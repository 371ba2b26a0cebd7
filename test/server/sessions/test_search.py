"""Search, through the command line and the sidecar."""

import json

import pytest

from session_outline import Sessions
from sidecar import PREFIX, RequestError
from transcript import BLOG, START, Transcript, native, path_to, text


def found(machine, *words, **more):
    return [hit["turn"] for hit in machine.json("search", *words, **more)]


@pytest.mark.parametrize(
    ("query", "turns"),
    [
        ("OUND", [1]),
        ("cents rounding", [1]),
        ('"cents rounding"', []),
        ('"off by two"', [1]),
        ("rounding 価", []),
        ("価格", [2]),
        ("STRASSE σοφος", [2]),
        ("cafe\u0301", [2]),
        ("C:\\tmp", [2]),
        ("pondering", [2]),
        ("Renamed", [1]),
        *((word, []) for word in ("parentUuid", "msg_", "injected", "chatter", "pytest", "passed")),
    ],
)
def test_matching(machine, query, turns):
    transcript = (
        Transcript().turn("Rounding?", "Off by\ntwo cents.").user([text("<ide_selection>injected</ide_selection>価格")])
    )
    transcript.think("Pondering").say("chatter", isSidechain=True).bash("pytest", "passed").say(
        'Straße ΣΟΦΟΣ café "C:\\tmp"'
    )
    machine.put(transcript.title("Renamed")).path.write_text(
        "".join(json.dumps(record) + "\n" for record in transcript.records)
    )
    assert found(machine, query) == turns


def test_tools_widen_it_to_values_but_not_to_keys(machine):
    machine.put(Transcript().user("Go").bash("pytest", "3 passed\n<system-reminder>injected</system-reminder>"))
    assert [found(machine, word, "--tools") for word in ("pytest", "go passed", "command", "injected")] == [
        [1],
        [1],
        [],
        [],
    ]


def test_newest_first_and_a_forks_copy_is_one_hit(machine):
    original = machine.session("apple one")
    fork = Transcript(start=START + 100).inline(original)
    fork.last = original.last
    machine.put(fork.turn("apple two", "a"))
    other = machine.session("apple three", cwd=BLOG, start=START + 200)
    assert [(hit["session"], hit["turn"]) for hit in machine.json("search", "apple")] == [(fork.id, 2), (fork.id, 1)]
    assert machine.json("search", "apple", "--all")[0]["session"] == other.id
    assert [hit["snippet"] for hit in machine.sidecar().search("apple", all=True)] == [
        "apple three",
        "apple two",
        "apple one",
    ]


def test_a_large_search_keeps_the_order_and_lists_a_copy_once(machine):
    ids = []
    for number in range(10):
        transcript = Transcript(start=START + 100 * number).user("apple copied", uuid="same").user(f"apple {number}")
        ids.insert(0, machine.put(transcript.raw(type="progress", data="x" * (10 << 20))).id)
    done = machine.run("search", "apple", "--tools", "--json")
    hits = [(hit["session"], hit["turn"]) for hit in json.loads(done.stdout)]
    assert (hits, done.stderr) == ([(ids[0], 2), (ids[0], 1), *((id, 2) for id in ids[1:])], "")


def test_the_best_comes_first_and_then_the_newest(machine):
    session = Transcript().turn("A code review, please", "Ok").turn("Go on", "The code review is done")
    session.user("Show the code in a preview").user("Review the code").user("Again").bash("cat", "code review")
    machine.put(session.user("Another code review"))
    assert found(machine, "code review", "--tools") == [6, 1, 2, 5, 4, 3]


def test_the_library_gives_hits_unmasked_and_only_of_its_own_sessions(machine):
    secret = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3lM6"
    session = machine.put(Transcript().user(f"Deploy with {secret}").user("Go").bash("deploy"))
    machine.session("Deploy the blog", cwd=BLOG)
    sessions = Sessions(projects="shop")
    [hit] = sessions.search("deploy")
    assert (hit.session, hit.turn, hit.text, hit.where) == (session.id, 1, f"Deploy with {secret}", "prompt")
    assert [(hit.turn, hit.where) for hit in sessions.search("deploy", tools=True)] == [(1, "prompt"), (2, "tool")]
    assert sessions.search("deploy", tools=True, limit=1) == [hit]


def test_the_turns_that_changed_a_file_come_with_their_diffs(machine):
    transcript = Transcript().user("One").edit("a.py", "1\n", "1", "2").user("Two").edit("src/a.py", "1\n", "1", "2")
    transcript.user("Three").call("Edit", {"file_path": path_to("a.py")}).result("No", error=True)
    machine.put(transcript)
    machine.put(Transcript(native("/old/shop"), start=START - 100).user("Before the move").write("a.py", "1\n"))
    newer, older = machine.json("search", "--file", "a.py", "--previous-path", native("/old/shop"))
    assert (newer["turn"], newer["diff"].splitlines()[-2:], older["snippet"]) == (1, ["-1", "+2"], "Before the move")
    sidecar = machine.sidecar()
    [hit] = sidecar.search("", file=path_to("src/a.py"))
    diff = sidecar.about("diff", hit["turn"], file=hit["file"])
    assert (diff["number"], diff["name"], diff["before"], diff["after"]) == (2, "a.py", "1\n", "2\n")
    assert diff["whole"]


def test_new_text_is_searchable_at_once_and_marked(machine):
    transcript = machine.session()
    sidecar = machine.sidecar()
    assert sidecar.search("fresh") == []
    transcript.say("Some FRESH words").save()
    assert [(hit["snippet"], hit["marks"]) for hit in sidecar.search("fresh")] == [("Some FRESH words", [[5, 10]])]


def test_a_hit_in_another_project_can_be_shown(machine):
    other = machine.session("Elsewhere", cwd=BLOG)
    sidecar = machine.sidecar()
    sidecar.ask("pin", session=other.id)
    sidecar.until(lambda: sidecar.prompts == ["Elsewhere"])
    other.user("Live").save()
    sidecar.until(lambda: sidecar.prompts == ["Elsewhere", "Live"])


def test_a_search_can_be_cancelled_and_a_long_query_is_refused(machine):
    transcript = Transcript()
    for _ in range(5000):
        transcript.user("Go").bash("ls")
    machine.put(transcript)
    sidecar = machine.sidecar()
    asked = sidecar.request(PREFIX + "search", {"token": 1, "query": "absent", "tools": True})
    sidecar.notify("$/cancelRequest", {"id": asked})
    with pytest.raises(RequestError, match="cancel"):
        sidecar.reply(asked)
    with pytest.raises(RequestError, match="longer than 1,000"):
        sidecar.search("x" * 1001)


@pytest.mark.parametrize(("written", "typed"), [("it's", "it’s"), ("it’s", "it's")])
def test_either_apostrophe_finds_the_other(machine, written, typed):
    machine.session(f"Well, {written} been a while")
    assert [hit["turn"] for hit in machine.json("search", f'"{typed} been a while"')] == [1]


def test_finding_nothing_names_the_flags_that_would_look_further(machine):
    machine.session()
    assert "--tools also looks in tools and subagents; --all looks" in machine.run("search", "zebra").stderr
    assert machine.run("search", "zebra", "--tools", "--all").stderr.endswith("nothing found\n")
