"""Patterns give the same result in every Python that we support.

Before 3.11.5, a possessive repeat of a group keeps what its last, failed attempt had taken: `(?:ab?c)*+` takes the `a`
of `ab`. Possessive repeats of one character or class are sound, and so is the atomic form `(?>(?:ab?c)*)`.
"""

import ast
import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from credentials import CASES, filled, lines_of
from project import ROOT
from session_outline.render.masking import mask_parts

PACKAGE = ROOT / "server" / "session_outline"
# The package's own `__init__` may need libraries that another interpreter lacks.
MASK_ALL = """
import json, sys, types
sys.modules["session_outline"] = package = types.ModuleType("session_outline")
package.__path__ = [sys.argv[1]]
from session_outline.render.masking import mask_parts
json.dump([mask_parts([text], True) for text in json.load(sys.stdin)], sys.stdout)
"""


def other_pythons():
    """`OTHER_PYTHONS` may list more, as `PATH` lists folders."""
    names = ["/usr/bin/python3", *(f"python3.{minor}" for minor in range(11, 16))]
    found = filter(None, map(shutil.which, [*names, *os.environ.get("OTHER_PYTHONS", "").split(os.pathsep)]))
    return sorted(set(map(os.path.realpath, found)) - {os.path.realpath(sys.executable)})


@pytest.mark.parametrize("python", other_pythons())
def test_another_python_masks_the_same(python):
    supported = subprocess.run([python, "-I", "-c", "import sys; sys.exit(sys.version_info < (3, 11))"], check=False)
    if supported.returncode:
        pytest.skip("it is too old, or does not run")
    texts = ["".join(case) for form in lines_of(CASES / "secrets.txt") for case in filled(form)]
    texts += lines_of(CASES / "look_alikes.txt")
    texts.append("\n".join(["-----BEGIN " + "PRIVATE KEY-----", "q7Rt" * 16, "abc=", "-----END PRIVATE KEY-----"]))
    command = [python, "-I", "-B", "-W", "error", "-c", MASK_ALL, PACKAGE]
    done = subprocess.run(command, input=json.dumps(texts), capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == [mask_parts([text], True) for text in texts]


def test_no_pattern_in_the_package_repeats_a_group_possessively():
    faulty = []
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
                text = node.value if isinstance(node.value, str) else node.value.decode("latin-1")
                without_classes = re.sub(r"\\.|\[(?:\\.|[^\]\\])+\]", "x", text)
                if re.search(r"\)(?:[*+?]|\{[\d,]+\})\+", without_classes):
                    faulty.append(f"{path.name}:{node.lineno}")
    assert faulty == []
