"""A tool's input and output, as an export gives them."""

from collections.abc import Iterator

from ..model.records import pretty

MAX_OUTPUT = 20_000
_DEEPEST = 6
_NEAR_LINE_END = 200


def both_ends(shown: str) -> str:
    """The start and the end of a long text, in whole lines where they are short. It must be masked already."""
    if len(shown) <= MAX_OUTPUT:
        return shown
    stop, resume = MAX_OUTPUT // 2, len(shown) - MAX_OUTPUT // 2
    if (line_end := shown.rfind("\n", stop - _NEAR_LINE_END, stop)) >= 0:
        stop = line_end
    if (line_end := shown.find("\n", resume, resume + _NEAR_LINE_END)) >= 0:
        resume = line_end + 1
    return f"{shown[:stop]}\n… {resume - stop:,} characters left out …\n{shown[resume:]}"


def indented(value: object) -> str:
    """A JSON value as an indented list, in place of brackets and quotes."""
    return "\n".join(_lines(value, depth=0))


def _lines(value: object, depth: int) -> Iterator[str]:
    if not _is_nested(value, depth):
        yield from pretty(value).split("\n")
    elif isinstance(value, dict):
        for key, item in value.items():
            if _is_nested(item, depth + 1):
                yield f"{key}:"
                yield from (f"  {line}" for line in _lines(item, depth + 1))
            else:
                yield from pretty({key: item}).split("\n")
    elif isinstance(value, list):
        for item in value:
            first, *rest = _lines(item, depth + 1)
            yield f"- {first}"
            yield from (f"  {line}" for line in rest)


def _is_nested(value: object, depth: int) -> bool:
    """A list of plain values, such as the words of a command, stays on one line."""
    if depth >= _DEEPEST:
        return False
    if isinstance(value, list):
        return any(isinstance(item, dict | list) for item in value)
    return isinstance(value, dict) and bool(value)
