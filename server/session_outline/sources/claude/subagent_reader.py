"""A subagent's transcript, as the stretches of work that follow each thing it was told."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...model.errors import UnreadableError
from ...model.records import Record, mapping, moment, string
from ...model.session import USED, Segment, Turn
from ...model.work import Work
from ...system.lines import Batch, Lines
from ..formats.jsonl import LineReader
from .dialogs import result_text
from .outline import ClaudeParser
from .pairing import Pairing
from .roster import Roster
from .tasks import TaskHistory
from .typed import Machine, Typed, read_input
from .work import ClaudeWorkParser

_SENDERS = ("coordinator", "peer")
_LINES_IN_A_SLICE = 48


@dataclass(slots=True)
class Stretch:
    """Its turn's prompt is the task, a message from another agent, or words that the user typed."""

    parser: ClaudeWorkParser
    is_typed: bool = False

    @property
    def turn(self) -> Turn:
        return self.parser.work.turn


class SubagentParser(ClaudeParser):
    """A subagent is read only for its work, so one pass gives both that and its text."""

    def __init__(self) -> None:
        super().__init__(subagent=True)
        self.stretches: list[Stretch] = []
        self.told: list[str] = []
        """For each stretch, what another agent told it, with any wrapping. Empty where the user typed."""
        self.was_messaged = False
        """Whether an agent told it more than its task."""
        self.pairing, self.tasks, self.roster = Pairing(), TaskHistory(), Roster()

    def take(self, record: Record, at: int) -> str:
        verdict = USED if self._take_input(record, at) else super().take(record, at)
        turns = self.outline.turns
        if turns and (not self.stretches or self.stretches[-1].turn is not turns[-1]):
            self._add_stretch(turns[-1], told="", is_typed=False)
        if self.stretches:
            self.stretches[-1].parser.take(record, at)
        return verdict

    def _take_input(self, record: Record, at: int) -> bool:
        attachment = mapping(record.get("attachment"))
        if record.get("type") == "user":
            content, flags = mapping(record.get("message")).get("content"), record
        elif attachment.get("type") == "queued_command" and attachment.get("commandMode") in (None, "prompt"):
            content, flags = attachment.get("prompt"), record | attachment
        else:
            return False
        found = read_input(content, flags)
        if isinstance(found, Machine) and found.kind == "result":
            return False
        sender, received = mapping(flags.get("origin")).get("kind"), result_text({"content": content})
        is_message = sender in _SENDERS or (found.kind == "nudge" and "<teammate-message" in received)
        if not isinstance(found, Typed) and not is_message:
            return False
        key = string(record.get("uuid"))
        if key and self.first_at.setdefault(key, at) != at:
            return True
        is_typed = isinstance(found, Typed) and sender == "human" and bool(self.stretches)
        prompt = found.text if isinstance(found, Typed) or found.text else received
        turn = self.outline.add(Turn(prompt, "prompt", key or str(at), moment(record.get("timestamp")), at))
        self._add_stretch(turn, "" if is_typed else received, is_typed)
        return True

    def _add_stretch(self, turn: Turn, told: str, is_typed: bool) -> None:
        self.was_messaged = self.was_messaged or bool(told and self.stretches)
        self.stretches.append(Stretch(ClaudeWorkParser(turn, self.first_at, self.pairing, subagent=True), is_typed))
        self.told.append(told)


class SubagentReader(LineReader[SubagentParser, ClaudeWorkParser]):
    def __init__(self, lines: Lines) -> None:
        super().__init__(_ShortBatches(lines))

    def new_parser(self) -> SubagentParser:
        return SubagentParser()

    def new_work_parser(self, index: int) -> ClaudeWorkParser:
        return ClaudeWorkParser(self.outline.turns[index], self.parser.first_at, Pairing(), subagent=True)

    def read(self) -> bool:
        if super().read():
            return True
        if self.outline.problems and not self.outline.turns:
            raise UnreadableError("its transcript holds no line that can be read")
        return False


class _ShortBatches:
    """`Lines` in slices that are short even when every line is parsed whole."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._rest: Batch | None = None

    @property
    def progress(self) -> float:
        return self._lines.progress

    def read(self) -> Batch | None:
        batch = self._rest or self._lines.read()
        if batch is None:
            return None
        first, rest = batch.lines[:_LINES_IN_A_SLICE], batch.lines[_LINES_IN_A_SLICE:]
        self._rest = Batch(batch.at + sum(map(len, first)), rest) if rest else None
        return batch._replace(lines=first)

    def between(self, start: int, end: int) -> Iterator[Batch]:
        return self._lines.between(start, end)


def joined(stretches: list[Stretch], task: str) -> Work:
    """Consecutive stretches as one piece of work. Each answer stays, followed by what drew the next."""
    first = stretches[0].turn
    turn = Turn(task or first.prompt, "prompt", first.key, first.time, first.start, stretches[-1].turn.end)
    work = Work(turn)
    for stretch in stretches:
        if work.calls or turn.segments or stretch.is_typed:
            _close_answer(work)
            told = f"The user typed: {stretch.turn.prompt}" if stretch.is_typed else stretch.turn.prompt
            turn.segments.append(Segment("nudge", told, stretch.turn.start))
        part = stretch.parser.work
        turn.segments += part.turn.segments
        work.calls += part.calls
        work.images += part.images
        work.responses |= part.responses
        for model in part.models:
            work.note_model(model)
        if part.seconds is not None:
            work.seconds = (work.seconds or 0.0) + part.seconds
    return work


def _close_answer(work: Work) -> None:
    segments = work.turn.segments
    if segments and segments[-1].kind == "text" and not (work.calls and work.calls[-1].at > segments[-1].at):
        segments[-1] = replace(segments[-1], closing=True)
