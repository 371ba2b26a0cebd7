"""Columns of credentials: in Markdown, in what databases and tools print, in CSV, and in an SQL `INSERT`."""

from collections.abc import Iterator
from typing import NamedTuple

from .cues import Span, compiled
from .names import Kind, kind_of
from .values import Setting, is_secret, value_at

_LONGEST_ROW = 2000
_LONGEST_HEADER = 300
_SEPARATORS = (r"[|│┃]", r"\t", r",", r";", r" {2,}")
_AFTER_LABEL = r"[`*\"]{0,2}(?: ?[|│┃,;)\t\n]| {2}| [(A-Za-z])"
_LABEL = r"[ `*\"]*+(?:\d*→)?(?:[A-Za-z#][\w ()/#.-]{0,40}+)?[ `*\"]*+"
_RULE = r"[-+=:| ─-╿]++$"
_INSERT = r"(?i)\(([\w\s,`\"]{1,300}+)\)\s{0,20}+values\s{0,20}+(?=\()"
_SQL_VALUE = r"\s{0,40}+((?:'[^'\n]{0,500}+'|\([^()]{0,200}+\)|[^,()']){1,100})([,)])"


class Columns(NamedTuple):
    secrets: list[Span]
    end: int


def column_below(text: str, at: int) -> Columns | None:
    """The credentials of the table in whose header a telling name starts at this position, if it is one."""
    left = max(0, at - _LONGEST_HEADER)
    opening = text.rfind("(", left, at)
    if opening >= 0 and (insert := compiled(_INSERT).match(text, opening)):
        return _inserted(text, insert.end(), [kind_of(name.strip(' \n`"')) for name in insert[1].split(",")])
    start, end = text.rfind("\n", left, at) + 1, text.find("\n", at, at + _LONGEST_HEADER)
    if end < 0 or start < left or not compiled(r"[\w.-]{1,64}+" + _AFTER_LABEL).match(text, at):
        return None
    for separator in _SEPARATORS:
        labels = compiled(separator).split(text[start:end])
        if '"' in text[start:end] and (text[start] != '"' or separator == _SEPARATORS[0]):
            return None  # Strings in code.
        if len(labels) > 1 and all(map(compiled(_LABEL).fullmatch, labels)) and sum(map(bool, labels)) > 1:
            kinds = [kind_of(label.partition("(")[0].strip(' `*"')) for label in labels]
            return _rows(text, end + 1, separator, kinds) if any(kinds) else None
    return None


def _rows(text: str, at: int, separator: str, kinds: list[Kind | None]) -> Columns | None:
    secrets: list[Span] = []
    setting: Setting = "prose"
    first = at
    while row := compiled(rf"[^\n]{{1,{_LONGEST_ROW}}}+").match(text, at):
        if compiled(_RULE).match(row[0]):
            if at == first:  # Only a header has a rule under it.
                setting = "configuration"
        elif len(cells := list(_cells(row[0], separator))) == len(kinds):
            for (start, end), kind in zip(cells, kinds, strict=True):
                if kind and (span := _cell_secret(row[0][start:end], kind, setting)):
                    secrets.append((at + start + span[0], at + start + span[1]))
        else:
            break
        at = row.end() + 1
    return Columns(secrets, at) if at > first else None


def _cells(row: str, separator: str) -> Iterator[Span]:
    start = 0
    for match in compiled(separator).finditer(row):
        yield start, match.start()
        start = match.end()
    yield start, len(row)


def _cell_secret(cell: str, kind: Kind, setting: Setting) -> Span | None:
    value = value_at(cell, len(cell) - len(cell.lstrip()))
    if value and is_secret(value, kind, "prose" if value.rest.strip() else setting):
        return value.span(cell)
    return None


def _inserted(text: str, at: int, kinds: list[Kind | None]) -> Columns:
    secrets: list[Span] = []
    while opening := compiled(r"[\s,]{0,40}+\(").match(text, at):
        at = opening.end()
        for kind in kinds:
            if not (item := compiled(_SQL_VALUE).match(text, at)):
                return Columns(secrets, at)
            at = item.end()
            quote = text.find("'", item.start(), at)
            if kind and quote >= 0 and (value := value_at(text, quote)) and is_secret(value, kind, "literal"):
                secrets.append(value.span(text))
    return Columns(secrets, at)
