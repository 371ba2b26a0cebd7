"""Output for people, with Rich. Text comes here cleaned and masked, and is never read as Rich's markup."""

import os
import shlex
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import TypeVar

from rich.console import Console, RenderableType
from rich.markdown import Markdown
from rich.padding import Padding
from rich.progress import Progress
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from ..render.colour import lexer_for
from ..render.markdown import OverBudgetError, parse

T = TypeVar("T")
_STATUS_STYLES = {"working": "green", "waiting": "bold yellow", "idle": "cyan"}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


@cache
def _console() -> Console:
    return Console(markup=False, highlight=False, emoji=False)


def track(items: list[T], label: str) -> Iterator[T]:
    console = _console() if _console().is_terminal else Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=False) as progress:
        yield from progress.track(items, description=label)


def print_sessions(rows: list[list[str]]) -> None:
    table = Table(box=None, header_style="dim", pad_edge=False, expand=True)
    for name in ("ID", "Last active", "Agent", "Status"):
        table.add_column(name, no_wrap=name != "Status")
    table.add_column("Title", no_wrap=True, ratio=1)
    # Ids that begin with a time share their first characters.
    ids = [row[0] for row in rows]
    size = next((size for size in range(8, 40) if len({id[:size] for id in ids}) == len(ids)), None)
    for id, time, agent, status, title, notes in rows:
        state = Text(status, _STATUS_STYLES.get(status.partition(":")[0], "dim"))
        table.add_row(Text(id[:size], "yellow"), time, agent, state, Text.assemble(title, "  ", (notes, "dim")))
    with _paged(len(rows) >= _console().height) as console:
        console.print(table)


def print_blocks(title: str | None, blocks: Iterable[tuple[str, str, list[tuple[bool, str]]]], page: bool) -> None:
    with _paged(page) as console:
        if title:
            console.print(Text(title + "\n", "bold"))
        for about, prompt, parts in blocks:
            console.print(Rule(Text(about, "dim"), align="left", style="dim"), Text(prompt + "\n", "bold cyan"))
            for is_markdown, text in parts:
                console.print(Padding(_markdown(text) if is_markdown else Text(text, "dim"), (0, 0, 1, 2)))


def print_hit(title: str, about: list[str], snippet: str, spans: list[tuple[int, int]], diff: str) -> None:
    session, turn, time = about
    line = Text(snippet)
    for start, end in spans:
        line.stylize("bold red", start, end)
    console = _console()
    console.print(Text.assemble((title, "bold"), (f"  turn {turn} · {time} · ", "dim"), (session, "yellow")))
    console.print(Padding(line, (0, 0, 0 if diff else 1, 2)))
    if diff:
        lines = [Text(text, _DIFF_STYLES.get(text[:1], "")) for text in diff.split("\n")[2:]]
        console.print(Padding(Text("\n").join(lines), (0, 0, 1, 2)))


def _markdown(text: str) -> RenderableType:
    # Rich's own parser would drop raw HTML, and its hyperlinks would put addresses into escape sequences.
    rendered = Markdown("", hyperlinks=False, code_theme="ansi_dark")
    try:
        rendered.parsed = parse(text)
    except OverBudgetError:
        return Text(text)
    for token in rendered.parsed:
        if token.type == "fence" and lexer_for(token.info.partition(" ")[0]) is None:
            token.info = "text"
        elif token.type == "list_item_open" and "checked" in token.meta:
            inline = next(item for item in rendered.parsed[rendered.parsed.index(token) :] if item.type == "inline")
            if inline.children:
                inline.children[0].content = ("☑ " if token.meta["checked"] else "☐ ") + inline.children[0].content
    return rendered


@contextmanager
def _paged(wanted: bool) -> Iterator[Console]:
    """The pager is fed as we go, so that the first screen of a long session shows at once."""
    console, command = _console(), shlex.split(os.environ.get("PAGER", "less"))
    pager = None
    if wanted and command:
        with suppress(OSError):
            environment = {"LESS": "FRX", "LESSCHARSET": "utf-8", **os.environ}
            pager = subprocess.Popen(command, stdin=subprocess.PIPE, encoding="utf-8", env=environment)
    if pager is None:
        yield console
        return
    with pager:
        console.size, console.file = console.size, pager.stdin  # type: ignore[assignment]
        yield console
