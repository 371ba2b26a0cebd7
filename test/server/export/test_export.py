"""Exports."""

import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from hostile import HOSTILE
from transcript import PNG, Transcript, image, text

KEY = "ghp_" + "a1B2" * 9


@pytest.fixture
def session(machine):
    transcript = Transcript().user([text(f"Mail a@example.com {KEY}"), image()]).think("Pondering").say("Step one")
    return machine.put(
        transcript.bash("pytest", "3 passed").edit("a.py", "1", "1", "2").say("**Done**").turn("Second", "Two")
    )


@pytest.mark.usefixtures("session")
@pytest.mark.parametrize(("kind", "link"), [("md", "#prompt-2"), ("html", "#turn-2")])
def test_contents_options_and_masking(machine, kind, link):
    def export(*flags):
        return machine.run("export", "--format", kind, *flags).stdout

    plain, whole = export(), export("--steps", "--thinking", "--images", "--reveal")
    for part in ("Done", "Two", "a.py +1 −1", link):
        assert part in plain
    for optional in ("Pondering", "Step one", "3 passed", PNG, KEY, "a@example.com"):
        assert optional not in plain
        assert optional in whole
    second = export("--turn", "2")
    assert "Two" in second
    assert "Done" not in second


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


@pytest.mark.parametrize("kind", ["md", "html"])
def test_it_says_when_lines_were_skipped(machine, kind):
    transcript = machine.session()
    assert "skipped" not in machine.run("export", "--format", kind).stdout
    transcript.raw(type="hologram").save()
    assert "were skipped: 1 unknown record type hologram." in machine.run("export", "--format", kind).stdout


def test_an_output_that_was_spilled_to_a_file_keeps_its_end(machine):
    preview = "<persisted-output>\nSaved to: /a/tool-results/out.txt\nPreview"
    transcript = machine.put(Transcript().user("Go").bash("make", preview).say("Done"))
    assert "Preview\n> > … the rest is missing" in machine.run("export", "--steps").stdout
    (folder := transcript.path.with_suffix("") / "tool-results").mkdir(parents=True)
    (folder / "out.txt").write_text("Compiling\n" * 10_000 + "3 errors")
    assert "3 errors" in machine.run("export", "--steps").stdout


@pytest.mark.usefixtures("session")
def test_through_the_sidecar(machine):
    sidecar, target = machine.sidecar(), machine.folder / "turn.md"

    def exported(turn, **params):
        sidecar.about("export", turn, path=str(target), format="md", replace=True, **params)
        return target.read_text("utf-8")

    assert exported(1).endswith("Two\n\n")
    assert PNG not in exported(0)
    assert PNG in exported(0, images=True)


@pytest.mark.parametrize("kind", ["md", "html"])
def test_the_command_and_the_sidecar_mask_a_repeated_password(machine, kind):
    password, target = "Tr0ub4dor-horse9", machine.folder / "out"
    transcript = Transcript().turn("Go", f"I tried {password}").turn(f"DB_PASSWORD={password}", "Done")
    machine.put(transcript.title(f"About {password}"))
    machine.sidecar().ask("export", session=transcript.id, path=str(target), format=kind)
    document = machine.run("export", "--format", kind).stdout
    assert "I tried [masked]" in document
    assert password not in document
    assert target.read_text("utf-8") == document


def test_a_steps_target_is_a_code_span_in_markdown(machine):
    machine.put(Transcript().user("Go").bash("make && cat <<EOF", "ok").say("Done"))
    assert "**Bash** `make && cat <<EOF` (" in machine.run("export", "--steps").stdout
