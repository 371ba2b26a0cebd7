"""A composer's list of bubbles."""

from zlib import crc32

from ...model.errors import UnreadableError
from ...model.records import Record, decode, mapping, mappings, string
from ..formats.calls import unwrapped
from .bubbles import REPLY, Bubble, read_bubble
from .database import Rows


class Conversation:
    """A composer's bubbles in order, whether they are rows of their own or, in the oldest form, inline."""

    def __init__(self, rows: Rows, id: str) -> None:
        self.data = decode(rows.value("cursorDiskKV", f"composerData:{id}")) or {}
        if not self.data:
            raise UnreadableError(f"conversation {id} was deleted")
        self.prefix = f"bubbleId:{id}:"
        inline = mappings(self.data.get("conversation"))
        self.inline = {string(item.get("bubbleId")) or f"{id} {n}": item for n, item in enumerate(inline)}
        headers = mappings(self.data.get("fullConversationHeadersOnly"))
        self._types = {string(item.get("bubbleId")): item.get("type") for item in headers}
        self.ids = list(self._types or self.inline)
        for capability in mappings(self.data.get("capabilities")):
            for bubble, tool in mapping(unwrapped(mapping(capability.get("data")).get("bubbleDataMap"))).items():
                if bubble in self.inline:
                    self.inline[bubble].setdefault("toolFormerData", tool)

    def record(self, rows: Rows, id: str) -> tuple[Record | None, int]:
        if id in self.inline:
            return self.inline[id], crc32(repr(self.inline[id]).encode())
        value = rows.value("cursorDiskKV", self.prefix + id)
        return decode(value), crc32(value)

    def bubble(self, rows: Rows, id: str) -> Bubble:
        return read_bubble(id, *self.record(rows, id), self._types.get(id))

    def first_prompt(self, rows: Rows, ids: list[str]) -> Bubble | None:
        bubbles = (self.bubble(rows, id) for id in ids if self._types.get(id) != REPLY)
        return next((bubble for bubble in bubbles if bubble.is_prompt), None)
