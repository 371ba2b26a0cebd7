"""Searching all sessions."""

from typing import NotRequired, TypedDict

from .turn import PlaceInfo


class SearchParams(TypedDict):
    token: int
    query: str
    all: NotRequired[bool]
    tools: NotRequired[bool]
    file: NotRequired[str]


class InputParams(TypedDict):
    source: str
    at: int
    time: int


class HitInfo(TypedDict):
    input: NotRequired[InputParams]
    """For a hit that is in the agent's history alone. It has no turn, and its `title` says so."""
    session: str
    agent: str
    title: str
    lastActive: int
    turn: str
    number: int
    time: int | None
    place: NotRequired[PlaceInfo]
    snippet: str
    marks: list[list[int]]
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
