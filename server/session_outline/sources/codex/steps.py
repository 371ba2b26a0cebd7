"""Codex's tool calls and step events as calls."""

import re
import shlex

from ...model.edits import Edit
from ...model.records import Record, mapping, mappings, pretty, string, strings
from ...model.session import Call, Outcome
from ..formats.calls import plain_call, unwrapped
from ..formats.patches import edits_in
from .edits import edit_of
from .events import arguments_of

SCRIPT = "exec"
"""In code mode the only tool. Its input is a program, and events tell what that did."""
_EXIT = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,9})$", re.MULTILINE)
_FAILED = re.compile(r"Script (?:failed|error)|apply_patch verification failed|failed to|error|unsupported call", re.I)
_REFUSED = re.compile(r".{0,40}rejected by (?:the )?user")
_STATES: dict[str, Outcome] = {"failed": "failed", "declined": "refused", "in_progress": "pending"}


def model_call(kind: str, body: Record, at: int) -> Call:
    arguments = arguments_of(body)
    call = plain_call(string(body.get("name")) or kind.removeprefix("model:").removesuffix("_call"), arguments, at)
    paths = [edit.path for edit in _patched(call)]
    call.target = ", ".join(paths) or _command(mapping(arguments).get("command")) or call.target or string(arguments)
    if kind in ("model:web_search_call", "model:image_generation_call"):
        call.outcome = _STATES.get(string(body.get("status")), "ok")
    return call


def finish(call: Call, body: Record) -> None:
    output = unwrapped(body.get("output"))
    code = mapping(mapping(output).get("metadata")).get("exit_code")
    text = string(mapping(output).get("output")) or _text(output)
    head, separator, rest = text.partition("Output:\n")
    if code is None and separator and (exited := _EXIT.search(head[:500])):
        code, text = int(exited[1]), rest
    call.output = text
    if text.startswith("aborted"):
        call.outcome = "interrupted"
    elif _REFUSED.match(text):
        call.outcome = "refused"
    else:
        call.outcome = "failed" if code or (code is None and _FAILED.match(text)) else "ok"
    call.edits = _patched(call) if call.outcome == "ok" else []


def event_call(kind: str, body: Record, at: int) -> Call:
    outcome = _STATES.get(string(body.get("status")), "ok")
    if kind == "CommandExecution":
        command = _command(body.get("command"))
        outcome = "failed" if outcome == "ok" and body.get("exit_code") else outcome
        return Call("shell", command, {"command": command}, at, outcome, string(body.get("aggregated_output")))
    if kind == "FileChange":
        changes = mapping(body.get("changes"))
        edits = [edit_of(path, mapping(change)) for path, change in changes.items()]
        outcome = "failed" if outcome == "ok" and body.get("success") is False else outcome
        output = string(body.get("stdout")) + string(body.get("stderr"))
        asked = {
            path: mapping(item).get("unified_diff") or mapping(item).get("content") for path, item in changes.items()
        }
        return Call("apply_patch", ", ".join(changes), asked, at, outcome, output, edits=edits * (outcome == "ok"))
    if kind == "Plan":
        return Call("plan", "", "", at, "unrecorded", plan=string(body.get("text")) or None)
    name = ".".join(filter(None, (string(body.get(key)) for key in ("server", "tool", "kind")))) or kind
    call = plain_call(name, body.get("arguments") or body.get("action") or "", at)
    call.target, call.outcome = call.target or string(body.get("query")), outcome
    call.output = _text(mapping(body.get("result")).get("content") or body.get("results") or "")
    return call


def _patched(call: Call) -> list[Edit]:
    return [] if call.name == SCRIPT else edits_in(call.input)


def _command(value: object) -> str:
    words = strings(value)
    return words[-1] if len(words) == 3 and words[1] in ("-lc", "-c", "-Command") else shlex.join(words)


def _text(output: object) -> str:
    parts = [string(part.get("text")) or pretty(part) for part in mappings(output) if "image_url" not in part]
    return "".join(part if part.endswith("\n") else part + "\n" for part in parts) if parts else pretty(output or "")
