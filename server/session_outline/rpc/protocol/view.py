"""A view's header and rows, and its filter."""

from typing import Literal, NotRequired, TypedDict

from ...model.session import TurnKind
from ...model.work import Outcome
from .changes import ChangeCount, CommitInfo
from .sessions import SessionInfo, SessionParams
from .turn import TodoInfo
from .usage import SpendingInfo


class Row(TypedDict):
    key: str
    revision: int
    """Changes whenever the turn, or its work, may have."""
    text: str
    time: int | None
    kind: NotRequired[TurnKind]
    rewound: NotRequired[bool]
    unanswered: NotRequired[bool]
    ending: NotRequired[Literal["error", "interrupted"]]
    edits: NotRequired[bool]
    images: NotRequired[int]


class Empty(TypedDict):
    folders: list[str]
    looked: list[str]
    troubles: list[str]


class Origin(TypedDict):
    id: str
    title: str


class RowDetails(TypedDict):
    preview: str
    """The start of the first answer."""
    commits: list[CommitInfo]
    duration: NotRequired[str]
    changes: NotRequired[ChangeCount]
    failures: NotRequired[int]
    """How many of its calls failed."""
    question: NotRequired[str]
    """One that was never answered."""
    error: NotRequired[str]
    """The one that the turn ended in."""


class RowMarks(TypedDict):
    """As HTML, with the filter's matches marked."""

    text: str
    line: NotRequired[str]
    """The turn's best matching line, unless the row's own text shows all that matches."""


class ActivityStep(TypedDict):
    depth: int
    """0 for the turn's own step, 1 for the latest of the subagent above it, and so on."""
    text: str
    folder: NotRequired[str]
    name: NotRequired[str]
    outcome: NotRequired[Outcome]


class Activity(TypedDict):
    """What the running turn is doing."""

    turn: str
    todos: list[TodoInfo]
    steps: list[ActivityStep]
    files: list[str]


class Head(TypedDict, total=False):
    session: SessionInfo
    branches: list[str]
    pullRequest: str
    forkedFrom: Origin
    compactions: list[str | None]
    """For each, the turn that follows it, if one does."""
    activity: Activity
    changes: ChangeCount
    spending: SpendingInfo
    uncounted: bool
    """The session is too large for its changes to be counted unasked."""
    skipped: int
    pinned: bool
    other: SessionInfo
    trouble: str
    missingStores: list[str]
    empty: Empty
    progress: float
    expectedRows: int
    """Only the newest rows are here as yet, so their numbers are not known. This is a guess at how many will be."""


class KeptRows(TypedDict):
    first: str
    last: str


class RowsUpdate(TypedDict):
    """The new rows are `before`, then the `kept` run of old ones, then `after`.

    A row in `changed` replaces the kept one with its key. A snapshot has serial 0, and each later update the next.
    """

    view: str
    serial: int
    head: Head
    before: list[Row]
    kept: KeptRows | None
    changed: list[Row]
    after: list[Row]


class OpenView(TypedDict):
    view: str
    session: NotRequired[str]


class Reading(TypedDict):
    reading: bool


class MarksParams(SessionParams):
    turns: list[str]
    query: str


class FilterParams(SessionParams):
    query: str


class Filtered(TypedDict):
    """Rows are counted from the one with the key `first`. Thousands of keys would be too slow for a keystroke."""

    query: str
    first: str | None
    matching: str
    """Each row's number of matches, blank for none, with commas between. The editor is slow to pass on an array."""
    matches: int
