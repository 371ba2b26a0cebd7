"""A Claude Code transcript with its subagents."""

from contextlib import suppress

from ...model.errors import UnreadableError
from ...model.records import Record, decode, string
from ...model.session import Call, Usage, Work, total_usage
from ...system.tail import END, Blob, Lines, Tail, positioned
from ..formats.jsonl import LineReader, lines_of
from . import heads
from .files import SessionFiles
from .outline import ClaudeParser
from .titles import held_uuids
from .work import ClaudeWorkParser, Delegation, response_usage

MAX_DEPTH = 5
_KEPT_SUBAGENTS = 32
_LOOK_AHEAD = 3


class ClaudeReader(LineReader[ClaudeParser, ClaudeWorkParser]):
    def __init__(self, lines: Lines, files: SessionFiles | None = None, ancestors: tuple[str, ...] = ()) -> None:
        """`ancestors` is empty for a session. For a subagent it names its transcript, and those above it."""
        self._files, self._ancestors = files, ancestors
        self._subagents: dict[str, ClaudeReader] = {}
        self._leaves: dict[str, bool] = {}
        super().__init__(lines)

    def new_parser(self) -> ClaudeParser:
        self._leaves = {}
        return ClaudeParser(subagent=bool(self._ancestors))

    def new_work_parser(self, index: int) -> ClaudeWorkParser:
        return ClaudeWorkParser(self.outline.turns[index], self.parser.first_at, bool(self._ancestors))

    def read(self) -> bool:
        if super().read():
            return True
        chosen = self._files.chose_title if self._files else bool
        self.outline.title = self.parser.titles.best(self._holds, chosen)
        # In some versions, the history that a fork copies keeps the id of the session that it came from.
        if self._files and self._files.id == self.outline.id != self.parser.first_id:
            self.outline.forked_from = self.outline.forked_from or self.parser.first_id
        return False

    def _holds(self, leaf: str) -> bool:
        if leaf not in self.parser.first_at and leaf not in self._leaves:
            leaves = set(self.parser.titles.summaries) - set(self._leaves)
            found = held_uuids(leaves, (line for _, line in positioned(self.lines.between(0, self.end))))
            self._leaves |= {uuid: uuid in found for uuid in leaves}
        return leaf in self.parser.first_at or self._leaves[leaf]

    def work(self, index: int) -> Work:
        parser = self.parse_work(index)
        # A prompt typed mid-turn can stand between a call and its result.
        turns = self.outline.turns
        start, end = max(parser.searched, turns[index].end), turns[min(index + _LOOK_AHEAD, len(turns) - 1)].end
        if parser.unanswered and start < end:
            for _, record in self.records(start, end):
                parser.take_results(record)
            parser.searched = end
        parser.total()
        if parser.delegations and len(self._ancestors) < MAX_DEPTH:
            self._nest(parser)
        return parser.work

    def _nest(self, parser: ClaudeWorkParser) -> None:
        inline = [self._inline(chain) for chain in _chains(parser.sidechains)]
        named = {delegation.agent_id for delegation in parser.delegations.values()}
        files = self._files.subagents(named) if self._files else {}
        for delegation in parser.delegations.values():
            reader = next((reader for reader in inline if _task_index(reader, delegation) is not None), None)
            if reader:
                inline.remove(reader)
            elif self._files and (delegation.agent_id or delegation.call.outcome != "refused"):
                path = self._files.subagent(files, delegation.agent_id, delegation.call_id, delegation.task)
                reader = self._subagent(path) if path and path not in self._ancestors else None
                # Two calls with one task are two subagents, unless the second resumes the first by its id.
                files = files if delegation.agent_id else {key: item for key, item in files.items() if item != path}
            with suppress(UnreadableError):
                if reader and reader.read_all().turns:
                    work = delegation.call.subagent = reader.work(_task_index(reader, delegation) or 0)
                    work.turn.prompt = work.turn.prompt or delegation.task

    def _inline(self, chain: list[Record]) -> "ClaudeReader":
        reader = ClaudeReader(Blob(lines_of(chain)), None, (*self._ancestors, "inline"))
        reader.read_all()
        return reader

    def _subagent(self, path: str) -> "ClaudeReader":
        reader = self._subagents.pop(path, None) or ClaudeReader(Tail(path), self._files, (*self._ancestors, path))
        self._subagents[path] = reader
        if len(self._subagents) > _KEPT_SUBAGENTS:
            del self._subagents[next(iter(self._subagents))]
        return reader

    def usage(self) -> Usage | None:
        responses = _responses(self.lines, self.end)
        for path in self._files.subagents().values() if self._files else ():
            with suppress(UnreadableError):
                responses |= _responses(Tail(path), END)
        return total_usage(responses.values())

    def output(self, call: Call) -> str:
        return self._files.spilled(call.spill) if call.spill and self._files else call.output


def _responses(lines: Lines, end: int) -> dict[str, Usage]:
    skipped = (heads.RESULT, heads.PROGRESS, heads.ATTACHMENT, heads.BOOKS)
    batches = lines.between(0, end)
    records = (decode(line) for batch in batches for line in batch.lines if heads.head_of(line) not in skipped)
    return dict(filter(None, (response_usage(record) for record in records if record)))


def _chains(records: list[Record]) -> list[list[Record]]:
    """Inline records by subagent. Parallel ones interleave, but each hangs off its own root."""
    chains: list[list[Record]] = []
    chain_of: dict[str, list[Record]] = {}
    for record in records:
        chain = chain_of.get(string(record.get("parentUuid")))
        if chain is None:
            chains.append(chain := [])
        chain.append(record)
        if uuid := string(record.get("uuid")):
            chain_of[uuid] = chain
    return chains


def _task_index(reader: ClaudeReader, delegation: Delegation) -> int | None:
    return next((index for index, turn in enumerate(reader.outline.turns) if turn.prompt == delegation.task), None)
