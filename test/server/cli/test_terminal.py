"""What a terminal of some width is given."""

import io
from collections import Counter

import pytest
from rich.cells import cell_len
from rich.console import Console

from session_outline.cli import terminal
from session_outline.cli.blocks import Block
from session_outline.render.passages import Passage

WIDTHS = [12, 20, 30, 45, 60, 80, 120]
TABLE = """
| File | What changed | Risk | 価格 |
|---|---|--:|:-:|
| src/checkout/discounts/percentage_coupon_calculator.py | Rounds once at the end of the total | low | 価格価格価格 |
| b.py | | https://example.com/a/very/long/address/that/cannot/wrap | 7 |
"""
MANY_COLUMNS = "\n".join("|".join(f"{cell}{column}" for column in range(30)) for cell in ("head", "cell"))
MANY_COLUMNS = MANY_COLUMNS.replace("\n", "\n" + "-|" * 30 + "\n")
SESSION = [
    "01234567",
    "2027-01-31 09:14",
    "claude",
    "waiting: permission since 09:14",
    "Add gift cards " * 6,
    "a/b" * 20,
]


@pytest.fixture
def screen(monkeypatch):
    def of_width(width):
        console = Console(file=io.StringIO(), width=width, height=1000, markup=False, legacy_windows=False)
        monkeypatch.setattr(terminal, "_console", lambda: console)
        return console.file

    return of_width


def letters(text):
    return Counter(filter(str.isalnum, text))


def print_answer(answer):
    terminal.print_blocks(None, [Block("", Passage("typed", ""), [Passage("markdown", answer)])], page=False)


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("table", [TABLE, MANY_COLUMNS, "| only | headers |\n|-|-|"], ids=["long", "wide", "empty"])
def test_a_table_in_an_answer_loses_no_text(screen, width, table):
    shown = screen(width)
    print_answer(table)
    assert letters(table) - letters(shown.getvalue()) == {}
    assert max(map(cell_len, shown.getvalue().splitlines())) <= width


def test_a_table_keeps_its_columns_where_they_fit(screen):
    shown = screen(40)
    print_answer("| Name | Price |\n|-|-|\n| Tea | 3 |")
    assert ["Tea", "3"] in [line.split() for line in shown.getvalue().splitlines()]


@pytest.mark.parametrize("width", WIDTHS)
def test_a_table_of_usage_loses_no_text(screen, width):
    shown, table = screen(width), [["New input", "Cache read", "Cost", "Model"], ["1.2k", "4.1M", "≈$2.64", "opus-5-6"]]
    terminal.print_tables([table], "An estimate.")
    assert all(cell in shown.getvalue() for cell in table[1])
    assert max(map(cell_len, shown.getvalue().splitlines())) <= width


@pytest.mark.parametrize("width", WIDTHS)
def test_the_list_of_sessions_loses_no_text(screen, width):
    shown = screen(width)
    terminal.print_sessions([SESSION])
    assert letters("".join(SESSION)) - letters(shown.getvalue()) == {}
    assert max(map(cell_len, shown.getvalue().splitlines())) <= width
