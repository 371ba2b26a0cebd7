"""A Claude Code transcript with its subagents."""

from contextlib import suppress
from functools import cached_property, partial

from ...model.errors import UnreadableError
from ...model.jobs import Job
from ...model.records import Record, decode, string
from ...model.session import Call, Usage, Work, total_usage
from ...system.tail import END, Blob, Lines, Tail, positioned, stamp_at
from ..formats.jsonl import LineReader, lines_of
from ..subagents import Subagents
from . import heads
from .backups import Backups
from .files import SessionFiles
from .outline import ClaudeParser
from .shell_traces import may_hold_shell_edit
from .titles import held_uuids
from .work import ClaudeWorkParser, Delegation, response_usage

_LOOK_AHEAD = 3


class ClaudeReader(LineReader[ClaudeParser, ClaudeWorkParser]):
    def __init__(self, lines: Lines, files: SessionFiles | None = None, ancestors: tuple[str, ...] = ()) -> None:
        """`ancestors` is empty for a session. For a subagent it names its transcript, and those above it."""
        self._files, self._ancestors = files, ancestors
        self._subagents: Subagents[ClaudeReader] = Subagents(len(ancestors))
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

    def work(self, index: int) -> Job[Work]:
        parser = yield from self.parse_work(index)
        # A prompt typed mid-turn can stand between a call and its result.
        turns = self.outline.turns
        start, end = max(parser.searched, turns[index].end), turns[min(index + _LOOK_AHEAD, len(turns) - 1)].end
        if parser.unanswered and start < end:
            for _, record in self.records(start, end):
                parser.take_results(record)
                yield
            parser.searched = end
        parser.total()
        if parser.delegations:
            yield from self._nest(parser)
        return parser.work

    def _nest(self, parser: ClaudeWorkParser) -> Job[None]:
        unplaced = list(parser.delegations.values())
        for chain in _chains(parser.sidechains):
            reader = ClaudeReader(Blob(lines_of(chain)), None, (*self._ancestors, "inline"))
            yield from reader.read_to_end()
            for delegation in unplaced:
                if (index := _task_index(reader, delegation)) is not None:
                    delegation.call.subagent = yield from reader.checked_work(index)
                    unplaced.remove(delegation)
                    break
        started = [item for item in unplaced if item.agent_id or item.call.outcome != "refused"]
        if started and self._files:
            parser.work.side_files = yield from self._nest_from_files(started, self._files)

    def _nest_from_files(self, delegations: list[Delegation], files: SessionFiles) -> Job[dict[str, object]]:
        """Returns the work's side files."""
        folders = {folder: stamp_at(folder) for folder in files.subagent_folders()}
        paths = files.subagents({delegation.agent_id for delegation in delegations})
        side_files: dict[str, object] = {}
        for delegation in delegations:
            call = delegation.call
            path = files.subagent(paths, delegation.agent_id, delegation.call_id, delegation.task)
            if path is None or path in self._ancestors:
                side_files |= folders
                continue
            if not delegation.agent_id:
                # Two calls with one task are two subagents, unless the second resumes the first by its id.
                paths = {agent_id: other for agent_id, other in paths.items() if other != path}
            side_files[path] = stamp_at(path)
            new_reader = partial(ClaudeReader, Tail(path), files, (*self._ancestors, path))
            yield from self._subagents.attach(call, path, new_reader, partial(_task_or_first, delegation))
            if call.subagent and not call.subagent.turn.prompt:
                call.subagent.turn.prompt = delegation.task
        return side_files

    def usage(self) -> Usage | None:
        responses = _responses(self.lines, self.end)
        for path in self._files.subagents().values() if self._files else ():
            with suppress(UnreadableError):
                responses |= _responses(Tail(path), END)
        return total_usage(responses.values())

    def checked_work(self, index: int) -> Job[Work]:
        work = yield from super().checked_work(index)
        if self._backups:
            yield from self._backups.attach(work, self.lines, self.outline.cwd)
        return work

    @cached_property
    def _backups(self) -> Backups | None:
        return Backups(self._files.project, self._files.id) if self._files and not self._ancestors else None

    def may_have_edited(self, index: int, name: str, since: int) -> Job[bool]:
        turn = self.outline.turns[index]
        if (yield from super().may_have_edited(index, name, since)):
            return True
        return (yield from may_hold_shell_edit(self.lines, max(since, turn.start), turn.end, name))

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


def _task_or_first(delegation: Delegation, reader: ClaudeReader) -> int:
    return _task_index(reader, delegation) or 0
