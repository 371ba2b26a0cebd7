"""JSON lines to records, and records' fields to values of a known type."""

import json
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any

from .lazy import lazy_pattern

Record = dict[str, Any]

_loads: Callable[[bytes], Any]
_dumps: Callable[[object, Callable[[Any], object]], bytes]
try:
    from orjson import dumps as _dumps
    from orjson import loads as _loads
except ImportError:  # The VSIX has no build of it for this interpreter.

    def _loads(line: bytes) -> Any:
        return _loads_leniently(line)

    def _dumps(value: object, default: Callable[[Any], object]) -> bytes:
        return _dumps_leniently(value, default)


MAX_VALUES = 4_000_000
_SLICE = 1 << 20
_SURROGATE = lazy_pattern("[\ud800-\udfff]")
_NAME = lazy_pattern(r"[A-Za-z][\w.:/-]{0,47}", re.ASCII)
_YEAR_3000 = 32_503_680_000


def decode(line: bytes) -> Record | None:
    """The JSON object on a line, or None if it holds anything else."""
    if len(line) > MAX_VALUES and is_too_dense(line):
        return None
    try:
        try:
            value = _loads(line)
        except ValueError:
            value = _loads_leniently(line)
    except (ValueError, RecursionError):
        return None
    return value if type(value) is dict else None


def encode(value: object, default: Callable[[Any], object]) -> bytes:
    """JSON in UTF-8. `default` gives a JSON value for any other."""
    try:
        return _dumps(value, default)
    except TypeError:  # orjson refuses lone surrogates, named tuples and numbers past 64 bits.
        return _dumps_leniently(value, default)


def _dumps_leniently(value: object, default: Callable[[Any], object]) -> bytes:
    return json.dumps(value, default=default).encode()


def is_too_dense(line: bytes) -> bool:
    """Parsed, each tiny value takes a hundred bytes or so. Commas and brackets outside strings bound their number."""
    if _separators(line) <= MAX_VALUES:
        return False
    line = without_escapes(line)
    separators = quotes = 0
    for at in range(0, len(line), _SLICE):
        parts = line[at : at + _SLICE].split(b'"')
        separators += _separators(b"".join(parts[quotes % 2 :: 2]))
        quotes += len(parts) - 1
    return separators > MAX_VALUES


def _separators(data: bytes) -> int:
    return sum(map(data.count, b",[{"))


def without_escapes(data: bytes) -> bytes:
    """JSON text of the same length, in which every quote that is left opens or closes a string."""
    return data.replace(b"\\\\", b"__").replace(b'\\"', b"__")


def _loads_leniently(line: bytes) -> Any:
    """Accept what real files hold and orjson refuses: a BOM, bad UTF-8, raw control characters, lone surrogates."""
    value = json.loads(line.decode("utf-8-sig", "replace"), strict=False)
    if b"\\ud" in line or b"\\uD" in line:
        return json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    return value


def pretty(value: object) -> str:
    """A JSON value for people to read. Strings, at the top or in a flat object, keep their line breaks."""
    if isinstance(value, dict):
        return "\n".join(f"{key}: {_pretty_value(item)}" for key, item in value.items())
    return _pretty_value(value)


def _pretty_value(value: object) -> str:
    try:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    except RecursionError:
        return "(nested too deeply to show)"


def leaves(value: object) -> Iterator[str]:
    """The strings in a JSON value, without its keys."""
    stack = [value]
    while stack:
        item = stack.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, dict | list):
            stack += reversed(item.values() if isinstance(item, dict) else item)


def string(value: object) -> str:
    return value if type(value) is str else ""


def mapping(value: object) -> Record:
    return value if type(value) is dict else {}


def mappings(value: object) -> list[Record]:
    return [item for item in value if type(item) is dict] if type(value) is list else []


def strings(value: object) -> list[str]:
    return [item for item in value if type(item) is str] if type(value) is list else []


def count(value: object) -> int:
    """A whole number, which another program may have saved again as 5.0 or "5"."""
    if type(value) is str and len(value) < 16 and value.isdecimal():
        return int(value)
    return int(value) if (type(value) is int or type(value) is float) and 0 < value < 2**53 else 0


def moment(value: object) -> float | None:
    """Seconds since the epoch, from ISO 8601 text or from milliseconds."""
    if type(value) is str:
        try:
            time = datetime.fromisoformat(value)
        except ValueError:
            return None
        seconds = (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()
    else:
        seconds = count(value) / 1000
    return seconds if 0 < seconds < _YEAR_3000 else None


def type_name(value: object) -> str:
    """A record's type as it may stand in a log or a bug report: never free text."""
    return value if type(value) is str and _NAME.fullmatch(value) else "(unnamed)"
