"""Telling from its raw bytes whether a subagent's transcript may lead to words that the user typed."""

from contextlib import suppress

from ...model.errors import UnreadableError
from ...model.jobs import Job
from ...system.raw_search import Clue, RawSearch
from .tools import AGENT_TOOLS, WORKFLOW_TOOL

_TYPED = Clue(b'"human"')
"""The value of `origin.kind`. Inside a string its quotes would be escaped."""
_STARTS_AGENT = Clue(b'"tool_use"', tuple(f'"{name}"'.encode() for name in (*AGENT_TOOLS, WORKFLOW_TOOL)))


def worth_parsing(paths: list[str], search: RawSearch) -> Job[set[str]]:
    """Those that may hold typed words and, if there are any, those that may have started such an agent."""
    typed_to = yield from _holding(_TYPED, paths, search)
    if not typed_to:
        return set()
    return typed_to | (yield from _holding(_STARTS_AGENT, paths, search))


def _holding(clue: Clue, paths: list[str], search: RawSearch) -> Job[set[str]]:
    found = set()
    for path in paths:
        with suppress(UnreadableError):  # The turn says so where the subagent would be.
            if (yield from search.holds(path, clue)):
                found.add(path)
        yield
    return found
