"""`strip` for 64-bit little-endian ELF files, so that a build for Linux needs no binutils, on any system."""

import struct

_SECTION_TABLE_AT = 0x28
_HEADER = struct.Struct("<32xQQ6xHHHHH")
_SEGMENT = struct.Struct("<8xQ16xQ")
_SECTION = struct.Struct("<IIQQQQIIQQ")
_IS_LOADED = 0x2
_FLAGS, _OFFSET, _SIZE = 2, 4, 5


def stripped(data: bytes) -> bytes:
    """Without the symbols and debugging data that follow the last segment. No loaded byte moves."""
    segments_at, sections_at, segment_size, segments, section_size, sections, names_index = _HEADER.unpack_from(data)
    spans = [_SEGMENT.unpack_from(data, segments_at + index * segment_size) for index in range(segments)]
    result = bytearray(data[: max(offset + size for offset, size in spans)])

    table = bytearray()
    for index in range(sections):
        section = list(_SECTION.unpack_from(data, sections_at + index * section_size))
        if index == names_index:
            names = data[section[_OFFSET] : section[_OFFSET] + section[_SIZE]]
            section[_OFFSET] = len(result)
            result += names
        elif not section[_FLAGS] & _IS_LOADED:
            section = [0] * len(section)  # An empty entry, so that the other sections keep their numbers.
        table += _SECTION.pack(*section)

    result += bytes(-len(result) % 8)
    struct.pack_into("<Q", result, _SECTION_TABLE_AT, len(result))
    return bytes(result + table)
