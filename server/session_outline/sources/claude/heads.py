"""Telling from its first bytes what a line adds to the outline.

Most of a transcript is tool output. The pattern matches only the compact form and key order that Claude Code
writes, and follows the line's structure from its first byte, so text that quotes a transcript cannot fool it.
A line that it does not match is parsed whole.
"""

import re

BOOKKEEPING = frozenset(
    """agent-color agent-name agent-setting api-request api-request-blob api-request-route api-request-shape
    atis-latch bridge-session call-started content-replacement continued-in cost-state declined-call
    file-history-delta file-history-snapshot fork-context-ref last-prompt mode permission-mode relocated tag
    tools-used worktree-state""".split()  # noqa: SIM905
)

# `[^{]*+` runs to the next object. All before it is then at one depth, which the look-behinds rely on.
# The last group that matches says what the line is.
HEAD = re.compile(
    rb"""\{"(?:
        parentUuid":(?:"[^"]*+"|null),"isSidechain":(?:
            false,[^{]*+(?:
                (?<=,"type":"user","message":)\{"role":"user","content":\[\{
                    (?:"tool_use_id":"[^"]*+",)?"type":"tool_result"(?P<result>)
              | (?<=,"type":"progress","data":)(?P<progress>)
              | (?<=,"attachment":)\{"type":"(?!queued_command")(?P<attachment>)
              | (?<=,"message":)\{(?:"model":"[^"]*+",)?"id":"(?P<response>[^"]*+)"
                    [^{]*+(?<=,"content":\[)(?P<block>)\{"type":"(?:
                        tool_use","id":"(?P<call_id>[^"]*+)","name":"(?:
                            (?:Edit|Write|MultiEdit)","input":\{(?:"replace_all":\w++,)?"file_path":"(?P<edit>[^"\\]*+)"
                          | (?!Edit"|Write"|MultiEdit"|NotebookEdit"|Task"|Agent")(?P<call>)
                        )
                      | text","text":"(?P<text>)
                      | thinking","thinking":"(?P<thinking>)
                    )
            )
          | true,(?P<sidechain>)
        )
      | type":"(?:%b)"(?P<books>)
    )"""
    % "|".join(sorted(BOOKKEEPING)).encode(),
    re.VERBOSE,
)
RESULT, PROGRESS, ATTACHMENT, RESPONSE, BLOCK, CALL_ID, EDIT, CALL, TEXT, THINKING, SIDECHAIN, BOOKS = range(1, 13)

NEXT_BLOCK = b'"type":"t'
"""Opens a `text`, `thinking` or `tool_use` block. A line nearly always has one block, but may have more."""
IS_ASSISTANT, IS_ATTACHMENT = b',"type":"assistant"', b',"type":"attachment"'
"""These records give their type only near their end."""
AFTER_MESSAGE = re.compile(rb',"type":"assistant","uuid":"([\w-]++)"')


def head_of(line: bytes) -> int | None:
    head = HEAD.match(line)
    return head.lastindex if head else None


def without_images(line: bytes) -> bytes:
    """The line with its base64 payloads cut out."""
    parts = []
    at = 0
    while (found := line.find(b'"data":"', at)) >= 0:
        start = found + 8
        end = line.find(b'"', start)
        if end < 0 or line[end - 1] == 92 or line[found - 1] not in b",{":
            break
        parts.append(line[at:start])
        at = end
    return b"".join((*parts, line[at:])) if parts else line
