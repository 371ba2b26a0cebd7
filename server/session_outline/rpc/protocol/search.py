"""Searching all sessions."""

from typing import Literal, NotRequired, TypedDict

from .turn import PlaceInfo


class SearchParams(TypedDict):
    token: int
    query: str
    all: NotRequired[bool]
    tools: NotRequired[bool]
    """After the conversation, also look through the input and output of tools."""
    prompts: NotRequired[bool]
    """Look only at what was typed."""
    since: NotRequired[int]
    agent: NotRequired[str]
    file: NotRequired[str]


class AgentInfo(TypedDict):
    agent: str
    label: str


class InputParams(TypedDict):
    source: str
    at: int
    time: int


class FoundPrompt(TypedDict):
    """The prompt of a hit."""

    session: str
    turn: str
    input: NotRequired[InputParams]
    forTerminal: NotRequired[bool]


HitKind = Literal["prompt", "dialog", "answer", "title", "tool"]


class HitInfo(TypedDict):
    input: NotRequired[InputParams]
    """For a hit that is in the agent's history alone. It has no turn, and its `title` says so."""
    session: str
    agent: str
    title: str
    project: NotRequired[str]
    """Its name, unless it is the workspace's only one."""
    turn: str
    number: int
    time: int
    kind: HitKind
    rank: list[int]
    """Hits are listed by these numbers, the least first."""
    place: NotRequired[PlaceInfo]
    snippet: str
    marks: list[list[int]]
    """Ranges of `snippet`, in characters."""
    file: NotRequired[int]
    added: NotRequired[int]
    removed: NotRequired[int]
    notes: NotRequired[list[str]]


class Hits(TypedDict):
    token: int
    hits: list[HitInfo]
    progress: float


class Searched(TypedDict):
    more: bool
    troubles: list[str]
