"""The rows of a conversation in the IDE's database, for a search's words."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import partial

from ...model.jobs import Job
from ...model.session import Turn
from ...model.sieve import Word
from ..interface import RawText
from . import database
from .conversation import Conversation
from .database import Rows

_BYTES_IN_A_SLICE = 1 << 20
_ROWS_IN_A_SLICE = 1000


class RawRows(RawText):
    def __init__(self, path: str, id: str, delegates: bool) -> None:
        """`delegates` says that the search also looks at subagents, which are conversations of their own."""
        self._path, self._id, self._delegates = path, id, delegates

    def may_hold(self, word: Word, known: dict[object, bool], only_work: bool) -> Job[bool]:
        del known, only_work
        if self._delegates or database.read(self._path, partial(self._is_in_list, word)):
            return True
        for ids in self._bubbles_with(word):
            if ids:
                return True
            yield
        return False

    def turns_with(self, word: Word, turns: list[Turn], known: dict[object, bool]) -> Job[set[int]]:
        del known
        conversation = database.read(self._path, lambda rows: Conversation(rows, self._id))
        places = {id: place for place, id in enumerate(conversation.ids)}
        if conversation.inline or any(
            turn.kind == "prompt" and places.get(turn.key) != turn.start // 2 for turn in turns
        ):
            return set(range(len(turns)))  # They have no rows of their own, or have moved since they were read.
        starts = [turn.start // 2 for turn in turns]
        found = {index for index, turn in enumerate(turns) if turn.delegates}
        for ids in self._bubbles_with(word):
            found |= {max(bisect_right(starts, places[id]) - 1, 0) for id in ids if id in places}
            yield
        return found

    def _is_in_list(self, word: Word, rows: Rows) -> bool:
        """In the oldest form, the bubbles are in it."""
        value = rows.value("cursorDiskKV", f"composerData:{self._id}")
        return any(word.lines_in(value, len(value)))

    def _bubbles_with(self, word: Word) -> Iterator[set[str]]:
        """Their ids, for each slice."""
        start: str | None = ""
        while start is not None:
            ids, ends, data, start = database.read(self._path, partial(self._read_slice, start))
            yield {ids[bisect_right(ends, first)] for first, _ in word.lines_in(data, len(data))}

    def _read_slice(self, start: str, rows: Rows) -> tuple[list[str], list[int], bytes, str | None]:
        """Some bubbles' ids, where each ends in their text, that text, and the id with which the next slice begins."""
        ids: list[str] = []
        ends: list[int] = []
        data = bytearray()
        for id, value in rows.values("cursorDiskKV", f"bubbleId:{self._id}:", start):
            if len(data) > _BYTES_IN_A_SLICE or len(ids) >= _ROWS_IN_A_SLICE:
                return ids, ends, bytes(data), id
            data += value + b"\n"
            ids.append(id)
            ends.append(len(data))
        return ids, ends, bytes(data), None
