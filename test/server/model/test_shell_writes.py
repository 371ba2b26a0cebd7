"""Which commands evidently write files."""

import pytest

from session_outline.model.shell_writes import writes_files

WRITING = [
    "sed -i 's/0.2/0.25/' tax.py",
    "sed -E -i.bak 's/a;b/c/' a",
    "perl -pi -e 's/a/b/' a",
    "echo 'Prices include tax.' >> README.md",
    'make >"build log" 2>&1',
    "cat > CHANGES.md <<'X'\n# It's new\nX\ngit add -A",
    "cat <<X > a\ntext\nX",
    "cd src && rm old.txt",
    "git -C src mv a b",
    "git checkout -- a",
    "ls | xargs -n1 rm",
    "find . -name '*.bak' -delete",
    "echo a | sudo tee -a b",
    "patch -p1 < fix.diff",
    "for f in *; do mv $f $f.old; done",
]
READING = [
    "sed -n '1,5p' my-index.py",
    "make >/dev/null 2>&1",
    'ls 2> "/dev/null"',
    "echo oops >&2",
    "grep -i 'a > b; rm c' a",
    "python3 - <<'X'\nprint(1 > 0)\nrm = 1\nX",
    "git commit -qm 'Tidy up'",
    "git apply --check fix.diff",
    "docker run --rm image",
    "ls # a > b",
    "[[ a > b ]] && echo $((2 > 1))",
    "make | tee /dev/stderr",
]


@pytest.mark.parametrize("command", WRITING)
def test_commands_that_write(command):
    assert writes_files(command)


@pytest.mark.parametrize("command", READING)
def test_commands_that_do_not(command):
    assert not writes_files(command)
