"""Codex's tool calls and step events as calls."""

import re
import shlex

from ...model.edits import Edit
from ...model.lazy import lazy_pattern
from ...model.records import Record, mapping, string, strings
from ...model.work import Call, Outcome
from ..formats.calls import plain_call
from ..formats.patches import edits_in
from .dialogs import ASKS, REFUSAL, questions_of, reason_in
from .edits import edit_of
from .events import arguments_of, content_text, output_of
from .scripts import SCRIPT

_FAILED = lazy_pattern(
    r"Script (?:failed|error)|apply_patch verification failed|collab \w+ failed|failed to|error|unsupported call", re.I
)
_STATES: dict[str, Outcome] = {"failed": "failed", "declined": "refused", "in_progress": "pending"}


def model_call(kind: str, body: Record, at: int) -> Call:
    arguments = arguments_of(body)
    call = plain_call(string(body.get("name")) or kind.removeprefix("model:").removesuffix("_call"), arguments, at)
    paths = [edit.path for edit in patched(call)]
    call.target = ", ".join(paths) or _command(mapping(arguments).get("command")) or call.target or string(arguments)
    if call.name in ASKS and (questions := questions_of(arguments)):
        call.questions, call.target = questions, questions[0].text
    call.target = call.target or string(body.get("revised_prompt"))
    if kind in ("model:web_search_call", "model:image_generation_call"):
        call.outcome = _STATES.get(string(body.get("status")), "ok")
    return call


def finish(call: Call, body: Record) -> None:
    text, code = output_of(body)
    call.output = text
    if text.startswith("aborted"):
        call.outcome = "interrupted"
    elif code != 0 and REFUSAL.match(text):
        call.outcome, call.feedback = "refused", reason_in(text)
    elif code or (code is None and _FAILED.match(text)):
        call.outcome = "failed"
    else:
        call.outcome = "ok"
    if call.questions:
        call.questions = questions_of(call.input, body.get("output"))
    call.edits = patched(call) if call.outcome == "ok" else []


def event_call(kind: str, body: Record, at: int) -> Call:
    outcome = _STATES.get(string(body.get("status")), "ok")
    went_wrong = body.get("exit_code") or body.get("success") is False or mapping(body.get("result")).get("isError")
    if outcome == "ok" and went_wrong:
        outcome = "failed"
    match kind:
        case "CommandExecution":
            command = _command(body.get("command"))
            return Call("shell", command, {"command": command}, at, outcome, string(body.get("aggregated_output")))
        case "FileChange":
            return _file_change(body, at, outcome)
        case "ImageView":
            path = string(body.get("path"))
            return Call("view_image", path, {"path": path}, at, outcome)
        case "ImageGeneration":
            prompt = string(body.get("revised_prompt"))
            return Call("image_generation", prompt, {"prompt": prompt}, at, outcome, string(body.get("saved_path")))
    names = (string(body.get(key)) for key in ("server", "namespace", "tool", "name", "kind"))
    call = plain_call(".".join(filter(None, names)) or kind, body.get("arguments") or body.get("action") or "", at)
    call.target, call.outcome = call.target or string(body.get("query")), outcome
    call.output = content_text(_result_of(body))
    return call


def _result_of(body: Record) -> object:
    error = body.get("error")
    results = (mapping(body.get("result")).get("content"), *map(body.get, ("results", "content_items", "output")))
    return next(filter(None, results), None) or mapping(error).get("message") or error


def _file_change(body: Record, at: int, outcome: Outcome) -> Call:
    changes = mapping(body.get("changes"))
    asked = {path: mapping(item).get("unified_diff") or mapping(item).get("content") for path, item in changes.items()}
    output = string(body.get("stdout")) + string(body.get("stderr"))
    call = Call("apply_patch", ", ".join(changes), asked, at, outcome, output)
    if outcome == "ok":
        call.edits = [edit_of(path, mapping(change)) for path, change in changes.items()]
    return call


def patched(call: Call) -> list[Edit]:
    return [] if call.name == SCRIPT else edits_in(call.input)


def _command(value: object) -> str:
    words = strings(value)
    return words[-1] if len(words) == 3 and words[1] in ("-lc", "-c", "-Command") else shlex.join(words)
