"""The whole records in a damaged line.

A crash can cut a line short or leave zero bytes, and the next record is then appended to the same line.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from .lazy import lazy_pattern
from .records import MAX_VALUES, Record, decode, without_escapes

_PADDING = lazy_pattern(rb"[\0\s]*+")
_TOKEN = lazy_pattern(rb'"[^"]*+"|[{}]')
"""A string or a brace, read in either direction, once no quote is escaped."""
_MAX_TOKENS = MAX_VALUES // 4
_FIRST_KEY = lazy_pattern(rb'\s*\{\s*"(\w+)"')
_TOP_LEVEL_KEYS = ("parentUuid", "sessionId")


class Piece(NamedTuple):
    offset: int
    data: bytes
    record: Record | None
    """None for the damaged part."""


def records_in(line: bytes) -> list[tuple[int, Record]]:
    """The record on a line, or those that can be recovered from it. Each comes with its offset."""
    if (record := decode(line)) is not None:
        return [(0, record)]
    return [(piece.offset, piece.record) for piece in pieces(line) if piece.record]


def pieces(line: bytes) -> list[Piece]:
    """The whole records at either end of a line, and the damage around them, in order."""
    first = list(_first_records(line))
    start = first[-1].offset + len(first[-1].data) if first else 0
    last = [piece._replace(offset=start + piece.offset) for piece in last_records(line[start:])]
    found: list[Piece] = []
    at = 0
    for piece in [*first, *last]:
        if line[at : piece.offset].strip():
            found.append(Piece(at, line[at : piece.offset], None))
        found.append(piece)
        at = piece.offset + len(piece.data)
    if line[at:].strip():
        found.append(Piece(at, line[at:], None))
    return found


def last_records(data: bytes) -> list[Piece]:
    found: list[Piece] = []
    for start, end in _objects(without_escapes(data)[::-1], b"}"):
        offset = len(data) - end
        part = data[offset : len(data) - start]
        record = decode(part)
        if not record or _is_field(record, data, offset):
            break
        found.append(Piece(offset, part, record))
    return found[::-1]


def _first_records(line: bytes) -> Iterator[Piece]:
    for start, end in _objects(without_escapes(line), b"{"):
        record = decode(line[start:end])
        if not record:
            return
        yield Piece(start, line[start:end], record)


def _objects(data: bytes, opening: bytes) -> Iterator[tuple[int, int]]:
    """The spans of the balanced objects that follow each other from the start of `data`."""
    depth = start = end = 0
    for token in islice(_TOKEN.finditer(data), _MAX_TOKENS):
        if depth == 0:
            start = token.start()
            if token[0] != opening or not _PADDING.fullmatch(data, end, start):
                return
        if token.end() - token.start() == 1:
            depth += 1 if token[0] == opening else -1
        if depth == 0:
            end = token.end()
            yield start, end


def _is_field(found: Record, data: bytes, offset: int) -> bool:
    """Whether an object is a value inside a record that was cut just after it, as a nested message can be."""
    if not data[max(0, offset - 8) : offset].rstrip().endswith((b":", b",", b"[")):
        return False
    first_key = _FIRST_KEY.match(data)
    begins_alike = first_key is not None and first_key[1].decode() == next(iter(found)) != "type"
    if begins_alike or any(key in found for key in _TOP_LEVEL_KEYS):
        return False
    in_a_string = without_escapes(data[:offset]).count(b'"') % 2 == 1
    return first_key is not None and not in_a_string
