"""The older plain-text transcripts, as records of the newer form.

Nothing in them is escaped. A line that looks like a mark may be part of a prompt, or of a file that was written.
"""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from ...model.lazy import lazy_pattern
from ...model.records import Record, decode
from .prompts import is_numbered

_USER, _ASSISTANT, _THINKING, _CALL, _RESULT = "user:", "assistant:", "Thinking", "Tool call", "Tool result"
_MARK = lazy_pattern(r"^(user:|assistant:)[ \t]*$|^\[(Thinking|Tool call|Tool result)\] ?", re.MULTILINE)
_ARGUMENT = lazy_pattern(r"[ \t]++([\w-]++)[:=] ?")
_ARGUMENT_AFTER_TEXT = lazy_pattern(r"  ([\w-]++): ?")
_OF_EDIT = ("path", "old_string", "new_string", "replace_all")
_OF_SHELL = ("description", "working_directory", "block_until_ms", "timeout", "is_background", "required_permissions")
_MAY_FOLLOW = {
    "old_string": _OF_EDIT,
    "new_string": _OF_EDIT,
    "contents": ("path",),
    "command": _OF_SHELL,
    "prompt": ("description", "subagent_type", "model", "readonly", "resume", "run_in_background"),
    "plan": ("name", "overview", "todos"),
}
"""For each argument that is free text, the only names that can end it."""
_JSON_ARGUMENTS = ("todos", "questions", "merge", "replace_all")
_LIST_ITEM = lazy_pattern(r"\s|[-*+•] |\d+[.)] |\|")
_FENCE = "```"


class _Part(NamedTuple):
    mark: str
    line: str
    """The mark as it is written."""
    body: str
    number: int | None
    """What its key is made from, if it is a user's message."""


def text_records(text: str) -> Iterator[Record]:
    for part, following in pairwise(chain(_joined(text), [_Part("", "", "", None)])):
        if part.mark == _USER:
            yield {"role": "user", "number": part.number, "message": {"content": [_text(part.body)]}}
        else:
            yield {"role": "assistant", "message": {"content": _blocks(part, following.mark)}}


def _parts(text: str) -> Iterator[_Part]:
    numbered = 0
    for match, following in pairwise(chain(_MARK.finditer(text), [None])):
        assert match
        mark, body = match[1] or match[2], text[match.end() : following.start() if following else None]
        number = None
        if mark == _USER and body.strip("\n") and is_numbered(body.strip("\n")):
            number = numbered
            numbered += 1
        yield _Part(mark, match[0], body, number)


def _joined(text: str) -> Iterator[_Part]:
    """The parts, with those that only look like one put back into the part before them."""
    has_queries = "<user_query>" in text
    closings_left = text.count("</user_query>")
    current: _Part | None = None
    pieces: list[str] = []
    in_query = False
    for part in _parts(text):
        is_quoted = in_query and closings_left > 0 and not part.body.lstrip().startswith("<user_query>")
        if current and (is_quoted or _is_text(part, current, pieces[-1], has_queries)):
            pieces += (part.line, part.body)
        else:
            if current:
                yield current._replace(body="".join(pieces))
            current, pieces, in_query = part, [part.body], part.mark == _USER and "<user_query>" in part.body
        closings = part.body.count("</user_query>")
        closings_left -= closings
        in_query = in_query and not closings
    if current:
        yield current._replace(body="".join(pieces))


def _is_text(part: _Part, current: _Part, before: str, has_queries: bool) -> bool:
    """Whether a role's line is a key in something like YAML. A real one has a blank line before it."""
    if part.mark not in (_USER, _ASSISTANT) or "<user_query>" in part.body or current.mark == _USER:
        return False
    if part.mark == _USER and part.body.lstrip().startswith("<"):
        return False
    if part.body.startswith(("\n ", "\n\t")):
        return has_queries
    return current.mark == _CALL and has_queries and (part.mark == _USER or not before.endswith("\n\n"))


def _blocks(part: _Part, following: str) -> list[Record]:
    if part.mark == _THINKING:
        thinking, reply = _split_thinking(part.body.strip("\n"), call_follows=following == _CALL)
        return [{"type": "thinking", "thinking": thinking}, _text(reply)]
    if part.mark == _ASSISTANT:
        thinking, closing, reply = part.body.partition("</think>")
        if closing and thinking.lstrip().startswith("<think>"):
            return [{"type": "thinking", "thinking": thinking.replace("<think>", "", 1).strip()}, _text(reply)]
        return [_text(part.body)]
    name, _, rest = part.body.partition("\n")
    # One line break ends the last line, and another sets off anything but a further call.
    rest = rest.removesuffix("\n")
    if following != _CALL:
        rest = rest.removesuffix("\n")
    lines = rest.split("\n")
    if part.mark == _RESULT:
        return [_text("\n".join(lines[_indented(lines) :]))]
    arguments, after = _arguments(lines, is_closed=following in (_CALL, _RESULT))
    return [{"type": "tool_use", "name": name.strip(), "input": arguments}, _text(after)]


def _text(text: str) -> Record:
    return {"type": "text", "text": text.strip("\n")}


def _indented(lines: list[str]) -> int:
    return next((index for index, line in enumerate(lines) if line[:1].strip()), len(lines))


def _arguments(lines: list[str], is_closed: bool) -> tuple[Record, str]:
    """A call's arguments, and the agent's text after them. Only the first line of a value is indented."""
    last_use = {match[1]: index for index, line in enumerate(lines) if (match := _ARGUMENT_AFTER_TEXT.match(line))}
    values: dict[str, list[str]] = {}
    name, after = "", ""
    for index, line in enumerate(lines):
        match = _ARGUMENT.match(line)
        if match and name in _MAY_FOLLOW and (match[1] not in _MAY_FOLLOW[name] or last_use.get(match[1]) != index):
            match = None
        if match and match[1] not in values:
            name = match[1]
            values[name] = [line[match.end() :]]
        elif name in _MAY_FOLLOW or (is_closed and name not in ("", "path")):
            values[name].append(line)
        elif line[:1].strip():
            after = "\n".join(lines[index:])
            break
    return {name: _value(name, "\n".join(value)) for name, value in values.items()}, after


def _value(name: str, text: str) -> object:
    parsed = decode(b'{"value":%b}' % text.encode()) if name in _JSON_ARGUMENTS else None
    return parsed["value"] if parsed else text


def _split_thinking(text: str, call_follows: bool) -> tuple[str, str]:
    """Blank lines part the paragraphs of thinking. The reply begins after a single break that is not in a list."""
    lines = text.split("\n")
    first_list = None
    in_code = False
    for index, (previous, line) in enumerate(pairwise(lines), 1):
        in_code ^= previous.lstrip().startswith(_FENCE)
        introduces = previous.rstrip("* ").endswith(":") or previous.startswith("#")
        if in_code or introduces or not previous.strip() or not line.strip():
            continue
        if not _LIST_ITEM.match(line) and not line.startswith(_FENCE):
            return "\n".join(lines[:index]), "\n".join(lines[index:])
        if first_list is None and not _LIST_ITEM.match(previous):
            first_list = index
    if call_follows:
        return text, ""
    if first_list is not None:
        return "\n".join(lines[:first_list]), "\n".join(lines[first_list:])
    # A reply may itself begin with a blank line.
    thinking, gap, reply = text.rpartition("\n\n\n")
    return (thinking, reply) if gap else (text, "")
