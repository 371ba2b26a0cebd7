"""Telling from its first bytes what a line adds to the outline.

Most of a transcript is tool output. The pattern matches only the compact form and key order that Claude Code
writes, and follows the line's structure from its first byte, so text that quotes a transcript cannot fool it.
A line that it does not match is parsed whole.
"""

import re
from collections.abc import Iterable

from ...model.byte_search import find
from .edits import EDIT_TOOLS
from .tools import DELEGATING_TOOLS, PLAN_TOOLS

BOOKKEEPING = frozenset(
    """agent-color agent-name agent-setting api-request api-request-blob api-request-route api-request-shape
    atis-latch bridge-session call-started content-replacement continued-in cost-state declined-call
    file-history-delta file-history-snapshot fork-context-ref mode permission-mode relocated tag
    tools-used worktree-state""".split()  # noqa: SIM905
)
QUESTION_TOOL = "AskUserQuestion"
_DIALOG_OPENINGS = ("The user ", "User has ", "Your questions ", "Permission for ")
"""A result that begins so may hold words that the user typed."""


def _any_of(words: Iterable[str]) -> bytes:
    return b"|".join(re.escape(word.encode()) for word in words)


# `[^{]*+` runs to the next object. All before it is then at one depth, which the look-behinds rely on.
# The last group that matches says what the line is. `(?:x|)` is `(?:x)?`, which the engine runs far more slowly.
HEAD = re.compile(
    rb"""\{"(?:
        parentUuid":(?:"[^"]*+"|null),"isSidechain":(?:
            false,[^{]*+(?:
                (?<=,"message":)\{"(?:
                    (?<=,"type":"user","message":\{")role":"user","content":\[\{
                        (?:"tool_use_id":"[^"]*+",|)"type":"tool_result","content":
                        (?:\[\{"type":"text","text":|\[(?=\{"type":"(?!text)|\])|)(?!\[|"(?:%(dialog)b))(?P<result>)
                  | (?:model":"[^"]*+","|)id":"(?P<response>[^"]*+)"
                        [^{]*+(?<=,"content":\[)(?P<block>)\{"type":"(?:
                            tool_use","id":"(?P<call_id>[^"]*+)","name":"(?:
                                (?!(?:%(noted)b)")(?P<call>)
                              | (?:Edit|Write|MultiEdit)","input":\{(?:"replace_all":\w++,|)
                                    "file_path":"(?P<edit>[^"\\]*+)"
                            )
                          | text","text":"(?P<text>)
                          | thinking","thinking":"(?P<thinking>)
                        )
                )
              | (?<=,"type":"progress","data":)(?:\{"type":"\w++"(?<=_progress")|)(?P<progress>)
              | (?<=,"attachment":)\{"type":"(?!queued_command")(?P<attachment>)
            )
          | true,(?P<sidechain>)
        )
      | type":"(?:
            (?:%(books)b)"
          | last-prompt","lastPrompt":"[^"]*+",(?:"leafUuid":"[^"]*+",)?"sessionId":"[^"]*+"\}
        )(?P<books>)
    )"""
    % {
        b"dialog": _any_of(_DIALOG_OPENINGS),
        b"noted": _any_of((*EDIT_TOOLS, *DELEGATING_TOOLS, *PLAN_TOOLS, QUESTION_TOOL)),
        b"books": _any_of(sorted(BOOKKEEPING)),
    },
    re.VERBOSE,
)
RESULT = HEAD.groupindex["result"]
PROGRESS = HEAD.groupindex["progress"]
ATTACHMENT = HEAD.groupindex["attachment"]
CALL = HEAD.groupindex["call"]
EDIT = HEAD.groupindex["edit"]
TEXT = HEAD.groupindex["text"]
THINKING = HEAD.groupindex["thinking"]
SIDECHAIN = HEAD.groupindex["sidechain"]
BOOKS = HEAD.groupindex["books"]

RESPONSE = HEAD.groupindex["response"]
BLOCK = HEAD.groupindex["block"]
CALL_ID = HEAD.groupindex["call_id"]

_BOOKKEEPING_START = re.compile(rb'\{"type":"(?:[a-z]++-[a-z-]++|mode|relocated|summary|tag)"')
_TYPE = b'"type":"'
_TYPES_IN_RESULTS = tuple(
    b'%b%b"' % (_TYPE, name) for name in b"text update create image base64 file_unchanged tool_reference".split()
)


def has_another_record(line: bytes, start: int) -> bool:
    """Whether the line may have been cut short after `start`, and another record appended.

    Quotes are escaped inside strings, so no text can look like the start of one.
    """
    if find(line, b'{"parentUuid"', start) >= 0:
        return True
    while (start := find(line, b'{"type":"', start)) >= 0:
        if _BOOKKEEPING_START.match(line, start):
            return True
        start += 1
    return False


def is_one_result(line: bytes, start: int) -> bool:
    """Whether no other result or record follows `start`. Each would have a type, so one search finds them all."""
    while (start := find(line, _TYPE, start)) >= 0:
        if not line.startswith(_TYPES_IN_RESULTS, start):
            return False
        start += 1
    return True


def head_of(line: bytes) -> int | None:
    """The kind of a line, or None if it has to be parsed to tell."""
    head = HEAD.match(line)
    return head.lastindex if head and not has_another_record(line, head.end()) else None


def without_images(line: bytes) -> bytes:
    """The line with its base64 payloads cut out."""
    parts = []
    at = 0
    while (found := find(line, b'"data":"', at)) >= 0:
        start = found + len(b'"data":"')
        end = line.find(b'"', start)
        if end < 0 or line.endswith(b"\\", 0, end) or not line.endswith((b",", b"{"), 0, found):
            break
        parts.append(line[at:start])
        at = end
    return b"".join((*parts, line[at:])) if parts else line
