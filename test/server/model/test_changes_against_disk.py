"""Seeded random sessions, judged by the files that they really left and by git. `SEEDS=500` runs more of them."""

import os
import random
import subprocess
import tempfile
from pathlib import Path

import pytest

from editing import Editor, lines_of, with_lf
from repository import git
from session_outline import Sessions
from session_outline.model.changes import GAP, changes
from session_outline.model.changes.patch import patch_of
from session_outline.model.jobs import finish
from session_outline.sessions.review import review_of

SEEDS = range(int(os.environ.get("SEEDS", "12")))
TURNS = 7
ACTS = ["edit", "edit", "edit", "all", "write", "create", "shell", "shell", "append", "move", "delete"]


class Script:
    """Random work. Each line that it makes is unique, but for blank ones and braces."""

    def __init__(self, seed, editor):
        self.random, self.editor, self.count = random.Random(seed), editor, 0
        self.styles = {}
        editor.put("plain.py", self.text("plain.py", 12))
        editor.put("crlf.cs", self.text("crlf.cs", 30, "\r\n"))
        editor.put("unended.js", self.text("unended.js", 9).rstrip())
        editor.put("large.go", self.text("large.go", 600, indent="\t"))
        editor.put("large_crlf.go", self.text("large_crlf.go", 600, "\r\n", "\t"))

    def text(self, name, size, ending="\n", indent="    "):
        ending, indent = self.styles.setdefault(name, (ending, indent))
        lines = []
        for index in range(size):
            self.count += 1
            line = f"{indent * self.random.randrange(3)}value_{self.count:05}_of = OLD + {self.random.randrange(99)}"
            lines.append(self.random.choice(["", "}"]) if index % 4 == 2 else line)
        return "".join(line + ending for line in lines)

    def files(self):
        return {path.name: self.editor.read(path.name) for path in sorted(self.editor.folder.iterdir())}

    def spot(self, name):
        lines = lines_of(self.editor.read(name))
        return lines, self.random.choice([index for index, line in enumerate(lines) if "value" in line])

    def spliced(self, name):
        lines, at = self.spot(name)
        lines[at : at + self.random.randrange(3)] = [self.text(name, self.random.randint(1, 5))]
        return "".join(lines)

    def act(self):
        editor, name = self.editor, self.random.choice(sorted(self.files()))
        text, fresh, (lines, at) = editor.read(name), f"new_{self.count}.py", self.spot(name)
        is_large = name.startswith("large")
        match self.random.choice(ACTS):
            case "all" if not is_large and "OLD" in text:
                editor.edit(name, "OLD", f"NEW{self.count}", replace_all=True)
            case "write":
                editor.write(name, self.spliced(name))
            case "create":
                editor.write(fresh, self.text(fresh, self.random.randint(1, 12)))
            case "shell":
                editor.shell({name: self.spliced(name)})
            case "append" if text.endswith("\n"):
                editor.shell({name: text + self.text(name, 2)})
            case "move" if not is_large and fresh not in self.styles:
                self.styles[fresh] = self.styles[name]
                editor.move(name, fresh)
            case "delete" if name.startswith("new"):
                editor.shell({name: None})
            case _:
                old = lines[at].strip()
                new = with_lf(self.text(name, self.random.choice([1, 2, 4]))).strip()
                editor.edit(name, old, self.random.choice([new, f"{old}\n{new}"]))

    def turn(self, number, **more):
        editor = self.editor.prompt(f"Turn {number}", **more)
        makers = [editor.transcript]
        if self.random.random() < 0.3:
            makers += [editor.start_subagent(), editor.start_subagent()]
        for _ in range(self.random.randint(1, 7)):
            with editor.acting_as(self.random.choice(makers)):
                self.act()
        editor.say("Done.").save()

    def by_hand(self):
        name = self.random.choice(sorted(self.files()))
        self.editor.put(name, self.spliced(name).replace(f"value_{self.count:05}", f"value_by_hand_{self.count}"))


def shortest_counts(before, after):
    old, new = (before or "").splitlines(), (after or "").splitlines()
    # Lines on one side only are in no common subsequence, and neither end needs comparing.
    shared = set(old) & set(new)
    one, other = [line for line in old if line in shared], [line for line in new if line in shared]
    kept = 0
    for end in (0, -1):
        while one and other and one[end] == other[end]:
            del one[end], other[end]
            kept += 1
    row = [0] * (len(other) + 1)
    for line in one:
        above, row = row, [0]
        for index, candidate in enumerate(other):
            row.append(above[index] + 1 if line == candidate else max(above[index + 1], row[index]))
    return len(new) - kept - row[-1], len(old) - kept - row[-1]


def applied(files, found, today):
    """The files after git has applied the changes' patch to them."""
    patches = [patch_of(change, os.path.basename, today.get(Path(change.path).name)) for change in found]
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_bytes(text.encode())
        if text := "".join(patch.text for patch in patches):
            try:
                git(folder, "apply", "--whitespace=nowarn", given=text.encode())
            except subprocess.CalledProcessError as error:
                pytest.fail(f"{error.stderr.decode()}{text!r}")
        return {path.name: path.read_bytes().decode() for path in Path(folder).iterdir()}


def assert_true_to_disk(found, before, after):
    by_name = {Path(change.path).name: change for change in found}
    assert by_name.keys() == {name for name in before | after if before.get(name) != after.get(name)}
    for name, change in by_name.items():
        old, new = before.get(name), after.get(name)
        assert (change.added, change.removed) == shortest_counts(*change.sides), name
        assert (change.added, change.removed) == shortest_counts(old, new), name
        assert (change.created, change.deleted) == (old is None, new is None), name
        assert change.is_still(new), name
        if change.whole:
            assert (with_lf(change.before), with_lf(change.after)) == (with_lf(old), with_lf(new)), name
        for side, real in zip(change.sides, (old, new), strict=True):
            pairs = zip(lines_of(side), lines_of(real), strict=False)
            assert all(shown == GAP or shown.strip() == line.strip() for shown, line in pairs), name
    assert applied(before, found, after) == after


def last_turn(session):
    outline = finish(session.read())
    return changes(finish(session.work(outline.turns[-1].key)), outline.cwd)


@pytest.fixture(params=[True, False], ids=["backups", "no backups"])
def script(machine, seed, request):
    return Script(seed, Editor(machine, machine.folder / "shop", backups=request.param))


@pytest.mark.parametrize("seed", SEEDS)
def test_each_turn_and_the_session_so_far(machine, script):
    start, session = script.files(), None
    for number in range(1, TURNS):
        before = script.files()
        script.turn(number)
        session = session or machine.listings(script.editor.folder)[0].open()
        assert_true_to_disk(last_turn(session), before, script.files())
        assert_true_to_disk(finish(review_of(session)).files, start, script.files())


@pytest.mark.parametrize("seed", SEEDS)
def test_with_the_users_edits_and_rewinds_between_turns(machine, script):
    editor, session = script.editor, None
    authors = dict.fromkeys(_values(script.files()))
    parent = {}
    for number in range(1, TURNS):
        before, fork = script.files(), editor.transcript.last
        script.turn(number, **parent)
        session = session or machine.listings(editor.folder)[0].open()
        assert_true_to_disk(last_turn(session), before, script.files())
        authors = dict.fromkeys(_values(script.files()), number) | authors
        parent = {"parent": fork} if number > 1 and script.random.random() < 0.25 else {}
        if parent:
            for name in before | script.files():
                editor.put(name, before.get(name))
        else:
            script.by_hand()
            authors = dict.fromkeys(_values(script.files())) | authors
    users_lines = {line for line, turn in authors.items() if turn is None}
    for change in finish(review_of(session)).files:
        old, new = (_values({"": side}) for side in change.sides)
        # A line of the user's counts as added where the agent moved its file.
        if not change.created:
            assert [line for line in new - old if line in users_lines] == [], change.path
    for name, text in script.files().items():
        blamed = zip(lines_of(text), Sessions(editor.folder).blame(name), strict=True)
        found = {line.strip(): author.turn for line, author in blamed if "value" in line}
        assert found == {line: authors[line] for line in found}, name


def _values(files):
    return {line.strip() for text in files.values() for line in lines_of(text) if "value" in line}
