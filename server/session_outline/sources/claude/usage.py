"""The tokens of a transcript's responses."""

from ...model.damage import records_in
from ...model.records import Record, count, mapping, string
from ...model.usage import Usage
from ...system.lines import Lines, positioned
from . import heads


def responses_in(lines: Lines, end: int) -> dict[str, Usage]:
    responses = {}
    for _, line in positioned(lines.between(0, end)):
        if heads.head_of(line) in (heads.RESULT, heads.PROGRESS, heads.ATTACHMENT, heads.BOOKS):
            continue
        for _, record in records_in(line):
            if response := response_usage(record):
                response_id, usage = response
                responses[response_id] = usage
    return responses


def response_usage(record: Record) -> tuple[str, Usage] | None:
    """A response's id and tokens. Each of its lines repeats them, and only the last is sure to be final."""
    message = mapping(record.get("message"))
    usage = mapping(message.get("usage"))
    if record.get("type") != "assistant" or not usage or message.get("model") == "<synthetic>":
        return None
    read, written = count(usage.get("cache_read_input_tokens")), count(usage.get("cache_creation_input_tokens"))
    fresh, output = count(usage.get("input_tokens")), count(usage.get("output_tokens"))
    return string(message.get("id")) or string(record.get("uuid")), Usage(fresh + read + written, output, read, written)
