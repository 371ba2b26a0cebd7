"""The real sidecar process, on real files with real watchers."""

import re
import subprocess
import sys
import time
from types import NoneType
from typing import get_type_hints

import psutil
import pytest

from project import ROOT
from session_outline.rpc import protocol
from session_outline.rpc.handlers import HANDLERS
from session_outline.sources.claude.folders import folder_name
from session_outline.system.tail import ANCHOR
from sidecar import PREFIX, RequestError, folder_of
from systems import bytes_read, delete_tree, interpreter
from transcript import BLOG, CWD, START, Transcript, image, text


def test_both_sides_declare_the_same_protocol():
    written = subprocess.run(
        [sys.executable, ROOT / "scripts" / "protocol.py"], capture_output=True, text=True, check=True
    )
    assert written.stdout == (ROOT / "extension" / "shared" / "protocol.ts").read_text("utf-8"), (
        "run `npm run protocol`"
    )


def test_the_architecture_page_lists_exactly_the_protocols_methods():
    section = (
        (ROOT / "docs" / "architecture.md").read_text("utf-8").partition("## The protocol")[2].partition("\n## ")[0]
    )
    rows = [line.split("|") for line in section.splitlines() if line.startswith("| ") and "`" in line]
    requests, notifications = ({name for row in rows for name in re.findall(r"`(\w+)`", row[n])} for n in (2, 3))
    assert requests == set(protocol.REQUESTS)
    assert notifications == set(protocol.NOTIFICATIONS)


def test_each_handler_has_the_types_that_the_protocol_declares():
    assert HANDLERS.keys() == protocol.REQUESTS.keys()
    for name, (params, result) in protocol.REQUESTS.items():
        *_, taken, returned = get_type_hints(HANDLERS[name]).values()
        assert (taken, returned) == (params, result or NoneType), name


def test_no_folder_yet_is_normal_and_its_creation_is_noticed(machine):
    sidecar = machine.sidecar()
    assert str(machine.claude) in sidecar.head["empty"]["looked"][0]
    machine.session("First")
    sidecar.until(lambda: sidecar.prompts == ["First"])


def test_an_answer_is_stitched_on_across_reads_and_only_changes_are_sent(machine):
    transcript = machine.session("One")
    sidecar = machine.sidecar()
    transcript.user("Two").think("Hm").save()
    sidecar.until(lambda: sidecar.prompts == ["One", "Two"])
    transcript.say("First **step**").bash("ls", "a.py").say("The answer").save()
    sidecar.until(lambda: "unanswered" not in sidecar.rows[1])
    assert [row["text"] for part in ("before", "changed", "after") for row in sidecar.last_change[part]] == ["Two"]
    assert sidecar.gaps == 0
    body = sidecar.about("turn", 1)
    assert ([step["html"] for step in body["shown"]], body["thinking"]["size"]) == (["<p>The answer</p>\n"], 1)
    said, call = sidecar.about("steps", 1, fold="earlier", start=None, count=10)["steps"]
    assert (said["html"], call["name"], call["html"]) == ("<p>First <strong>step</strong></p>\n", "Bash", "ls")


def test_the_last_event_of_a_burst_is_never_dropped(machine):
    transcript = machine.session("0")
    sidecar = machine.sidecar()
    for number in range(1, 300):
        transcript.user(str(number)).save()
    sidecar.until(lambda: sidecar.prompts == list(map(str, range(300))))


def test_a_rewind_changes_earlier_rows(machine):
    transcript = machine.session("One")
    sidecar = machine.sidecar()
    transcript.user("Again", parent=None).save()
    sidecar.until(lambda: [row.get("rewound") for row in sidecar.rows] == [True, None])


def test_a_huge_result_never_reaches_the_view(machine):
    machine.put(Transcript().user("Cat it").bash("cat", "blob " * 5_000_000).say("Done"))
    sidecar = machine.sidecar()
    call = sidecar.about("call", index=0)
    assert len(repr([sidecar.rows, sidecar.about("turn"), call])) < 10_000
    assert (call["output"]["cut"], sidecar.about("text", part="answer")) == (True, "Done")


@pytest.mark.skipif(bytes_read(psutil.Process()) == 0, reason="this system does not count the bytes that are read")
def test_only_new_bytes_are_read_and_none_at_rest(machine):
    for _ in range(500):
        machine.session()
    transcript = machine.put(Transcript(start=START + 99).user("Large").bash("cat", "x" * 5_000_000))
    sidecar = machine.sidecar()

    def read():
        return bytes_read(interpreter(sidecar.process))

    sidecar.about("turn")
    for _ in range(20):  # Until it has finished importing.
        before = read()
        time.sleep(2.2)
        if read() == before:
            break
    assert read() == before
    transcript.say("More").save()
    sidecar.until(lambda: "unanswered" not in sidecar.rows[0])
    sidecar.about("turn")
    sidecar.stays(lambda: read() - before < ANCHOR + 20_000)


def test_it_is_live_with_no_file_events(machine):
    transcript = machine.session("One")
    sidecar = machine.sidecar()
    (link := machine.folder / "link").hardlink_to(transcript.path)
    time.sleep(0.7)  # For the scans that start-up asked for, which would find the line too.
    transcript.user("Two").save(link)
    sidecar.until(lambda: sidecar.prompts == ["One", "Two"])


def test_a_pin_holds_says_when_another_is_active_and_survives_a_restart(machine):
    old, new = machine.session("Old"), machine.session("New", start=START + 99)
    sidecar = machine.sidecar()
    sidecar.ask("pin", session=old.id)
    sidecar.until(lambda: sidecar.prompts == ["Old"])
    assert (sidecar.head["pinned"], sidecar.head["other"]["id"]) == (True, new.id)
    assert machine.sidecar(options={"pinned": old.id}).prompts == ["Old"]
    sidecar.ask("pin", session=None)
    sidecar.until(lambda: sidecar.prompts == ["New"] and "other" not in sidecar.head)


@pytest.mark.parametrize("pinned", [True, False])
def test_a_transcript_that_moves_to_a_worktree_and_back_is_still_followed(machine, pinned):
    machine.session("Other", start=START - 99)
    transcript = machine.session("One")
    sidecar = machine.sidecar(options={"pinned": transcript.id if pinned else None})
    for number, cwd in enumerate([CWD + "/.claude/worktrees/spike", CWD]):
        target = machine.claude / "projects" / folder_name(cwd) / transcript.path.name
        target.parent.mkdir(exist_ok=True)
        transcript.path.rename(target)
        transcript.user(f"Moved {number}").save(target)
        sidecar.until(lambda number=number: sidecar.prompts[-1:] == [f"Moved {number}"])
        assert (sidecar.head["pinned"], len(sidecar.sessions())) == (pinned, 2)


def test_a_deletion_is_said_and_a_remade_folder_is_followed(machine):
    transcript = machine.session("One")
    sidecar = machine.sidecar()
    delete_tree(machine.claude)
    sidecar.until(lambda: "deleted" in sidecar.head.get("trouble", "") and sidecar.rows == [])
    again = machine.session("Again", id=transcript.id)
    sidecar.until(lambda: sidecar.prompts == ["Again"])
    again.user("More").save()
    sidecar.until(lambda: sidecar.prompts == ["Again", "More"])


def test_folders_can_be_added_and_removed(machine):
    machine.session("Shop")
    machine.session("Blog", cwd=BLOG, start=START + 99)
    sidecar, blog = machine.sidecar(), [folder_of(BLOG)]
    for event, prompt in (({"added": blog, "removed": []}, "Blog"), ({"added": [], "removed": blog}, "Shop")):
        sidecar.notify("workspace/didChangeWorkspaceFolders", {"event": event})
        sidecar.until(lambda prompt=prompt: sidecar.prompts == [prompt])


def test_settings_take_effect_and_a_bad_one_is_reported(machine):
    machine.session("Moved")
    machine.claude.rename(other := machine.folder / "other")
    sidecar = machine.sidecar(options={"sources": ["nobody"]})
    sidecar.until(lambda: sidecar.told("window/showMessage"))
    sidecar.notify("workspace/didChangeConfiguration", {"settings": {"locations": {"claude": str(other)}}})
    sidecar.until(lambda: sidecar.prompts == ["Moved"])


def test_the_list_and_the_preview(machine):
    transcript = machine.put(Transcript().command("/clear").turn("First\x1b[31m\u202e", "a").turn("Last\n👩‍💻", "b"))
    sidecar = machine.sidecar()
    [session] = sidecar.sessions(exact=True)
    assert (session["title"], session["branch"], session["lastActive"]) == ("First", "main", (START + 5) * 1000)
    assert sidecar.ask("preview", session=transcript.id) == {
        "title": "First",
        "first": "First",
        "last": "Last 👩‍💻",
        "prompts": 3,
        "start": (START + 1) * 1000,
        "size": transcript.path.stat().st_size,
    }


def test_the_filter_counts_marks_and_unfolds(machine):
    machine.put(
        Transcript().turn("Straße", "No").user("Two").think("STRASSE").say("strasse").bash("x").say("Ok").turn("3", "4")
    )
    sidecar = machine.sidecar()
    assert sidecar.ask("filter", session=sidecar.shown, query="strasse") == {
        "query": "strasse",
        "first": sidecar.rows[0]["key"],
        "matching": "1,2",
        "matches": 3,
    }
    key = sidecar.rows[0]["key"]
    assert sidecar.ask("marks", session=sidecar.shown, turns=[key], query="ss") == {
        key: {"text": "Stra<mark>ß</mark>e"}
    }
    assert sidecar.about("turn", 1, query="strasse", match=0)["thinking"]["matched"]
    assert sidecar.about("turn", 1, query="strasse", match=1)["earlier"]["matched"]


def test_the_filter_is_right_as_a_word_grows_and_shrinks_and_the_session_goes_on(machine):
    transcript = machine.put(Transcript().turn("cart", "a").turn("car", "b").turn("cat", "cart"))
    sidecar = machine.sidecar()

    def matching(*queries):
        return [sidecar.ask("filter", session=sidecar.shown, query=query)["matching"] for query in queries]

    assert matching("ca", "cart", "cart cat", "carts", "car") == ["1,1,2", "1,,1", ",,2", "", "1,1,1"]
    transcript.user("cart").save()
    sidecar.until(lambda: len(sidecar.rows) == 4)
    assert matching("cart") == ["1,,1,1"]


def test_copy_is_exact_and_the_view_is_masked_until_revealed(machine):
    key = "ghp_" + "a1B2" * 9
    machine.session(f"Use {key}\nplease", f"Run:\n```sh\none\n```\n```sh\nlogin {key}\n```")
    sidecar = machine.sidecar()
    body = sidecar.about("turn")
    assert key not in repr([sidecar.rows, sidecar.head, body, sidecar.about("text", part="answer")])
    assert (body["hasSecrets"], body["prompt"][0]["html"]) == (True, "<p>Use [masked]\nplease</p>\n")
    assert key in sidecar.about("turn", reveal=True)["shown"][0]["html"]
    assert sidecar.about("text", part="segment", index=0, block=1, reveal=True) == f"login {key}"


def test_only_raster_images_are_shown_whatever_type_they_claim(machine):
    svg = "PHN2ZyBvbmxvYWQ9YWxlcnQoMSk+"
    machine.put(Transcript().user([text("See"), image(media_type='x" onload="'), image(svg), image('iVBORw0KGg"><b>')]))
    uris = [item["uri"] for item in machine.sidecar().about("images")]
    assert (uris[0][:22], uris[1:]) == ("data:image/png;base64,", [None, None])


def test_a_path_in_an_answer_links_only_to_a_file_of_the_workspace(machine):
    (shop := machine.folder / "shop" / "src").mkdir(parents=True)
    for path in (shop / "cart.py", machine.folder / "outside.txt"):
        path.touch()
    machine.session(
        answer="See `src/cart.py:42`, [it](src/cart.py#L3), gone.py and ../outside.txt.", cwd=str(shop.parent)
    )
    sidecar = machine.sidecar(shop.parent)
    assert sidecar.about("turn")["shown"][0]["html"].count("data-path") == 2
    assert sidecar.about("mention", mention="src/cart.py:42") == {"path": str(shop / "cart.py"), "line": 42}
    with pytest.raises(RequestError):
        sidecar.about("mention", mention="../outside.txt")


def test_a_long_text_comes_in_parts_that_join_to_all_of_it(machine):
    output = "\n".join(f"line {number} é😀" for number in range(60_000))
    machine.put(Transcript().user("Go").bash("cat log", output))
    sidecar = machine.sidecar()
    rest = sidecar.about("text", part="output", index=0, stream=7)
    parts = [part["text"] for part in sidecar.told("textPart") if part["stream"] == 7]
    assert len(parts) == 3
    assert "".join(parts) + rest == output


def test_every_bad_request_gets_a_reply(machine):
    machine.session()
    sidecar = machine.sidecar()
    for name in set(protocol.REQUESTS) - {"ping", "closeBoard", "diagnose", "sessions", "locate", "brief", "agents"}:
        for params in (None, [1], {"session": sidecar.shown, "view": None} if name == "turn" else {}):
            with pytest.raises(RequestError, match="malformed"):
                sidecar.reply(sidecar.request(PREFIX + name, params), 10)
    with pytest.raises(RequestError, match="give a session, or a time"):
        sidecar.ask("brief")
    with pytest.raises(RequestError, match="no longer"):
        sidecar.about("turn", "no such key")


def test_bad_lines_are_counted_and_logged(machine):
    transcript = machine.session()
    transcript.path.write_bytes(b"not json\n" + bytes(transcript))
    sidecar = machine.sidecar()
    assert (sidecar.prompts, sidecar.head["skipped"]) == (["Hello"], 1)
    sidecar.until(lambda: f"Lines skipped in {transcript.id}: 1 not a JSON object" in sidecar.log)


def test_it_ends_with_its_input(machine):
    machine.session()
    sidecar = machine.sidecar()
    sidecar.process.stdin.close()
    assert sidecar.process.wait(10) == 0
