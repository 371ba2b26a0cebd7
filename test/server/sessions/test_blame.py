"""From a line to the turn that wrote it."""

import pytest

from editing import Editor
from repository import Repository, git
from rollout import Rollout
from session_outline import Sessions
from session_outline.model.jobs import finish
from session_outline.sessions.blame import Blame, authors
from session_outline.sessions.catalogue import Catalogue
from session_outline.sessions.listing import Listing
from session_outline.sessions.open_session import OpenSession
from session_outline.sources import open_sources
from session_outline.system.workspace import Workspace
from transcript import START, Transcript

OLD = "function older() {\n  first(step);\n}\n"
TAX = "function addTax(total) {\n  return total * RATE;\n}\n"
MINE = "function byHand() {\n  return null;\n}\n"


@pytest.fixture
def editor(machine):
    editor = Editor(machine, machine.folder / "shop").put("a.js", OLD)
    return editor.prompt("Add tax").say("Adding it.").edit("a.js", "(step);\n}\n", f"(step);\n}}\n{TAX}").save()


def turns(editor, text=None, name="a.js"):
    return "".join(str(line.turn or ".") for line in Sessions(editor.folder).blame(name, text))


def blame_of(folder):
    return Blame(Catalogue(open_sources(["claude"]), Workspace([str(folder)])).by_source[0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (OLD + TAX, "...111"),
        (MINE + OLD + TAX, "......111"),
        (OLD + TAX + MINE, "...111..."),
        (OLD + MINE + TAX, "......111"),
        (TAX + OLD, "111..."),
        ((OLD + TAX).replace("\n", "\r\n").replace("  ", "\t"), "...111"),
        (OLD + TAX.replace("RATE", "myRate"), "...1.1"),
        (OLD + MINE, "......"),
        ("}\n", "."),
        ("", ""),
    ],
)
def test_lines_of_an_unsaved_text(editor, text, expected):
    assert turns(editor, text) == expected


def test_what_the_hover_shows(editor):
    found = finish(blame_of(editor.folder).find(str(editor.folder / "a.js"))).found
    author = authors(found, OLD + TAX)[3]
    assert (author.listing.id, author.turn_index, author.turn.prompt) == (editor.id, 0, "Add tax")
    assert (author.made.said, author.made.subagent, author.made.call) == ("Adding it.", (), 0)
    assert author.made.time == START + 4


def test_a_subagents_line_is_its_turns(editor):
    with editor.acting_as(editor.prompt("Delegate").start_subagent()):
        editor.write("b.js", MINE).save()
    [author, *_] = authors(finish(blame_of(editor.folder).find(str(editor.folder / "b.js"))).found, MINE)
    assert (author.turn_index, author.made.subagent) == (1, (0,))


def test_the_latest_session_to_write_a_line_has_it(machine, editor):
    later = Editor(machine, editor.folder, start=START + 1000).prompt("Rename").edit("a.js", "RATE", "VAT").save()
    sessions = [line.session for line in Sessions(editor.folder).blame("a.js")]
    assert sessions[3:] == [editor.id, later.id, editor.id]


def test_a_fork_gives_way_to_its_original(machine, editor):
    fork = Transcript(str(editor.folder), START + 1000)
    fork.records, fork.last = list(editor.transcript.records), editor.transcript.last
    machine.put(fork.turn("More", "Done."))
    assert Sessions(editor.folder).blame("a.js")[3].session == editor.id


def test_moving_lines_or_their_file_is_not_writing_them(editor):
    editor.prompt("Reorder").write("a.js", TAX + OLD).prompt("Rename").move("a.js", "b.js").save()
    assert turns(editor, name="b.js") == "111..."


def test_lines_that_git_brought_in_are_not_the_agents(editor):
    editor.prompt("Update").shell({"a.js": OLD + TAX + MINE}, "git pull --rebase").save()
    assert turns(editor) == "...111..."


def test_a_line_written_in_a_worktree_and_merged(machine):
    repository = Repository(machine.folder / "shop")
    git(repository.folder, "worktree", "add", "--quiet", str(machine.folder / "tax"))
    Editor(machine, machine.folder / "tax").prompt("Add tax").write("a.js", TAX).save()
    assert turns(repository, MINE + TAX) == "...111"


def test_a_file_of_the_same_name_elsewhere_is_another_file(editor):
    assert turns(editor, OLD + TAX, name="src/a.js") == "......"


def test_a_codex_patch(machine):
    patch = "*** Begin Patch\n*** Update File: a.js\n@@\n+function addTax(total) {\n+}\n*** End Patch"
    rollout = Rollout(machine.codex, cwd=str(machine.folder)).user("Add tax")
    rollout.call("apply_patch", "Success.", input=patch).done().save()
    assert turns(machine, "}\nfunction addTax(total) {\n}\n}\n") == ".11."


def test_only_sessions_that_may_have_written_a_wanted_line_are_opened(machine, editor, monkeypatch):
    machine.put(Transcript(str(editor.folder)).user("Explain a.js").bash("cat a.js", TAX))
    Editor(machine, editor.folder).prompt("Other").edit("a.js", "first", "second").save()
    opened, real_open = [], Listing.open
    monkeypatch.setattr(Listing, "open", lambda self, keep: opened.append(self.id) or real_open(self, keep))
    blame = blame_of(editor.folder)
    for _ in range(2):
        finish(blame.find(str(editor.folder / "a.js"), text="return total * RATE;"))
    assert opened == [editor.id]


def test_it_follows_a_session_that_goes_on(editor):
    sessions = Sessions(editor.folder)
    sessions.blame("a.js")
    editor.prompt("Append").shell({"a.js": OLD + TAX + MINE}).save()
    assert [line.turn for line in sessions.blame("a.js")][-4:] == [1, 2, 2, 2]


def test_the_sidecar_gives_each_line_alone_the_author_that_it_has_in_the_whole_file(machine, editor):
    text, sidecar = editor.read("a.js") + MINE, machine.sidecar(editor.folder)
    replies = [sidecar.ask("blame", path=str(editor.folder / "a.js"), text=text, line=line) for line in range(9)]
    assert [reply["author"] and reply["author"]["number"] for reply in replies] == [None] * 3 + [1] * 3 + [None] * 3


def edits_found(editor, text):
    """With a text, the edits come from their own records where that is possible."""
    [finding] = finish(blame_of(editor.folder).find(str(editor.folder / "a.js"), text=text)).found
    return [made._replace(call=None) for made in finding.history.edits]


def test_no_turn_is_loaded_where_the_records_of_the_edits_tell_all(editor, monkeypatch):
    editor.prompt("More").transcript.bash("cat a.js", TAX).say("Next.")
    editor.write("b.js", "see a.js\n").edit("a.js", "RATE", "VAT").write("a.js", TAX + MINE).save()
    from_whole_turns = edits_found(editor, None)
    monkeypatch.delattr(OpenSession, "work")
    assert edits_found(editor, TAX) == from_whole_turns


def fail(editor):
    arguments = {"file_path": str(editor.folder / "a.js"), "old_string": "absent", "new_string": MINE}
    editor.transcript.call("Edit", arguments).result("String not found.", error=True)


def write_history_again(editor):
    editor.transcript.records += list(editor.transcript.records)


def delegate(editor):
    with editor.acting_as(editor.start_subagent()):
        editor.edit("a.js", "first", "second")


@pytest.mark.parametrize("act", [fail, write_history_again, delegate, lambda editor: editor.shell({"a.js": TAX})])
def test_the_edits_are_the_same_where_their_records_do_not_tell_all(editor, act):
    act(editor.prompt("More"))
    editor.edit("a.js", "RATE", "VAT").save()
    assert edits_found(editor, TAX) == edits_found(editor, None)


def test_the_hover_names_the_call_among_all_of_its_turns(machine, editor):
    editor.prompt("More").transcript.bash("ls").bash("pwd")
    editor.write("b.js", OLD).edit("a.js", "total * RATE", "total * VAT_RATE").save()
    reply = machine.sidecar(editor.folder).ask(
        "blame", path=str(editor.folder / "a.js"), text=editor.read("a.js"), line=4
    )
    assert (reply["author"]["call"], reply["author"]["file"]) == ([3], 1)
