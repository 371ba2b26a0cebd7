"""Where in Claude Code's files a search's words can stand."""

import re
from collections.abc import Collection

from ...model.byte_search import find
from ...model.jobs import Job
from ...system.folders import scan
from ..formats.raw_files import RawFiles, Ties
from . import heads
from .agent_folder import listed
from .files import SessionFiles

_TIES = Ties(
    naming=re.compile(rb'"tool_use_id": ?"([^"]*+)"'),
    opening_mark=b'"tool_use"',
    opening=re.compile(rb'"type": ?"tool_use", ?"id": ?"([^"]*+)"'),
    reach=3,
)
_PASTE = b"<pasted_content"
_NEVER_SHOWN = (heads.PROGRESS, heads.ATTACHMENT, heads.BOOKS)
_IN_DIALOGS = (b'"userFeedback"', b'"plan"', b'"answers"', b'"annotations"', b'"response"')
"""Keys of a result that may hold what the user typed."""


def raw_text_of(transcripts: list[str], files: SessionFiles, with_work: bool) -> Job[RawFiles]:
    side_files: dict[str, Collection[str]] = {}
    folders = yield from files.folders("subagents")
    for folder in folders:
        listing = yield from listed(folder)
        side_files[folder] = listing.agents.values()
        folders += listing.subfolders.values()
    # 2.0 keeps the subagents of all sessions in the project's folder, and a session can name any of them.
    side_files[files.project] = (yield from listed(files.project)).agents.values()
    if not with_work:
        return RawFiles(transcripts, side_files, _said_part, (_PASTE,))
    for folder in (yield from files.folders("tool-results")):
        side_files[folder] = [item.path for item in scan(folder, []) if item.is_file(follow_symlinks=False)]
    return RawFiles(transcripts, side_files, _shown_part, (_PASTE,), (b"<persisted-output>",), _TIES, _is_reply)


def _shown_part(line: bytes) -> bytes:
    return b"" if heads.head_of(line) in _NEVER_SHOWN else _without_base64(line)


def _said_part(line: bytes) -> bytes:
    return _without_base64(line) if _may_be_said(line) else b""


def _without_base64(line: bytes) -> bytes:
    """Images and the signatures of thoughts have every short word by chance. A call's input can have any keys."""
    if find(line, b'"tool_use"') >= 0:
        return line
    before, _, signed = heads.without_images(line).partition(b'"signature":"')
    return before + signed[max(signed.find(b'"'), 0) :]


def _is_reply(line: bytes) -> bool:
    is_text = heads.head_of(line) in (heads.TEXT, heads.THINKING)
    return is_text and find(line, b'"type":"tool_use"') < 0 and find(line, b"isApiError") < 0


def _may_be_said(line: bytes) -> bool:
    """False only for a line that adds no text to the conversation."""
    head = heads.HEAD.match(line)
    if head is None or heads.has_another_record(line, head.end()):
        return True
    if head.lastindex == heads.RESULT:
        return not heads.is_one_result(line, head.end()) or any(find(line, key) >= 0 for key in _IN_DIALOGS)
    if head.lastindex in (heads.CALL, heads.EDIT):
        return find(line, b'"type":"t', head.end()) >= 0  # Another block may be text.
    return head.lastindex not in _NEVER_SHOWN
