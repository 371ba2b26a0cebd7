"""The agents whose sessions can be read."""

from collections.abc import Iterable, Mapping
from itertools import islice

from ..model.errors import RefusalError, UnreadableError
from ..model.records import Record, decode
from ..system.lines import Lines, positioned
from ..system.tail import Tail
from .claude import ClaudeSource
from .codex import CodexSource
from .cursor import CursorSource
from .entire import EntireSource
from .interface import Entry, Setup, Source
from .reader import Reader

SOURCES: tuple[type[Source], ...] = (ClaudeSource, CodexSource, CursorSource, EntireSource)
"""The first takes any transcript that no other claims, and so is asked last."""
AGENTS = [source.agent for source in SOURCES]


def open_sources(
    agents: Iterable[str] | None = None, locations: Mapping[str, str] | None = None, trusted: bool = True
) -> list[Source]:
    wanted = AGENTS if agents is None else list(agents)
    check_agents([*wanted, *(locations or ())])
    return [
        source(Setup((locations or {}).get(source.agent), trusted, lambda lines: recognise(lines)[1]))
        for source in SOURCES
        if source.agent in wanted
    ]


def check_agents(agents: list[str]) -> None:
    if not set(agents) <= set(AGENTS):
        raise RefusalError(f"the agents are {', '.join(AGENTS)}, and no other")


def open_file(path: str, sources: list[Source]) -> tuple[Source, Entry]:
    """The session in a file, which need not lie in a store."""
    records = _first_records(Tail(path))
    for source in reversed(sources):
        if entry := source.adopt(path, records):
            return source, entry
    raise UnreadableError(f"{path} is not a transcript of {' or '.join(source.label for source in sources)}")


def recognise(lines: Lines) -> tuple[str, Reader]:
    """The agent that wrote some lines, and a reader for them."""
    records = _first_records(lines)
    readers = ((source.agent, source.read_lines(lines, records)) for source in reversed(SOURCES))
    return next((agent, reader) for agent, reader in readers if reader)


def _first_records(lines: Lines) -> list[Record]:
    first = islice(positioned(lines.between(0, 1 << 28)), 50)
    return [record for _, line in first if (record := decode(line)) is not None]
