"""Output for people, with Rich. Text comes here cleaned and masked, and is never read as Rich's markup."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from markdown_it.token import Token
from rich.console import Console, RenderableType, RenderResult
from rich.padding import Padding
from rich.progress import Progress
from rich.rule import Rule
from rich.text import Text

from ..render.colour import lexer_for
from ..render.markdown import OverBudgetError, parse
from ..render.passages import Passage
from .blocks import Block
from .pager import opened_pager
from .tables import WrappingMarkdown, WrappingTable

T = TypeVar("T")
_STATUS_STYLES = {"working": "green", "waiting": "bold yellow", "idle": "cyan"}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_PASSAGE_STYLES = {"typed": "bold cyan", "output": "dim", "note": "dim", "lines": ""}
_INDENT = 2
_SHORTEST_ID = 8
_LEAST_TITLE = 28


@cache
def _console() -> Console:
    return Console(markup=False, highlight=False, emoji=False)


def track(items: list[T], label: str) -> Iterator[T]:
    console = _console() if _console().is_terminal else Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=False) as progress:
        yield from progress.track(items, description=label)


def print_sessions(rows: list[list[str]]) -> None:
    id_length = _telling_length([row[0] for row in rows])
    cells = []
    for session, time, agent, status, title, notes in rows:
        state = Text(status, _STATUS_STYLES.get(status.partition(":")[0], "dim"))
        about = Text.assemble(title, "  ", (notes, "dim"))
        cells.append([Text(session[:id_length], "yellow"), Text(time), Text(agent), state, about])
    headers = [Text(name, "dim") for name in ("ID", "Last active", "Agent", "Status", "Title")]
    table = WrappingTable(headers, cells, _session_as_lines, least_of_last=_LEAST_TITLE)
    console = _console()
    fills_screen = len(rows) >= console.height or len(console.render_lines(table)) >= console.height
    with _paged(fills_screen):
        console.print(table)


def print_tables(tables: list[list[list[str]]], note: str) -> None:
    """The first row of each is its headings, and the last column its names."""
    console = _console()
    for headings, *rows in tables:
        cells = [list(map(Text, row)) for row in rows]
        headers = [Text(heading, "dim") for heading in headings]
        console.print(WrappingTable(headers, cells, _figures_as_lines, least_of_last=_LEAST_TITLE))
        console.print()
    console.print(Text(note))


def _figures_as_lines(headers: list[Text], row: list[Text]) -> RenderResult:
    *figures, name = row
    yield name
    for header, figure in zip(headers, figures, strict=False):
        yield Padding(Text.assemble(header, ": ", figure), (0, 0, 0, _INDENT))


def _telling_length(ids: list[str]) -> int:
    """How much of each id tells it from the others. Ids that begin with a time share their first characters."""
    length = _SHORTEST_ID
    while len({session[:length] for session in ids}) < len(set(ids)):
        length += 1
    return length


def _session_as_lines(_headers: list[Text], row: list[Text]) -> RenderResult:
    *about, title = row
    yield Text("  ").join(about)
    yield Padding(title, (0, 0, 0, _INDENT))


def print_blocks(title: str | None, blocks: Iterable[Block], page: bool) -> None:
    console = _console()
    with _paged(page):
        if title:
            console.print(Text(title + "\n", "bold"))
        for about, opening, parts in blocks:
            heading = Text(about, "dim")
            has_room_for_rule = heading.cell_len + _INDENT < console.width
            console.print(Rule(heading, align="left", style="dim") if has_room_for_rule else heading)
            console.print(_passage(opening), end="\n\n")
            for part in parts:
                if part.label:
                    console.print(Padding(Text(part.label, "bold dim"), (0, 0, 0, _INDENT)))
                console.print(Padding(_passage(part), (0, 0, 1, 2 * _INDENT if part.label else _INDENT)))


def _passage(passage: Passage) -> RenderableType:
    if passage.style == "markdown":
        return _markdown(passage.text)
    return Text(passage.text, _PASSAGE_STYLES[passage.style])


def print_hit(title: str, about: list[str], snippet: str, spans: list[tuple[int, int]], diff: str) -> None:
    session, turn, time = about
    line = Text(snippet)
    for start, end in spans:
        line.stylize("bold red", start, end)
    console = _console()
    place = f"turn {turn} · " if turn.isdigit() else ""
    console.print(Text.assemble((title, "bold"), (f"  {place}{time} · ", "dim"), (session, "yellow")))
    console.print(Padding(line, (0, 0, 0 if diff else 1, 2)))
    if diff:
        below_names = diff.split("\n")[2:]
        lines = [Text(text, _DIFF_STYLES.get(text[:1], "")) for text in below_names]
        console.print(Padding(Text("\n").join(lines), (0, 0, 1, 2)))


def _markdown(text: str) -> RenderableType:
    # Rich's own parser would drop raw HTML, and its hyperlinks would put addresses into escape sequences.
    rendered = WrappingMarkdown("", hyperlinks=False, code_theme="ansi_dark")
    try:
        rendered.parsed = parse(text)
    except OverBudgetError:
        return Text(text)
    _prepare(rendered.parsed)
    return rendered


def _prepare(tokens: list[Token]) -> None:
    """Rich knows no task lists, and code is coloured only in the languages that the view colours."""
    box = ""
    for token in tokens:
        if token.type == "fence" and lexer_for(token.info.partition(" ")[0]) is None:
            token.info = "text"
        elif token.type == "list_item_open" and "checked" in token.meta:
            box = "☑ " if token.meta["checked"] else "☐ "
        elif token.type == "inline" and box:
            token.children = [Token("text", "", 0, content=box), *(token.children or ())]
            box = ""


@contextmanager
def _paged(wanted: bool) -> Iterator[None]:
    """The pager is fed as we go, so that the first screen of a long session shows at once."""
    if not wanted:
        yield
        return
    console = _console()
    with opened_pager() as pager:
        if pager:
            console.size = console.size  # Setting it keeps the terminal's size, which a pipe does not have.
            console.file = pager
        yield
