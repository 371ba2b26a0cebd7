"""Telling from its first bytes that a line adds no text to the outline.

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
HEAD = re.compile(
    rb"""\{"(?:
        parentUuid":(?:null|"[^"]*+"),"isSidechain":(?:
            false,[^{]*+(?:
                (?<=,"message":)\{(?:
                    (?<=,"type":"user","message":\{)"role":"user","content":\[\{
                        (?:"tool_use_id":"[^"]*+",)?"type":"tool_result"()
                  | (?<!"user","message":\{)[^{]*+(?<=,"content":\[)\{"type":"(?:
                        tool_use","id":"[^"]*+","name":"(?!Edit"|Write"|MultiEdit"|NotebookEdit"|Task"|Agent")()
                      | thinking","thinking":""()
                    )
                )
              | (?<=,"type":"progress","data":)()
              | (?<=,"attachment":)\{"type":"(?!queued_command")()
            )
          | true,()
        )
      | type":"(?:%b)"()
    )"""
    % "|".join(sorted(BOOKKEEPING)).encode(),
    re.VERBOSE,
)
RESULT, CALL, SILENT_THINKING, PROGRESS, ATTACHMENT, SIDECHAIN, BOOKS = range(1, 8)

NEXT_BLOCK = b'"type":"t'
"""Opens a `text`, `thinking` or `tool_use` block. A line nearly always has one block, but may have more."""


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
