"""The turns that made some calls of the edit tools, from the records of those calls alone."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...model.byte_search import find
from ...model.damage import records_in
from ...model.jobs import Job
from ...model.records import Record, mapping, mappings, string
from ...model.session import Turn
from ...model.work import Call, Work
from ...system.lines import Batch, positioned
from .edits import EDIT_TOOLS
from .pairing import Pairing
from .shell_traces import ShellTraces

if TYPE_CHECKING:
    from .reader import ClaudeReader


def works_with_only(
    reader: "ClaudeReader", calls: set[str], records: list[Record]
) -> Job[dict[str, Work | None] | None]:
    """As `Reader.works_with_only`. The outline knows where each such call stands, but no command's or subagent's."""
    first_at, turns = reader.parser.first_at, list(reader.outline.turns)
    if not turns or not all(first_at.get(call_id, -1) >= turns[0].start for call_id in calls):
        return None
    pairing = Pairing()
    found: dict[str, Call] = {}
    for record in records:
        if record.get("type") == "assistant" and record.get("isSidechain") is not True:
            at = next((first_at[call_id] for call_id in _call_ids(record) if call_id in calls), None)
            if at is not None:
                found |= {use.id: use.call for use in pairing.take_calls(record, at) if use.id in calls}
        elif record.get("type") == "user":
            pairing.take_results(record)
        yield
    by_turn: dict[int, list[str]] = defaultdict(list)
    for call_id in dict.fromkeys([*found, *calls]):
        by_turn[bisect_right(turns, first_at[call_id], key=lambda turn: turn.start) - 1].append(call_id)
    works: dict[str, Work | None] = {}
    for index, own in sorted(by_turn.items()):
        turn = turns[index]
        # The result of a call that failed does not name the file.
        if any(call_id not in found or call_id in pairing.unanswered for call_id in own):
            works[turn.key] = None
            continue
        works[turn.key] = yield from _with_backups(reader, Work(turn, [found[call_id] for call_id in own]))
    return works


def editing_work(reader: "ClaudeReader", turn: Turn) -> Job[Work | None]:
    """A turn with only its calls of the edit tools. None if it may have made other edits, or needs more lines."""
    if turn.delegates:
        return None
    pairing, traces = Pairing(), ShellTraces("")
    calls = []
    for batch in reader.lines.between(turn.start, turn.end):
        if traces.are_in(batch.lines):
            return None
        for at, record in _edit_records(batch, pairing):
            if record.get("type") == "user":
                pairing.take_results(record)
            elif record.get("type") == "assistant":
                uses = [use for use in pairing.take_calls(record, at) if use.call.name in EDIT_TOOLS]
                if any(reader.parser.first_at.get(use.id) != at for use in uses):
                    return None  # It may be a copy.
                calls += [use.call for use in uses]
        yield
    if pairing.unanswered or not traces.are_all_answered:
        return None
    return (yield from _with_backups(reader, Work(turn, calls)))


def _edit_records(batch: Batch, pairing: Pairing) -> Iterator[tuple[int, Record]]:
    """The agent's own that may call an edit tool, or answer one of the calls that are open when they are reached."""
    for at, line in positioned(iter([batch])):
        is_awaited = bool(pairing.unanswered) and find(line, b'"tool_result"') >= 0
        if is_awaited or find(line, b'Edit"') >= 0 or find(line, b'"Write"') >= 0:
            for offset, record in records_in(line):
                if record.get("isSidechain") is not True:
                    yield at + offset, record


def _with_backups(reader: "ClaudeReader", work: Work) -> Job[Work]:
    for backups in reader.backups_at(work.turn.start):
        yield from backups.attach(work, reader.lines, reader.outline.cwd)
    return work


def _call_ids(record: Record) -> list[str]:
    return [string(block.get("id")) for block in mappings(mapping(record.get("message")).get("content"))]
