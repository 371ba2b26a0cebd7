"""Where in Codex's files a search's words can stand."""

import re
from collections.abc import Collection
from functools import partial

from ...model.byte_search import rfind
from ..formats.raw_files import RawFiles, Ties
from .kinds import HEAD, RECORD_START

_TASK = re.compile(rb'"turn_id": ?"([^"]++)"')
_TIES = Ties(naming=_TASK, opening_mark=b'"task_started"', opening=_TASK)
_DIRECTIVE = b":codex-"
_ENCRYPTED = (b"reasoning", b"compaction")
"""The model's copies, which have every short word by chance."""
_STEPS = (b"CommandExecution", b"exec_command_end", b"FileChange", b"patch_apply_end", b"McpToolCall")


def raw_text_of(transcripts: list[str], children: list[str], with_work: bool) -> RawFiles:
    searched_part = partial(_searched_part, () if with_work else _STEPS)
    side_files: dict[str, Collection[str]] = {path: [path] for path in children}
    return RawFiles(transcripts, side_files, searched_part, (_DIRECTIVE,), ties=_TIES, is_reply=_is_reply)


def _is_reply(line: bytes) -> bool:
    head = _only_head(line)
    if head is None:
        return False
    return head["event"] in (b"AgentMessage", b"agent_message") or head.group("item", "name") == (
        b"message",
        b"assistant",
    )


def _only_head(line: bytes) -> re.Match[bytes] | None:
    """None if a second record may begin in the line."""
    return None if rfind(line, RECORD_START) > 0 else HEAD.match(line)


def _searched_part(other_events: tuple[bytes, ...], line: bytes) -> bytes:
    head = _only_head(line)
    if head is None:
        return line
    return b"" if head["item"] in _ENCRYPTED or head["event"] in other_events else line
