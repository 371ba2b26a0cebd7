"""Code mode: the model's only tool runs a JavaScript program, which calls the real tools."""

import re

from ...model.lazy import lazy_pattern
from ..formats.patches import BEGIN_PATCH, edits_from_patch

SCRIPT = "exec"
# A literal that is never closed matches too. Otherwise each quote in it would begin another scan to its end.
_LITERAL = "|".join([r'"(?>(?:[^"\\\n]++|\\.)*)"?', r"'(?>(?:[^'\\\n]++|\\.)*)'?", r"`(?>(?:[^`\\]++|\\.)*)`?"])
_TOKEN = lazy_pattern(
    rf"""(?<![\w"'])["']?(?:cmd|command)["']?\s*+[:=]\s*+(?P<command>{_LITERAL})"""
    rf"|\btools\.(?P<tool>\w++)|(?P<text>{_LITERAL})",
    re.DOTALL,
)
_ESCAPE = lazy_pattern(r"\\(?:u(?![dD][89a-fA-F])([0-9A-Fa-f]{4})|(.))", re.DOTALL)
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "u": "\\u"}


def read_script(program: str) -> tuple[list[str], str]:
    """The commands that a program spells out, and a line that says what it does."""
    commands: list[str] = []
    paths: list[str] = []
    tools: list[str] = []
    for command, tool, text in _TOKEN.findall(program):
        if command:
            commands.append(_value(command))
        elif tool:
            tools.append(tool)
        elif BEGIN_PATCH in text:
            paths += [edit.path for edit in edits_from_patch(_value(text))]
    if not tools:
        return [], program
    return commands, "; ".join(commands) or ", ".join(paths or dict.fromkeys(tools))


def _value(literal: str) -> str:
    return _ESCAPE.sub(_unescaped, literal[1:-1])


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else _CONTROLS.get(escape[2], escape[2])
