"""The edits in the results of Claude Code's tools."""

from collections.abc import Iterator

from ...model.edits import Doubt, Edit, Hunk, Replacement, Text, side_of, whole_text
from ...model.lazy import lazy_pattern
from ...model.paths import comparable, file_name, is_within, join
from ...model.records import Record, count, mapping, mappings, moment, string, strings
from ..formats.calls import asked_edits, path_in
from ..formats.patches import hunk_of

EDIT_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
SHELL_MARKS = (b'"bashEditDiff"', b'"staleReadFileStateHint"')
EDIT_MARKS = (b'"old_string"', b'"Write"', b'"notebook_path"', b'"structuredPatch"', *SHELL_MARKS)
"""For each edit there is a line with the file's name and one of these. A shell edit's has one of `SHELL_MARKS`."""

_CONTEXT = 3
_HINT = lazy_pattern(r"you've previously read: (.+?)(?:,? and \d+ more)?\. Call Read")
_HALF_WRITTEN = lazy_pattern(r"\.tmp\.\d+\.[0-9a-f]+$")
"""Where another agent was saving a file while a command's changes were noted."""
_COPIES = lazy_pattern(
    r"(?:^|[;&|(\n]) *(?:mv|cp|rsync|unzip|tar"
    r"|git(?: -[Cc] \S+)* (?:checkout|switch|restore|reset|stash|pull|merge|rebase|cherry-pick|revert|mv|am))\s"
)


def edits_made(tool: str, arguments: Record, record: Record) -> list[Edit]:
    """Those of a call that succeeded. `record` holds its result."""
    details = mapping(record.get("toolUseResult"))
    if tool not in EDIT_TOOLS:
        edits = _shell_edits(string(arguments.get("command")), details, string(record.get("cwd")))
    elif (path := path_in(arguments)) and not _is_plan(path, record):
        edits = [_tool_edit(tool, path, arguments, details, record)]
    else:
        edits = []
    return [edit._replace(time=moment(record.get("timestamp"))) for edit in edits]


def edits_in_line(record: Record) -> Iterator[tuple[str, list[Edit]]]:
    """What a call asks for, or what a result has of it, known from that line alone."""
    details = mapping(record.get("toolUseResult"))
    for block in mappings(mapping(record.get("message")).get("content")):
        arguments, call_id = mapping(block.get("input")), string(block.get("id") or block.get("tool_use_id"))
        if block.get("name") in EDIT_TOOLS:
            yield call_id, asked_edits(string(block.get("name")), arguments) or [Edit(path_in(arguments))]
        elif block.get("type") != "tool_result":
            continue
        elif hunks := _hunks(details.get("structuredPatch"), Doubt.TABS):
            yield call_id, [Edit(string(details.get("filePath")), hunks=hunks)]
        elif edits := _shell_edits("", details, string(record.get("cwd"))):
            yield call_id, edits


def _is_plan(path: str, record: Record) -> bool:
    """Plan mode's file is named for the session's slug, and is in the configuration's folder unless that is set."""
    if not path.endswith(".md"):
        return False
    slug, cwd = string(record.get("slug")), string(record.get("cwd"))
    if slug and (file_name(path) == f"{slug}.md" or file_name(path).startswith(f"{slug}-agent-")):
        return True
    folder = comparable(join(cwd, path)).rpartition("/")[0]
    return folder.endswith("/.claude/plans") and not is_within(folder, comparable(cwd))


def _tool_edit(tool: str, path: str, arguments: Record, details: Record, record: Record) -> Edit:
    original = details.get("originalFile", details.get("originalFileContents", details.get("original_file")))
    before = _text(path, original, Doubt.ENDING)
    hunks = _hunks(details.get("structuredPatch"), Doubt.TABS)
    if tool == "NotebookEdit":
        return Edit(path, before=before, after=_text(path, details.get("updated_file") or None, Doubt.ENDING))
    if tool == "Write":
        # The result's text is the one written: the user may have changed it before accepting it.
        after = _text(path, details.get("content", arguments.get("content")), Doubt.NONE)
        if details.get("type") == "create" or (not details and _says_created(record)):
            return Edit(path, "create", after=after)
        return Edit(path, hunks=() if before else hunks, before=before, after=after)
    replacements = _replacements(arguments, details)
    if not replacements[0].old and not original and not side_of(hunks, "-"):
        made = _text(path, replacements[0].new, Doubt.NONE) if len(replacements) == 1 else None
        return Edit(path, "create", replacements=replacements, after=made)
    # An empty text is also how some versions leave out a large one.
    return Edit(path, hunks=hunks, replacements=replacements, before=before if original else None)


def _says_created(record: Record) -> bool:
    """A workflow's agents record only a result's words."""
    blocks = mappings(mapping(record.get("message")).get("content"))
    return any(string(block.get("content")).startswith("File created successfully") for block in blocks)


def _text(path: str, value: object, doubt: Doubt) -> Text | None:
    return whole_text(path, value, doubt) if type(value) is str else None


def _replacements(arguments: Record, details: Record) -> tuple[Replacement, ...]:
    names = {"oldString": "old_string", "newString": "new_string"}
    applied = {name: details[key] for key, name in names.items() if type(details.get(key)) is str}
    return tuple(
        Replacement(string(part.get("old_string")), string(part.get("new_string")), bool(part.get("replace_all")))
        for part in mappings(arguments.get("edits")) or [arguments | applied]
    )


def _hunks(patch: object, doubt: Doubt) -> tuple[Hunk, ...]:
    hunks = [hunk for item in mappings(patch) if (hunk := _hunk(item, doubt)).lines]
    if hunks and _reaches_the_end(hunks[-1]):
        hunks[-1] = hunks[-1]._replace(at_end=True)
    return tuple(hunks)


def _hunk(item: Record, doubt: Doubt) -> Hunk:
    hunk = hunk_of(strings(item.get("lines")), doubt=doubt)
    # git's output is trimmed, which drops blank lines of context at its end.
    signs = _signs(hunk)
    lacking = count(item.get("oldLines")) - signs.count(" ") - signs.count("-")
    if 0 < lacking <= _CONTEXT and lacking == count(item.get("newLines")) - signs.count(" ") - signs.count("+"):
        hunk = hunk._replace(lines=hunk.lines + (" \n",) * lacking)
    return hunk._replace(start=max(count(item.get("oldStart")) - 1, 0)) if "oldStart" in item else hunk


def _signs(hunk: Hunk) -> str:
    return "".join([line[0] for line in hunk.lines])


def _reaches_the_end(hunk: Hunk) -> bool:
    """A hunk has three lines of context on each side, unless the file has no more."""
    signs, full = _signs(hunk), " " * _CONTEXT
    return (hunk.start == 0 or signs.startswith(full)) and not signs.endswith(full)


def _shell_edits(command: str, details: Record, cwd: str) -> list[Edit]:
    diff = mapping(details.get("bashEditDiff"))
    if diff:
        edits = _with_moves(_from_diff(diff))
    elif hint := _HINT.search(string(details.get("staleReadFileStateHint"))):
        edits = [Edit(join(cwd, path)) for path in hint[1].split(", ")]
    else:
        return []
    # A command that also writes text of its own may have copied one file and written another.
    copies = bool(_COPIES.search(command + " "))
    return [edit._replace(copied=edit.copied or (copies and not _is_spelt_out(edit, command))) for edit in edits]


def _is_spelt_out(edit: Edit, command: str) -> bool:
    added = [line[1:].strip() for hunk in edit.hunks for line in hunk.lines if line[0] == "+"]
    return any(added) and all(line in command for line in added)


def _from_diff(diff: Record) -> list[Edit]:
    created, deleted = set(strings(diff.get("createdFiles"))), set(strings(diff.get("deletedFiles")))
    files = {string(file.get("filePath")): file for file in mappings(diff.get("files"))}
    edits = []
    for path in dict.fromkeys([*files, *strings(diff.get("changedFiles"))]):
        if not path or _HALF_WRITTEN.search(path):
            continue
        file = files.get(path, {})
        hunks = _trimmed(_hunks(file.get("hunks"), Doubt.NONE))
        empty = Text(()) if file and not hunks else None
        if file.get("created") or path in created:
            edits.append(Edit(path, "create", hunks, after=empty))
        elif file.get("deleted") or path in deleted:
            edits.append(Edit(path, "delete", hunks, before=empty))
        else:
            edits.append(Edit(path, hunks=hunks))
    return edits


def _trimmed(hunks: tuple[Hunk, ...]) -> tuple[Hunk, ...]:
    return (*hunks[:-1], hunks[-1]._replace(doubt=Doubt.TRAILING)) if hunks else ()


def _with_moves(edits: list[Edit]) -> list[Edit]:
    """A move is recorded as a deletion and a creation, of the same text or, where that is left out, the same name."""

    def likeness(edit: Edit) -> object:
        return tuple(line[1:].rstrip() for hunk in edit.hunks for line in hunk.lines) or file_name(edit.path)

    sources = {likeness(edit): edit.path for edit in edits if edit.kind == "delete"}
    return [
        edit._replace(moved_from=sources[likeness(edit)], copied=True)
        if edit.kind == "create" and likeness(edit) in sources
        else edit
        for edit in edits
    ]
