"""Where in Codex's files a search's words can stand."""

import re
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
    return RawFiles(transcripts, {path: [path] for path in children}, searched_part, (_DIRECTIVE,), ties=_TIES)


def _searched_part(other_events: tuple[bytes, ...], line: bytes) -> bytes:
    head = HEAD.match(line)
    if head is None or rfind(line, RECORD_START) > 0:
        return line
    return b"" if head["item"] in _ENCRYPTED or head["event"] in other_events else line
