"""A report of usage as plain text, alike in the terminal and the editor."""

from collections.abc import Mapping

from ..model.cost import Tally, UsageReport
from .plain import tokens
from .spending import dollars, fresh_input, model_name, price_note
from .text import TextRenderer

_COUNTS = ("New input", "Cache read", "Cache write", "Output")
_GAP = "  "
_SHORT_ID, _LONGEST_TITLE = 13, 48
"""A shorter id would be the same for Codex sessions of one minute."""


def usage_table(report: UsageReport, titles: Mapping[str, str], renderer: TextRenderer, money: bool = True) -> str:
    """`titles` are the sessions', by id. A row's name comes last, since it can be long."""
    sections = {
        "Session": [(_session_name(id, titles[id], renderer), tally) for id, tally in report.sessions.items()],
        "Model": [(model_name(model, renderer), tally) for model, tally in report.models.items()],
        "Day": list(report.days.items()),
    }
    headings = [*_COUNTS, "Cost"] if money else list(_COUNTS)
    blocks = [
        [[*headings, heading], *([*_cells(tally, money), name] for name, tally in rows)]
        for heading, rows in sections.items()
    ]
    blocks.append([[*_cells(report.total, money), "Total"]])
    widths = [max(len(row[column]) for block in blocks for row in block) for column in range(len(headings))]
    texts = ["\n".join(_line(row, widths) for row in block) for block in blocks]
    if money:
        texts.append(price_note(report.total, renderer))
    return "\n\n".join(texts) + "\n"


def _session_name(id: str, title: str, renderer: TextRenderer) -> str:
    return f"{renderer.line(id)[:_SHORT_ID]}{_GAP}{renderer.line(title, _LONGEST_TITLE)}"


def _cells(tally: Tally, money: bool) -> list[str]:
    counts = fresh_input(tally), tally.cache_read_tokens, tally.cache_write_tokens, tally.output_tokens
    cells = list(map(tokens, counts))
    return [*cells, dollars(tally) or "no price"] if money else cells


def _line(row: list[str], widths: list[int]) -> str:
    *figures, name = row
    return _GAP.join([*map(str.rjust, figures, widths), name])
