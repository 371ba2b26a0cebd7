"""A report of usage as tables, alike in the terminal and the editor."""

from collections.abc import Mapping

from ..model.cost import Tally, UsageReport, total_of
from .plain import tokens
from .spending import dollars, fresh_input, model_name, output, price_note
from .text import TextRenderer

Table = list[list[str]]
"""Its first row is the headings. A row's name comes last, since it can be long."""

MOST_SESSIONS = 50
"""The rest share one row."""
_COUNTS = ("New input", "Cache read", "Cache write", "Output")
_GAP = "  "
_LONGEST_TITLE = 48
_SHORT_ID = 13
"""A shorter one would be the same for the Codex sessions of one minute."""


def tables_of(report: UsageReport, titles: Mapping[str, str], renderer: TextRenderer, money: bool) -> list[Table]:
    """`titles` are by id, for the first `MOST_SESSIONS`."""
    sessions = [(_session_name(id, title, renderer), report.sessions[id]) for id, title in titles.items()]
    if others := [tally for id, tally in report.sessions.items() if id not in titles]:
        sessions.append((f"{len(others)} more", total_of(others)))
    sections = {
        "Session": sessions,
        "Model": [(model_name(model, renderer), tally) for model, tally in report.models.items()],
        "Day": [*report.days.items(), ("Total", report.total)],
    }
    headings = [*_COUNTS, "Cost"] if money else list(_COUNTS)
    return [
        [[*headings, heading], *([*_cells(tally, money), name] for name, tally in rows)]
        for heading, rows in sections.items()
    ]


def usage_text(report: UsageReport, titles: Mapping[str, str], renderer: TextRenderer, money: bool = True) -> str:
    tables = tables_of(report, titles, renderer, money)
    columns = zip(*(row for table in tables for row in table), strict=True)
    widths = [max(map(len, column)) for column in columns]
    texts = ["\n".join(_line(row, widths) for row in table) for table in tables]
    if money:
        texts.append(price_note(report.total, renderer))
    return "\n\n".join(texts) + "\n"


def _session_name(id: str, title: str, renderer: TextRenderer) -> str:
    return f"{renderer.line(id)[:_SHORT_ID]}{_GAP}{renderer.line(title, _LONGEST_TITLE)}"


def _cells(tally: Tally, money: bool) -> list[str]:
    inputs = fresh_input(tally), tally.cache_read_tokens, tally.cache_write_tokens
    cells = [*map(tokens, inputs), output(tally)]
    return [*cells, dollars(tally) or "no price"] if money else cells


def _line(row: list[str], widths: list[int]) -> str:
    *figures, name = row
    return _GAP.join([*map(str.rjust, figures, widths), name])
