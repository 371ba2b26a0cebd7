"""Entire's own compact transcript, for agents that we have no parser for."""

import re

from ...model.records import Record, mappings, string
from ..formats.messages import MessageParser, MessageReader

_INJECTED = re.compile(
    r"\s*<(?:task-notification|codex_internal_context|recommended_plugins|user_action|environment_context"
    r"|local-command-\w+|system-reminder|turn_aborted)\b|\[Request interrupted by user"
)


def is_compact(records: list[Record]) -> bool:
    return bool(records) and "v" in records[0] and "agent" in records[0] and "content" in records[0]


class CompactParser(MessageParser):
    def message(self, record: Record) -> tuple[object, object]:
        content = record.get("content")
        return record.get("type"), [{"type": "text", "text": content}] if string(content) else content

    def typed(self, text: str) -> str | None:
        return None if _INJECTED.match(text) else text

    def key(self, record: Record) -> str:
        ids = [string(block.get("id")) for block in mappings(record.get("content"))]
        return f"{''.join(ids)} {string(record.get('ts'))} {len(self.outline.turns)}"


class CompactReader(MessageReader):
    def new_parser(self) -> CompactParser:
        return CompactParser()
