"""The fast pass: the outline that parsing every line gives, from as few of their bytes as will do.

A crash can leave two records on one line, so a line is skipped only if no other record starts in it.
"""

import re

from ...model.byte_search import find, rfind
from ...model.records import decode
from ...model.session import USED, ignored
from ..formats.jsonl import Parser
from .heads import (
    ATTACHMENT,
    BLOCK,
    BOOKS,
    CALL,
    CALL_ID,
    EDIT,
    HEAD,
    PROGRESS,
    RESPONSE,
    RESULT,
    SIDECHAIN,
    TEXT,
    has_another_record,
    is_one_result,
    without_images,
)
from .replies import NO_RESPONSE, Replies, Said

IGNORED = {
    PROGRESS: ignored("progress"),
    ATTACHMENT: ignored("injected attachment"),
    SIDECHAIN: ignored("a subagent's"),
    BOOKS: ignored("bookkeeping"),
}
_CALLS = frozenset((CALL, EDIT))
_CLOSE_BRACE, _RETURN = b"}\r"
_LONG_LINE = 32 << 10

_NEXT_BLOCK = b'"type":"t'
"""Opens a `text`, `thinking` or `tool_use` block. A line nearly always has one block, but may have more."""
_IS_ASSISTANT = b',"type":"assistant","uuid":"'
_IS_ATTACHMENT = b',"type":"attachment"'
"""These records give their type only near their end."""


def skim(parser: Parser, replies: Replies, lines: list[bytes], at: int) -> None:
    skipped = [0] * (HEAD.groups + 1)
    ledger, needs_records = parser.outline.ledger, replies.needs_records
    # This loop is most of what a user waits for, so its usual paths make no call that they can do without.
    for line, head in zip(lines, map(HEAD.match, lines), strict=True):
        size, kind = len(line), 0
        if head is None or (line[-2] != _CLOSE_BRACE and line[-2] != _RETURN):
            done = False
        elif (kind := head.lastindex or 0) in IGNORED:
            done = not has_another_record(line, head.end()) and (kind != ATTACHMENT or rfind(line, _IS_ATTACHMENT) > 0)
        elif needs_records:
            done = False
        elif kind == RESULT:
            done = is_one_result(line, head.end())
            if done and replies.last == "call":
                replies.last = "result"
        elif kind in _CALLS:
            done = rfind(line, _IS_ASSISTANT) > rfind(line, b"{") and find(line, _NEXT_BLOCK, head.end()) < 0
            if done:
                replies.last = "call"
                if kind == EDIT:
                    replies.edit(head[CALL_ID].decode("utf-8", "replace"), head[EDIT].decode("utf-8", "replace"), at)
        else:
            done = _skim_words(replies, line, head, at)

        if done:
            skipped[kind] += 1
        else:
            if record := decode(without_images(line) if size > _LONG_LINE else line):
                ledger[parser.take(record, at)] += 1
            else:
                parser.parse_line(line, at)
            needs_records = replies.needs_records
        at += size
    for kind, count in enumerate(skipped):
        if count:
            ledger[IGNORED.get(kind, USED)] += count


def _skim_words(replies: Replies, line: bytes, head: re.Match[bytes], at: int) -> bool:
    """Parse only the block, if the line has just the one and is an ordinary new message."""
    start = head.end(BLOCK)
    end = find(line, b'"}]', start) + 2
    type_at = rfind(line, _IS_ASSISTANT)
    if type_at < rfind(line, b"{") or find(line, b"isApiError", type_at) >= 0:
        return False
    # Another message on the line would have a list of blocks too.
    if rfind(line, b"]") != end and has_another_record(line, end):
        return False
    # If the slice stops inside the text, or spans two blocks, it is no JSON object.
    block = decode(line[start:end])
    if not block:
        return False
    kind: Said = "text" if head.lastindex == TEXT else "thinking"
    uuid_at = type_at + len(_IS_ASSISTANT)
    text, uuid = block[kind], line[uuid_at : find(line, b'"', uuid_at)].decode("utf-8", "replace")
    if type(text) is not str or text == NO_RESPONSE or uuid in replies.first_at or "\\" in uuid:
        return False
    return replies.say(kind, text, uuid, head[RESPONSE].decode("utf-8", "replace"), at) is USED
