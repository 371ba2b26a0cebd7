"""Every message between the sidecar and the extension. `npm run protocol` writes its TypeScript twin.

Times are milliseconds since the epoch, and turns count from 0. A field named `html` is hardened HTML. Any other
text is plain, on one line, and masked.
"""

from typing import Literal, NotRequired, TypedDict

from ..model.session import Outcome, SegmentKind, Status, TurnKind

PREFIX = "sessionOutline/"


class Options(TypedDict, total=False):
    """The `initializationOptions`, and the `settings` of `workspace/didChangeConfiguration`."""

    sources: list[str]
    locations: dict[str, str]
    previousPaths: list[str]
    trusted: bool
    pinned: str | None


class Nothing(TypedDict):
    pass


class SessionInfo(TypedDict):
    id: str
    agent: str
    title: str
    lastActive: int
    status: Status
    branch: NotRequired[str]
    place: NotRequired[str]
    scripted: NotRequired[bool]
    waitingFor: NotRequired[str]
    since: NotRequired[int]
    activity: NotRequired[str]


class Row(TypedDict):
    key: str
    rev: int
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


class Head(TypedDict, total=False):
    session: SessionInfo
    branches: list[str]
    pullRequest: str
    forkedFrom: Origin
    compactions: list[int]
    skipped: int
    pinned: bool
    other: SessionInfo
    trouble: str
    empty: Empty
    progress: float


class Change(TypedDict):
    """`rows` replace all from `start` on. A snapshot has number 0, and each later change the next."""

    view: str
    number: int
    head: Head
    start: int
    rows: list[Row]


class OpenView(TypedDict):
    view: str
    session: NotRequired[str]


class Pin(TypedDict):
    session: str | None


class Reading(TypedDict):
    reading: bool


class OfSession(TypedDict):
    session: str


class OfTurn(OfSession):
    turn: int
    query: NotRequired[str]
    reveal: NotRequired[bool]


class PromptPart(TypedDict):
    html: str
    pastedLines: int
    matched: bool


class Step(TypedDict):
    """A segment, or a call. `index` counts within its own kind."""

    index: int
    kind: SegmentKind | Literal["call"]
    matched: bool
    html: NotRequired[str]
    name: NotRequired[str]
    outcome: NotRequired[Outcome]
    subagent: NotRequired[bool]
    cut: NotRequired[bool]


class Fold(TypedDict):
    size: int
    matched: bool


class Body(TypedDict):
    prompt: list[PromptPart]
    shown: list[Step]
    thinking: Fold
    hasSecrets: bool


class FileInfo(TypedDict):
    name: str
    path: str
    added: int
    removed: int


class TodoInfo(TypedDict):
    text: str
    state: Literal["pending", "active", "done"]


class Card(TypedDict, total=False):
    """A plan, a to-do list, a question or a refusal."""

    call: int
    html: str
    outcome: Outcome
    todos: list[TodoInfo]
    question: str
    refused: str
    reply: str


class WorkInfo(TypedDict):
    earlier: Fold
    files: list[FileInfo]
    cards: list[Card]
    cost: list[str]
    latest: list[Step]
    unsettled: bool
    hasSecrets: bool
    commit: NotRequired[str]


class OfWork(OfTurn):
    path: NotRequired[list[int]]
    """The calls that lead down to a subagent."""
    tools: NotRequired[bool]
    """Whether the query also applies to the input and output of tools."""


class OfFold(OfWork):
    fold: Literal["thinking", "earlier"]
    start: int | None
    count: int


class Steps(TypedDict):
    start: int
    total: int
    steps: list[Step]
    hasSecrets: bool


class OfPart(OfWork):
    part: Literal["prompt", "answer", "segment", "input", "output", "plan", "summary", "commit"]
    index: NotRequired[int]
    block: NotRequired[int]


class Excerpt(TypedDict):
    html: str
    cut: bool


class CallInfo(TypedDict):
    input: Excerpt
    output: Excerpt
    hasSecrets: bool


class ImageInfo(TypedDict):
    uri: str | None
    reason: str


class OfTurns(OfSession):
    turns: list[int]
    query: NotRequired[str]


class Filter(OfSession):
    query: str


class Filtered(TypedDict):
    query: str
    turns: str
    """A digit for each turn, up to the last that matches: 0 for no match, 1 for a match, 2 for one to unfold."""
    matches: int


class OfFile(OfTurn):
    file: NotRequired[int]
    mention: NotRequired[str]


class Diff(TypedDict):
    name: str
    before: str
    after: str
    whole: bool


class Location(TypedDict):
    path: str
    line: int | None


class ListSessions(TypedDict, total=False):
    exact: bool


class Preview(TypedDict):
    first: str
    last: str
    prompts: int
    start: int | None
    size: int


class Tab(TypedDict):
    viewType: str
    label: str


class Locate(TypedDict, total=False):
    terminal: int
    tab: Tab
    follow: bool


class Resume(TypedDict):
    command: list[str]
    cwd: str


class PanelLink(TypedDict):
    extension: str
    link: str


class Route(TypedDict):
    running: bool
    processes: list[int]
    panel: NotRequired[PanelLink]
    resume: NotRequired[Resume]


class Attention(TypedDict):
    waiting: list[SessionInfo]
    shown: str | None


class Wait(TypedDict):
    session: SessionInfo
    actedAt: int


class Search(TypedDict):
    token: int
    query: str
    all: NotRequired[bool]
    tools: NotRequired[bool]
    file: NotRequired[str]


class HitInfo(TypedDict):
    session: str
    agent: str
    title: str
    lastActive: int
    turn: int
    time: int | None
    snippet: str
    marks: list[list[int]]
    file: NotRequired[int]
    added: NotRequired[int]
    removed: NotRequired[int]


class Hits(TypedDict):
    token: int
    hits: list[HitInfo]
    progress: float


class Searched(TypedDict):
    more: bool
    troubles: list[str]


class ExportTo(OfSession):
    path: str
    format: Literal["md", "html"]
    turn: NotRequired[int]
    steps: NotRequired[bool]
    thinking: NotRequired[bool]
    replace: NotRequired[bool]


REQUESTS: dict[str, tuple[type, object]] = {
    "ping": (Nothing, None),
    "openView": (OpenView, None),
    "closeView": (OpenView, None),
    "pin": (Pin, None),
    "reading": (Reading, None),
    "sessions": (ListSessions, list[SessionInfo]),
    "preview": (OfSession, Preview),
    "locate": (Locate, str | None),
    "route": (OfSession, Route),
    "diagnose": (Nothing, str),
    "filter": (Filter, Filtered),
    "marks": (OfTurns, list[str]),
    "fileCounts": (OfTurns, list[int]),
    "body": (OfWork, Body),
    "work": (OfWork, WorkInfo),
    "steps": (OfFold, Steps),
    "call": (OfPart, CallInfo),
    "images": (OfTurn, list[ImageInfo]),
    "summary": (OfTurn, str),
    "text": (OfPart, str),
    "diff": (OfFile, Diff),
    "file": (OfFile, Location),
    "search": (Search, Searched),
    "export": (ExportTo, None),
}
"""By name, the parameters and the result."""

NOTIFICATIONS: dict[str, type] = {"change": Change, "attention": Attention, "wait": Wait, "hits": Hits}
"""From the sidecar."""
