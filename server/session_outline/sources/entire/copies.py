"""The transcripts that a session's snapshots hold, and the checkpoint that each turn belongs to."""

from bisect import bisect_right
from typing import NamedTuple

from ...model.jobs import Job
from ...model.session import Turn
from .checkpoints import Snapshot


class Copy(NamedTuple):
    """A transcript, in one or more git objects."""

    oids: list[str]
    is_compact: bool
    newest: int | None
    """The index of the snapshot that holds it. None if it is put together from the parts that several hold."""


def copies_in(snapshots: list[Snapshot]) -> list[Copy]:
    """Full transcripts, newest first, and then compact ones."""
    full, compact, parts = [], [], []
    for index, snapshot in enumerate(snapshots):
        files = snapshot.files
        if chunks := [files[name] for name in sorted(files) if name == "full.jsonl" or name.startswith("full.jsonl.")]:
            full.append(Copy(chunks, False, index))
        if "transcript.jsonl" not in files:
            continue
        if snapshot.first_compact_line is None:
            parts.append(files["transcript.jsonl"])
        else:
            compact.append(Copy([files["transcript.jsonl"]], True, index))
    if parts:
        compact.append(Copy(parts[::-1], True, 0 if len(snapshots) == 1 else None))
    return full + compact


def joined(copy: Copy, blobs: dict[str, bytes]) -> bytes:
    # Chunks lose their last newline.
    chunks = [blobs.get(oid, b"") for oid in copy.oids]
    data = b"".join([chunk if chunk.endswith(b"\n") else chunk + b"\n" for chunk in chunks])
    if copy.is_compact and len(chunks) > 1:
        # A part may repeat the last line of the one before it.
        return b"".join(dict.fromkeys(data.splitlines(keepends=True)))
    return data


def checkpoints_of(turns: list[Turn], data: bytes, copy: Copy, snapshots: list[Snapshot]) -> Job[list[str | None]]:
    """For each turn, the checkpoint whose part of the transcript it begins in."""
    by_first_line: dict[int, str] = {}
    if copy.newest is not None:
        for snapshot in snapshots[copy.newest :]:  # Of two that begin at one line, the older is left.
            first_line = snapshot.first_compact_line if copy.is_compact else snapshot.first_line
            by_first_line[first_line or 0] = snapshot.checkpoint
    first_lines = sorted(by_first_line)
    found: list[str | None] = []
    line = at = 0
    for turn in turns:
        line, at = line + data.count(b"\n", at, turn.start), turn.start
        begun = bisect_right(first_lines, line)
        found.append(by_first_line[first_lines[begun - 1]] if begun else None)
        yield
    return found
