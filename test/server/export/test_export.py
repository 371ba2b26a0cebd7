"""Exports."""

import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from hostile import HOSTILE
from outlines import posix_only
from session_outline.export.save import save
from session_outline.model.errors import RefusalError
from transcript import PNG, Transcript, image, text

KEY = "ghp_" + "a1B2" * 9


@pytest.fixture
def session(machine):
    transcript = Transcript().user([text(f"Mail a@example.com {KEY}"), image()]).think("Pondering").say("Step one")
    return machine.put(
        transcript.bash("pytest", "3 passed").edit("a.py", "1", "1", "2").say("**Done**").turn("Second", "Two")
    )


@pytest.mark.parametrize("kind", ["md", "html"])
def test_contents_options_and_masking(machine, session, kind):
    def export(*flags):
        return machine.run("export", "--format", kind, *flags).stdout

    plain, whole, one = export(), export("--steps", "--thinking", "--reveal"), export("--turn", "2")
    assert all(
        part in plain for part in ("Done", "Two", PNG, "a.py +1 −1", "#turn-2" if kind == "html" else "#prompt-2")
    )
    optional = ("Pondering", "Step one", "3 passed", KEY, "a@example.com")
    assert ([part for part in optional if part in plain], [part for part in optional if part not in whole]) == ([], [])
    assert ("Done" in one, "Two" in one) == (False, True)


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.addresses = set(), []
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        assert not any(name.startswith("on") for name, _ in attrs)
        self.addresses += [value for name, value in attrs if name in ("href", "src")]


@pytest.mark.parametrize("kind", ["md", "html"])
def test_text_stays_text(machine, kind):
    transcript = Transcript()
    for hostile in [*HOSTILE, "```\nnever closed", "<!-- never closed", "`<b>\n`<i>`"]:
        transcript.user(hostile, gitBranch=hostile).think(hostile).call(hostile, {"command": hostile}).result(hostile)
        transcript.write(hostile, "x").say(hostile).title(hostile)
    machine.put(transcript.turn("Last", "The end"))
    markup = machine.run("export", "--format", kind, "--steps", "--thinking").stdout
    if kind == "md":
        viewer = MarkdownIt("commonmark")
        viewer.validateLink = lambda _: True
        markup = viewer.render(markup)
    page = Page(markup)
    assert not page.tags & {"script", "img", "iframe", "b", "i", "link"}
    assert [address for address in page.addresses if not re.match(r"#|https://example\.com", address)] == []
    assert "<p>The end</p>" in markup


def test_ordinary_markdown_is_exported_as_it_is(machine):
    answer = "Use `List<T>`:\n\n```html\n<div>![a](b)</div>\n```\n\n- [x] [docs](https://example.com)"
    machine.session(answer=answer)
    assert answer in machine.run("export").stdout


def test_a_file_is_not_replaced_unasked(machine, session):
    (target := machine.folder / "out.html").write_text("Mine")
    refused = machine.run("export", "-o", target)
    assert (refused.returncode, "exists already" in refused.stderr, target.read_text()) == (1, True, "Mine")
    assert machine.run("export", "-o", target, "--force").returncode == 0
    assert "prefers-color-scheme: dark" in target.read_text("utf-8")


@posix_only
def test_nothing_is_written_into_a_store(machine, session):
    (machine.folder / "link").symlink_to(machine.claude)
    for target in (machine.claude / "a.md", machine.folder / "link" / "a.md", session.path, machine.codex / "a.md"):
        assert "store" in machine.run("export", "-o", target, "--force", "--agent", "claude").stderr
    assert session.path.read_bytes() == bytes(session)


def test_a_failed_write_leaves_no_half_file(tmp_path):
    def parts():
        yield "half"
        raise OSError(28, "No space left on device")

    (folder := tmp_path / "out").mkdir()
    (folder / "a.md").write_text("Old")
    with pytest.raises(RefusalError, match="No space"):
        list(save(parts(), str(folder / "a.md"), [], replace=True))
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [("a.md", "Old")]


def test_through_the_sidecar(machine, session):
    target = machine.folder / "turn.md"
    machine.sidecar().about("export", 1, path=str(target), format="md")
    assert target.read_text("utf-8").endswith("Two\n\n")
