"""Entire's own compact transcript, for agents that we have no parser for."""

from ...model.records import Record, mappings, string
from ..formats.messages import MessageParser, MessageReader, UserText, as_blocks
from .prompts import is_numbered, read_user


class CompactParser(MessageParser):
    def message(self, record: Record) -> tuple[object, object]:
        return record.get("type"), as_blocks(record.get("content"))

    def read_user(self, text: str) -> UserText:
        return read_user(text)

    def is_numbered(self, text: str) -> bool:
        return is_numbered(text)

    def key(self, record: Record, number: str) -> str:
        ids = [string(block.get("id")) for block in mappings(record.get("content"))]
        return f"{''.join(ids)} {string(record.get('ts'))} {number}"


class CompactReader(MessageReader):
    def new_parser(self) -> CompactParser:
        return CompactParser()
