"""The responses in a transcript's lines. Each line of one repeats its tokens, and only the last is sure to be final."""

from datetime import datetime
from itertools import repeat
from operator import add, not_
from typing import cast

from ...model.byte_search import find, rfind
from ...model.damage import records_in
from ...model.lazy import lazy_pattern
from ...model.records import Record, count, decode, mapping, moment, string
from ...model.usage import Response, Responses
from . import heads

USAGE_KEY = b'"usage"'
_STOP_KEY = b'"stop_reason"'
_RECORD_START = b'{"parentUuid"'
_SYNTHETIC = "<synthetic>"
"""The model of a message that Claude Code wrote itself."""
_NO_RESPONSES = (heads.RESULT, heads.PROGRESS, heads.ATTACHMENT, heads.BOOKS)

# These two take only the usual forms of a response's line, on either side of its content. Any other line is parsed.
# Each group is a JSON value.
_HEAD = lazy_pattern(
    rb'(?<![^\n])\{"parentUuid"[^{]*+(?<=,"message":)\{"(?:'
    rb'model":("(?!<)[^"]*+"),"id":("[^"]++")'
    rb'|id":("[^"]++"),"type":"message","role":"assistant","model":("(?!<)[^"]*+"))'
)
_TAIL = lazy_pattern(
    rb'"stop_reason":(null|"[^"]++"),(?:"stop_sequence":null,|)(?:"stop_details":null,|)'
    rb'"usage":\{"input_tokens":([0-9]{1,15}+),'
    rb'"cache_creation_input_tokens":([0-9]{1,15}+),'
    rb'"cache_read_input_tokens":([0-9]{1,15}+),'
    rb'(?:"cache_creation":\{"ephemeral_5m_input_tokens":[0-9]++,"ephemeral_1h_input_tokens":([0-9]{1,15}+)\},|)'
    rb'"output_tokens":([0-9]{1,15}+),'
    rb'(?:"service_tier":"standard"\}\}|'
    rb'(?:"output_tokens_details":\{[^}]*+\},|)'
    rb'(?:"server_tool_use":\{"web_search_requests":0,[^}]*+\},|)'
    rb'"service_tier":"standard"'
    rb'(?:,"cache_creation":\{"ephemeral_1h_input_tokens":([0-9]{1,15}+),[^}]*+\}|)'
    rb'(?:,"(?!cache)[^"]*+":(?:null|"(?!fast")[^"]*+"|\[[^\]]*+\]))*\}'
    rb'(?:,"[^"]*+":(?:null|\{[^}]*+\}))*\})'
    rb'(?:,"(?!type")[^"]*+":(?:"[^"]*+"|\w++))*,"type":"assistant",(?:"uuid":"[^"]*+",|)'
    rb'"timestamp":("2[^"]*+(?<=Z)")'
)
_VALUES = 12
"""The groups of both."""


def response_of(record: Record) -> Response | None:
    message = mapping(record.get("message"))
    usage, model = mapping(message.get("usage")), string(message.get("model"))
    if record.get("type") != "assistant" or not usage or model == _SYNTHETIC:
        return None
    read, written = count(usage.get("cache_read_input_tokens")), count(usage.get("cache_creation_input_tokens"))
    return Response(
        id=string(message.get("id")) or string(record.get("uuid")),
        time=moment(record.get("timestamp")) or 0.0,
        model=model,
        speed="fast" if usage.get("speed") == "fast" else "",
        input_tokens=count(usage.get("input_tokens")) + read + written,
        output_tokens=count(usage.get("output_tokens")),
        cache_read_tokens=read,
        cache_write_tokens=written,
        hour_write_tokens=count(mapping(usage.get("cache_creation")).get("ephemeral_1h_input_tokens")),
        web_searches=count(mapping(usage.get("server_tool_use")).get("web_search_requests")),
        unfinished=int(not message.get("stop_reason")),
    )


def records_with_responses(line: bytes) -> list[tuple[Record, Response]]:
    if heads.head_of(line) in _NO_RESPONSES:
        return []
    return [(record, response) for _, record in records_in(line) if (response := response_of(record))]


def line_around(chunk: bytes, at: int, end: int) -> tuple[int, int]:
    return chunk.rfind(b"\n", 0, at) + 1, chunk.find(b"\n", at, end) + 1 or end


def responses_in(chunk: bytes, end: int) -> Responses:
    """The chunk is whole lines, up to `end`."""
    try:
        return _scanned(chunk, end)
    except ValueError:
        return _parsed(chunk[:end])


def _parsed(lines: bytes) -> Responses:
    found = (records_with_responses(line) for line in lines.split(b"\n") if USAGE_KEY in line)
    return {response.id: response for of_line in found for _, response in of_line}


def _scanned(chunk: bytes, end: int) -> Responses:
    """Only the bytes around each response's content are looked at. Raises `ValueError` if one of them is damaged."""
    responses: Responses = {}
    values: list[bytes] = []
    match_head, match_tail, done = _HEAD.match, _TAIL.match, 0
    while (at := find(chunk, USAGE_KEY, done, end)) >= 0:
        start = rfind(chunk, _RECORD_START, done, at)
        stop = rfind(chunk, _STOP_KEY, done, at)
        if stop > start >= 0 and (head := match_head(chunk, start, stop)) and (tail := match_tail(chunk, stop, end)):
            values += head.groups(b'""')
            values += tail.groups(b"0")
            done = tail.end()
            continue
        start, done = line_around(chunk, at, end)
        if parsed := _parsed(chunk[start:done]):
            responses |= _of_values(values) | parsed
            values = []
    return responses | _of_values(values)


def _of_values(values: list[bytes]) -> Responses:
    """Decoding all at once, and going on column by column, takes a fraction of the time of a loop."""
    decoded = decode(b'{"all":[%b]}' % b",".join(values))
    if decoded is None:
        raise ValueError
    columns = [decoded["all"][first::_VALUES] for first in range(_VALUES)]
    models, ids, older_ids, older_models, stops, fresh, written, read, hour, output, newer_hour, stamps = columns
    ids = list(map(add, ids, older_ids))
    fields = zip(
        ids,
        map(datetime.timestamp, map(datetime.fromisoformat, stamps)),
        map(add, models, older_models),
        repeat(""),
        map(add, fresh, map(add, read, written)),
        output,
        read,
        written,
        map(add, hour, newer_hour),
        repeat(0),
        map(not_, stops),
    )
    return cast(Responses, dict(zip(ids, map(tuple.__new__, repeat(Response), fields), strict=True)))
