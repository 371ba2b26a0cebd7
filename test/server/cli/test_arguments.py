"""Which flags go together."""

import shlex

import pytest

from session_outline.cli.arguments import parse


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("doctor --since 2h", "doctor does not take --since"),
        ("doctor --reveal", "doctor does not take --reveal"),
        ("list --turn 1", "list does not take --turn"),
        ("show --all", "show does not take --all"),
        ("show --images", "show does not take --images"),
        ("serve --json", "serve does not take --json"),
        ("serve --cwd here", "serve does not take --cwd"),
        ("serve --agent codex", "serve does not take --agent"),
        ("serve --location codex=there", "serve does not take --location"),
        ("show --follow --turn 1", "--turn cannot apply to --follow"),
        ("show --follow --turn 0", "--turn cannot apply to --follow"),
        ("export --force", "cannot apply without -o"),
        ("export --force -o -", "cannot apply without -o"),
        ("export -o ''", "give a path"),
        ("search --file a.py --tools", "--tools cannot apply to --file"),
        ("search --file '' word", "give a path"),
        ("search", "give words"),
        ("search --tools ' '", "give words"),
        ("list --agent claude --location codex=there", "which --agent leaves out"),
        ("list --location codex=here --location codex=there", "one folder for codex"),
        ("show a.jsonl --previous-path old", "cannot apply to a file"),
        ("show --turn 1 --turn 2", "only once"),
        ("search --file a.py --file b.py", "only once"),
        ("export -o a.md -o b.md", "only once"),
        ("export --since today", "only to --format brief"),
        ("export --format brief --steps", "--steps cannot apply to a brief"),
        ("export --format brief --thinking", "--thinking cannot apply to a brief"),
        ("export --format brief --images", "--images cannot apply to a brief"),
        ("export --format brief --since today --turn 1", "--turn cannot apply to --since"),
        ("export --format brief --all", "--all applies only"),
        ("export abc --format brief --since today --all", "with no SESSION"),
        ("list --since soon", "such as 12h"),
    ],
)
def test_a_flag_that_cannot_apply_is_refused(capsys, line, cause):
    with pytest.raises(SystemExit) as ending:
        parse(shlex.split(line))
    assert ending.value.code == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    "line",
    [
        "list --all --since 7d --reveal --json --cwd here --previous-path old",
        "list --agent codex --agent claude --location codex=here --location claude=there",
        "show abc --previous-path old --turn 2 --steps",
        "show a.jsonl --follow --steps --json --cwd here",
        "search word --file a.py --since 2h",
        "search word --tools --all",
        "export --turn 1 --steps --thinking --images -o a.txt --format md --force --json",
        "export -o -",
        "export --format brief --since yesterday --all --reveal --json -o notes/ --force",
        "export abc --format brief --since today",
        "doctor --all --json --agent codex",
        "serve --stdio",
    ],
)
def test_flags_that_can_apply_are_taken(line):
    assert parse(line.split()).command == line.split()[0]
