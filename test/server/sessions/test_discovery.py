"""Which sessions a workspace has, and what the list says of each."""

import json
import os
import re
import unicodedata

import pytest

from repository import Repository, git
from session_outline.model.jobs import finish
from session_outline.model.paths import comparable, join, relative
from session_outline.sessions.listing import with_exact_title
from session_outline.sources.claude.folders import folder_name
from session_outline.system.workspace import Workspace
from systems import needs_symlinks
from transcript import CWD, START, Transcript, image, native, text

LONG = "/home/" + "a" * 220


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/home/dev/my.app_v2", "-home-dev-my-app-v2"),
        ("/a/🛒 b", "-a----b"),
        ("/" + "a" * 250, "-" + "a" * 199 + "-feo44x"),
    ],
)
def test_folder_names(path, name):
    assert folder_name(path) == name


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("cwd", ["/home/my.app_v2", "/home/my shop", "/home/cart🛒", "/home/café", LONG, LONG + "/é🛒"])
def test_an_awkward_path_is_found_in_either_unicode_form(machine, cwd, form):
    cwd = native(cwd)
    session = machine.session(cwd=unicodedata.normalize(form, cwd))
    assert machine.ids(cwd) == machine.ids(unicodedata.normalize("NFD", cwd)) == [session.id]


@pytest.mark.parametrize(
    "project", [folder_name(native(LONG))[:200] + "-older", re.sub(r"\W", "-", native(LONG)), "chosen-by-a-host"]
)
def test_other_folder_names_are_confirmed_by_the_recorded_directory(machine, project):
    ours = machine.put(Transcript(native(LONG)).user("Hi"), project)
    machine.put(Transcript(native(LONG + "b")).user("Hi"), project)
    assert machine.ids(native(LONG)) == [ours.id]


@pytest.mark.parametrize(
    "both", [("/home/商店", "/home/工場"), ("/a/b.c", "/a/b-c"), (LONG + "x", LONG + "y"), ("/a/b", "/a/b-c")]
)
def test_workspaces_that_encode_alike_see_only_their_own(machine, both):
    both = list(map(native, both))
    sessions = [machine.session(cwd=cwd) for cwd in both]
    assert [machine.ids(cwd) for cwd in both] == [[session.id] for session in sessions]


def test_a_drive_letter_has_either_case(machine):
    sessions = {machine.session(cwd=cwd).id for cwd in ("C:\\p", "c:\\p", "c:\\P\\src")}
    assert set(machine.ids("C:\\p")) == set(machine.ids("c:/p/")) == sessions


def test_a_mapped_drive_is_found_from_its_share(machine, monkeypatch):
    session = machine.session(cwd="Z:\\p")
    monkeypatch.setattr("session_outline.system.workspace._real", lambda path: path.replace("Z:", "\\\\server\\share"))
    monkeypatch.setattr("session_outline.system.workspace.sys.platform", "win32")
    assert machine.ids("\\\\server\\share\\p") == machine.ids("Z:\\p") == [session.id]


def test_the_rules_for_paths_of_each_system():
    assert comparable("\\\\?\\C:\\Work\\") == comparable("c:/work") == "c:/work"
    assert comparable("\\\\?\\UNC\\Server\\Share\\a") == "//server/share/a"
    assert (comparable("/Users/A", "darwin"), comparable("/Users/A", "linux")) == ("/users/a", "/Users/A")
    assert (join("C:\\p", "src/a.py"), relative("c:\\P\\src\\A.py", "C:\\p")) == ("C:\\p\\src\\a.py", "src/A.py")
    assert relative("/a/bc/d", "/a/b") == "/a/bc/d"


@needs_symlinks
def test_a_linked_workspace_or_project_folder(machine):
    real, link = machine.folder / "real", machine.folder / "link"
    real.mkdir()
    link.symlink_to(real)
    session = machine.session(cwd=str(real))
    assert machine.ids(link) == [session.id]
    (machine.claude / "projects" / folder_name(native("/moved/here"))).symlink_to(session.path.parent)
    assert machine.ids(native("/moved/here")) == [session.id]
    assert [item["id"] for item in machine.json("list", "--all")] == [session.id]


def test_subfolders_worktrees_and_previous_paths_are_marked(machine):
    shop, tree = Repository(machine.folder / "shop").folder, machine.folder / "feature"
    git(shop, "worktree", "add", str(tree))
    for cwd in (shop, shop / "src" / "api", tree, native("/old/shop"), machine.folder / "shop-other"):
        machine.session(cwd=str(cwd))
    labels = sorted(listing.place.label for listing in machine.listings(shop, previous=[native("/old/shop")]))
    assert labels == ["", f"formerly {Workspace(['/old/shop']).folders[0]}", "in src/api", "worktree feature"]
    assert len(machine.json("list", "--previous-path", native("/old/shop"), cwd=shop)) == 4
    assert sorted(listing.remote for listing in machine.listings(tree)) == [False, True, True]


def test_the_store_can_be_named_with_a_tilde_or_by_a_flag(machine, monkeypatch):
    session = machine.session()
    machine.claude.rename(machine.home / "other")
    assert machine.json("list") == []
    assert machine.json("list", "--location", "claude=~/other")[0]["id"] == session.id
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", "~/other")
    assert machine.ids() == [session.id]
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    (machine.home / "other").rename(machine.home / ".claude")
    assert machine.ids() == [session.id]


def test_an_empty_file_bookkeeping_or_a_subagents_is_no_session(machine):
    session = machine.session()
    machine.put(Transcript())
    machine.put(Transcript().title("Only a title").raw(type="summary", summary="x", leafUuid="y"))
    machine.put(Transcript(start=START + 99, isSidechain=True).turn("Task", "Report"))
    assert machine.ids() == [session.id] == [machine.json("show")["id"]]


def test_a_large_first_prompt_and_a_rename_far_from_either_end(machine):
    transcript = Transcript().user([image("A" * 200_000), text("First")]).bash("a", "x" * 300_000)
    machine.put(transcript)
    assert machine.listings()[0].summary[:2] == ("First", CWD)
    transcript.title("Renamed").bash("b", "x" * 300_000).raw(type="ai-title", aiTitle="Generated").save()
    assert machine.json("list")[0]["title"] == machine.json("show")["title"] == "Renamed"


def test_titles_in_order_of_preference(machine):
    transcript = machine.put(Transcript().command("/clear"))

    def title():
        transcript.save()
        assert finish(with_exact_title(machine.listings()[0])).summary.title == machine.reader().outline.name
        return machine.reader().outline.name

    assert title() == "/clear"
    leaf = transcript.user("First prompt").bash("ls").last
    transcript.raw(type="summary", summary="Of another file", leafUuid="elsewhere")
    assert title() == "First prompt"
    for record, expected in [
        ({"type": "summary", "summary": "Summary", "leafUuid": leaf}, "Summary"),
        ({"type": "ai-title", "aiTitle": "Generated"}, "Generated"),
        ({"type": "custom-title", "customTitle": "Mine"}, "Mine"),
        ({"type": "ai-title", "aiTitle": "Generated again"}, "Mine"),
    ]:
        transcript.raw(**record)
        assert title() == expected
    note = transcript.path.with_suffix("") / "custom-title.json"
    note.parent.mkdir()
    note.write_text(json.dumps({"customTitle": "Mine", "by": "carried"}))
    assert title() == "Generated again"


def test_sessions_sort_by_their_latest_message_and_not_by_file_time(machine):
    newer, older = machine.session(start=START + 100), machine.session()
    older.title("Late").save()
    os.utime(newer.path, (0, 0))
    assert machine.ids() == [newer.id, older.id]


@pytest.mark.parametrize("began", ["/elsewhere", CWD + "-other"])
def test_a_session_that_was_resumed_here_is_listed_though_it_is_filed_elsewhere(machine, began):
    session = machine.session("Began elsewhere", cwd=began)
    assert machine.ids() == []
    machine.agent(session.id)
    assert [listing.summary.title for listing in machine.listings()] == ["Began elsewhere"]
