"""Adding up a thread's responses."""

from ...model.damage import records_in
from ...model.records import Record, count, mapping, string
from ...model.usage import Usage
from ...system.lines import Lines, positioned
from ...system.raw_search import Clue
from .events import kind_and_body

_FIELDS = ("input_tokens", "output_tokens", "cached_input_tokens", "cache_write_input_tokens")
_WINDOWS = (8 << 10, 256 << 10)
_LONGEST_LINE = 16 << 10
_TOTAL = Clue(b"token_count")


class Tokens:
    """Older files have only running totals, which repeat, and reset on resuming."""

    def __init__(self, total: object = None) -> None:
        self.usage: Usage | None = None
        self._total = total
        self._responses: dict[str, Usage] = {}

    def take(self, kind: str, body: Record) -> None:
        if kind == "token_usage_record":
            key = f"{string(body.get('turn_id'))} {string(body.get('response_id')) or len(self._responses)}"
            usage = _usage(body.get("usage"))
            self._add(usage, instead_of=self._responses.get(key, Usage()))
            self._responses[key] = usage
        elif kind == "token_count" and (info := mapping(body.get("info"))):
            if info.get("total_token_usage") != self._total and not self._responses:
                self._add(_usage(info.get("last_token_usage")), instead_of=Usage())
            self._total = info.get("total_token_usage")

    def _add(self, usage: Usage, instead_of: Usage) -> None:
        columns = zip(self.usage or Usage(), usage, instead_of, strict=True)
        self.usage = Usage(*(total + new - old for total, new, old in columns))


def tokens_from(lines: Lines, start: int) -> Tokens:
    """A count that begins at a position. The running total before it may be repeated, and is then no response."""
    for window in _WINDOWS:
        earlier = b"".join(b"".join(batch.lines) for batch in lines.between(max(start - window, 0), start))
        for line in reversed(list(_TOTAL.lines_in(earlier))):
            for kind, body in _token_records(line):
                if kind == "token_count" and (info := mapping(body.get("info"))):
                    return Tokens(info.get("total_token_usage"))
        if start <= window:
            break
    return Tokens()


def usage_between(lines: Lines, start: int, end: int) -> Usage | None:
    tokens = tokens_from(lines, start)
    for _, line in positioned(lines.between(start, end)):
        for kind, body in _token_records(line):
            tokens.take(kind, body)
    return tokens.usage


def _token_records(line: bytes) -> list[tuple[str, Record]]:
    if b'"token_' not in line[-_LONGEST_LINE:]:
        return []
    return [kind_and_body(record, bare=False) for _, record in records_in(line)]


def _usage(value: object) -> Usage:
    return Usage(*(count(mapping(value).get(name)) for name in _FIELDS))
