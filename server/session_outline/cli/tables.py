"""Tables that lose no text, however narrow the terminal is."""

from collections.abc import Callable
from dataclasses import dataclass

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown, TableElement
from rich.table import Table
from rich.text import Text

_GAP = 2
_LONGEST_WHOLE_WORD = 16
"""A longer word may be broken over lines, to keep the columns."""


@dataclass(frozen=True)
class WrappingTable:
    headers: list[Text]
    rows: list[list[Text]]
    stacked: Callable[[list[Text], list[Text]], RenderResult]
    """Gives a row, from the headers and its cells, where there is no room for columns."""
    lines: box.Box | None = None
    least_of_last: int = 0
    """The room that the last column needs to be worth reading."""

    def __rich_console__(self, _console: Console, options: ConsoleOptions) -> RenderResult:
        columns = list(zip(self.headers, *self.rows, strict=True))
        widths = _widths(columns, options.max_width - _GAP * (len(columns) - 1), self.least_of_last)
        if widths is None:
            for index, row in enumerate(self.rows):
                if index:
                    yield Text()
                yield from self.stacked(self.headers, row)
            if not self.rows:
                yield from self.headers
            return
        # A box takes one of the gap's cells for its own line.
        padding = (0, _GAP - 1 if self.lines else _GAP, 0, 0)
        table = Table(
            box=self.lines, show_edge=False, pad_edge=False, padding=padding, header_style="", border_style="dim"
        )
        for header, width in zip(self.headers, widths, strict=True):
            table.add_column(header, width=width, overflow="fold")
        for row in self.rows:
            table.add_row(*row)
        yield table


def _widths(columns: list[tuple[Text, ...]], room: int, least_of_last: int) -> list[int] | None:
    """Each column gets its longest word, and then the narrowest that wants more gets more. None if they do not fit."""
    wanted = [max(cell.cell_len for cell in column) for column in columns]
    widths = [min(_longest_word(column), _LONGEST_WHOLE_WORD) for column in columns]
    widths[-1] = max(widths[-1], min(wanted[-1], least_of_last))
    if sum(widths) > room:
        return None
    for _ in range(room - sum(widths)):
        wanting = [index for index, width in enumerate(widths) if width < wanted[index]]
        if not wanting:
            break
        widths[min(wanting, key=widths.__getitem__)] += 1
    return widths


def _longest_word(column: tuple[Text, ...]) -> int:
    return max((cell_len(word) for cell in column for word in cell.plain.split()), default=1)


class _MarkdownTable(TableElement):
    def __rich_console__(self, _console: Console, _options: ConsoleOptions) -> RenderResult:
        header_cells = self.header.row.cells if self.header and self.header.row else []
        headers = [cell.content.copy() for cell in header_cells]
        for header in headers:
            header.stylize("markdown.table.header")
        rows = [[cell.content for cell in row.cells] for row in self.body.rows] if self.body else []
        yield WrappingTable(headers, rows, _as_record, box.SIMPLE_HEAD)


def _as_record(headers: list[Text], row: list[Text]) -> RenderResult:
    for header, cell in zip(headers, row, strict=True):
        yield Text.assemble(header, ": " if header else "", cell)


class WrappingMarkdown(Markdown):
    """Rich's own tables end a long word with an ellipsis, and drop the columns that do not fit."""

    elements = {**Markdown.elements, "table_open": _MarkdownTable}  # noqa: RUF012
