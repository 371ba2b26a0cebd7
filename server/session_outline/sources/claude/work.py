"""One turn's records to its calls, images, time and tokens."""

from collections.abc import Mapping

from ...model.records import Record, count, mapping, mappings, moment, string
from ...model.session import Turn
from ...model.work import Work
from ..formats.calls import images_in
from ..formats.jsonl import WorkParser
from . import heads
from .pairing import Pairing, ToolUse
from .replies import NO_RESPONSE
from .responses import response_of
from .tools import LASTING_TOOLS


class ClaudeWorkParser(WorkParser):
    def __init__(self, turn: Turn, first_at: Mapping[str, int], pairing: Pairing, subagent: bool = False) -> None:
        self.work, self.pairing = Work(turn), pairing
        self.lasting: list[ToolUse] = []
        """Its calls of `LASTING_TOOLS`."""
        self.sidechains: list[Record] = []
        """Records of subagents that were written inline."""
        self.looked_behind = False
        """Whether results have been looked for before the turn."""
        self.looked_ahead = 0
        """How far past the turn results have been looked for."""
        self.subagents: list[object] = []
        """Holds its subagents' readers, so that however many they are, each costs only its new lines."""
        self._first_at, self._subagent = first_at, subagent
        self._reported = 0.0
        self._replaying = False
        self._own_time: object = None
        """The timestamp of the last record before a replay. A newer one ends the replay."""

    def wants(self, line: bytes) -> bool:
        return heads.head_of(line) not in (heads.PROGRESS, heads.ATTACHMENT, heads.BOOKS)

    def take(self, record: Record, at: int) -> None:
        if record.get("isSidechain") is True and not self._subagent:
            self.sidechains.append(record)
            return
        if self._is_replayed(record, at):
            return
        match record.get("type"):
            case "assistant":
                self._assistant(record, at)
            case "user":
                if self.pairing.take_results(record):
                    self._clock(record)
                self._images(mapping(record.get("message")).get("content"), record)
            case "attachment":
                self._images(mapping(record.get("attachment")).get("prompt"), record)
            case "system" if record.get("subtype") == "turn_duration":
                self._reported += count(record.get("durationMs")) / 1000
                self.work.seconds = self._reported or self.work.seconds

    def _is_replayed(self, record: Record, at: int) -> bool:
        """The outline knows only messages with text. The calls after a repeated one are repeated too."""
        if (first := self._first_at.get(string(record.get("uuid")))) is not None:
            self._replaying = first != at
            if self._replaying and _is_newer(record, self._own_time):
                self._own_time = None  # The copies have new times, which then tell nothing.
        elif self._replaying and _is_newer(record, self._own_time):
            self._replaying = False
        if not self._replaying:
            self._own_time = record.get("timestamp", self._own_time)
        return self._replaying

    def take_outside(self, record: Record, is_before: bool) -> None:
        """Take the results in a record of a neighbouring turn."""
        if record.get("type") == "user" and self.pairing.take_results(record, keep_early=is_before):
            self._clock(record)

    def _assistant(self, record: Record, at: int) -> None:
        message = mapping(record.get("message"))
        blocks = mappings(message.get("content"))
        if blocks and blocks[0].get("text") == NO_RESPONSE:
            return
        self._clock(record)
        # Versions that record an entrypoint give a stop reason on the last line of each of the main agent's responses.
        self.work.breaks_off = "entrypoint" in record and not self._subagent and message.get("stop_reason", "") is None
        if response := response_of(record):
            self.work.responses[response.id] = response
        if message.get("model") != "<synthetic>":
            self.work.note_model(string(message.get("model")))
        for use in self.pairing.take_calls(record, at):
            self.work.calls.append(use.call)
            if use.call.name in LASTING_TOOLS:
                self.lasting.append(use)

    def _images(self, content: object, record: Record) -> None:
        if not record.get("isMeta"):
            self.work.images += images_in(content)

    def _clock(self, record: Record) -> None:
        if not self._reported:
            self.work.note_time(moment(record.get("timestamp")))


def _is_newer(record: Record, timestamp: object) -> bool:
    time, other_time = moment(record.get("timestamp")), moment(timestamp)
    return time is not None and other_time is not None and time > other_time
