"""What can be read from a tool call's arguments, which agents name much alike."""

from ...model.edits import Edit, Replacement, whole_text
from ...model.lazy import lazy_pattern
from ...model.records import Record, decode, leaves, mapping, mappings, string
from ...model.work import Call, Image, Todo
from .patches import BEGIN_PATCH, edits_from_patch

_PATHS = ("file_path", "notebook_path", "target_file", "relativeWorkspacePath", "targetFile", "filePath", "path")
_TARGETS = (
    *("command", "cmd", "pattern", "glob_pattern", "query", "search_term", "url", *_PATHS),
    *("skill", "subject", "description", "message", "name", "prompt"),
)
_REPLACES = ("Edit", "MultiEdit", "StrReplace", "search_replace", "replace", "edit")
_WRITES = ("Write", "write", "write_file")
_CHANGES = ("edit_file", "edit_file_v2")
_DELETES = ("delete_file", "Delete")
_PATCHED = lazy_pattern(r"\n\*\*\* (?:Add|Update|Delete) File: (.+)(?:\n\*\*\* Move to: (.+))?")


def plain_call(name: str, arguments: object, at: int) -> Call:
    fields = mapping(arguments)
    call = Call(name or "Tool", _first(fields, _TARGETS), arguments, at)
    if items := mappings(fields.get("todos") or fields.get("plan")):
        call.todos = [todo(_first(item, ("content", "step")), item.get("status")) for item in items]
    return call


def asked_edits(name: str, arguments: object) -> list[Edit]:
    """The edits that a call asks for. Whether they were made is for its result to say."""
    fields = mapping(arguments)
    if "patch" in name.lower():
        return edits_from_patch(next((text for text in leaves(arguments) if BEGIN_PATCH in text), ""))
    if not (path := path_in(fields)):
        return []
    if name in _REPLACES:
        return [Edit(path, replacements=tuple(map(_replacement, mappings(fields.get("edits")) or [fields])))]
    if name in _WRITES:
        has_text = any(type(fields.get(key)) is str for key in ("content", "contents"))
        return [Edit(path, after=whole_text(path, _first(fields, ("content", "contents"))) if has_text else None)]
    if name in _DELETES:
        return [Edit(path, "delete")]
    return [Edit(path)] if name in _CHANGES else []


def _replacement(fields: Record) -> Replacement:
    old, new = _first(fields, ("old_string", "oldString")), _first(fields, ("new_string", "newString"))
    return Replacement(old, new, bool(fields.get("replace_all") or fields.get("replaceAll")))


def asked_paths(name: str, arguments: object) -> list[str]:
    """The paths of `asked_edits`."""
    if "patch" in name.lower():
        return patched_paths(arguments)
    return [edit.path for edit in asked_edits(name, arguments)]


def patched_paths(arguments: object) -> list[str]:
    """The paths of `edits_in`, for an outline, which has no use for their hunks."""
    patches = (text for text in leaves(arguments) if BEGIN_PATCH in text)
    return [(moved_to or path).strip() for patch in patches for path, moved_to in _PATCHED.findall(patch)]


def path_in(arguments: Record) -> str:
    return _first(arguments, _PATHS)


def unwrapped(value: object) -> object:
    """An object that was stored as JSON text, or else the value as it is."""
    if type(value) is str and value.startswith("{"):
        return decode(value.encode()) or value
    return value


def todo(text: str, status: object) -> Todo:
    match status:
        case "completed":
            return Todo(text, "done")
        case "in_progress":
            return Todo(text, "active")
    return Todo(text, "pending")


def images_in(content: object) -> list[Image]:
    sources = [mapping(block.get("source")) for block in mappings(content) if block.get("type") == "image"]
    return [Image(string(source.get("data"))) for source in sources]


def _first(fields: Record, keys: tuple[str, ...]) -> str:
    for key in keys:
        if key in fields and (text := string(fields[key])):
            return text
    return ""
