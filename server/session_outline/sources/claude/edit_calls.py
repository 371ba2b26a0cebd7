"""The turns that made some calls of the edit tools, from the records of those calls alone."""

from bisect import bisect_right
from collections import defaultdict
from typing import TYPE_CHECKING

from ...model.jobs import Job
from ...model.records import Record, mapping, mappings, string
from ...model.work import Call, Work
from .backups import Backups
from .pairing import Pairing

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
        work = works[turn.key] = Work(turn, [found[call_id] for call_id in own])
        for files in reader.backed_up_under(turn.start):
            yield from Backups(files.project, files.id).attach(work, reader.lines, reader.outline.cwd)
    return works


def _call_ids(record: Record) -> list[str]:
    return [string(block.get("id")) for block in mappings(mapping(record.get("message")).get("content"))]
