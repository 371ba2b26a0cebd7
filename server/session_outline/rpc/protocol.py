"""Every message between the sidecar and the extension. `npm run protocol` writes its TypeScript twin.

Times are milliseconds since the epoch. A field named `turn` holds a turn's key, and one named `number` its place in
the session, counting from 1. A field named `html` is hardened HTML. Any other text is plain, on one line, and masked.
"""

from typing import Literal, NotRequired, TypedDict

from ..model.session import Outcome, SegmentKind, Status, TurnKind

PREFIX = "sessionOutline/"
GroupId = Literal["waiting", "working", "today", "yesterday", "earlier"]


class Act(TypedDict):
    session: str
    at: int


class Memory(TypedDict, total=False):
    """Ids that the client keeps for the next sidecar."""

    working: list[str]
    worktrees: list[str]
    """A session of each."""


class Options(TypedDict, total=False):
    """The `initializationOptions`, and the `settings` of `workspace/didChangeConfiguration`."""

    sources: list[str]
    locations: dict[str, str]
    previousPaths: list[str]
    folderPreviousPaths: dict[str, list[str]]
    trusted: bool
    pinned: str | None
    shown: Act
    """After a restart: the session that was on show, and until when."""
    memory: Memory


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
    longTitle: NotRequired[str]
    """More of a title that is cut, to filter by."""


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


class TodoInfo(TypedDict):
    text: str
    state: Literal["pending", "active", "done"]


class ChangeCount(TypedDict):
    files: int
    added: int
    removed: int


class CommitInfo(TypedDict):
    hash: str
    subject: str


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
    uncounted: bool
    """The session is too large for its changes to be counted unasked."""
    skipped: int
    pinned: bool
    other: SessionInfo
    trouble: str
    missingStores: list[str]
    empty: Empty
    progress: float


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


class Pin(TypedDict):
    session: str | None


class Reading(TypedDict):
    reading: bool


class SessionParams(TypedDict):
    session: str


class TurnParams(SessionParams):
    turn: str
    path: NotRequired[list[int]]
    """The calls that lead down to a subagent."""
    query: NotRequired[str]
    tools: NotRequired[bool]
    """Whether the query also applies to the input and output of tools."""
    unfold: NotRequired[bool]
    """Whether every part with a match is to unfold, as it does by default."""
    match: NotRequired[int]
    """The number of the match that the user has stepped to. The part that holds it unfolds."""
    call: NotRequired[list[int]]
    """The path to a call that is to be shown."""
    reveal: NotRequired[bool]


class PromptPart(TypedDict):
    index: int
    html: str
    pastedLines: int
    matched: bool


class Step(TypedDict):
    """A segment, a call, or a group of steps.

    `index` counts among the turn's segments or its calls. For a group, it is its place in the list that holds it.
    """

    index: int
    kind: SegmentKind | Literal["call", "chapter", "run"]
    matched: bool
    """It is to unfold."""
    html: NotRequired[str]
    name: NotRequired[str]
    outcome: NotRequired[Outcome]
    subagent: NotRequired[bool]
    sought: NotRequired[bool]
    cut: NotRequired[bool]
    folder: NotRequired[str]
    """Where the file is whose name is in `html`."""
    title: NotRequired[str]
    """The whole of what `html` begins."""
    size: NotRequired[int]
    failures: NotRequired[int]


class Fold(TypedDict):
    size: int
    matched: bool
    failures: int


class FileInfo(TypedDict):
    file: int
    """Its place among the changed files of the turn, or of the session."""
    name: str
    path: str
    added: int
    removed: int
    notes: list[str]
    hasDiff: bool


class Card(TypedDict):
    kind: Literal["plan", "todos", "question", "refusal", "exchange", "trouble"]
    html: NotRequired[str]
    reply: NotRequired[str]
    """As HTML."""
    call: NotRequired[int]
    """The index of a plan's call, or of an exchange."""
    outcome: NotRequired[Outcome]
    matched: NotRequired[bool]
    todos: NotRequired[list[TodoInfo]]
    agent: NotRequired[str]


class TurnInfo(TypedDict):
    """All that an opened turn, or subagent, shows before anything in it is unfolded."""

    prompt: list[PromptPart]
    thinking: Fold
    earlier: Fold
    cards: list[Card]
    shown: list[Step]
    files: list[FileInfo]
    commits: list[CommitInfo]
    cost: list[str]
    hasSecrets: bool
    commit: NotRequired[str]
    """One that the store links the turn to, and can show."""


class FoldParams(TurnParams):
    fold: Literal["thinking", "earlier"]
    groups: NotRequired[list[int]]
    """The chapters and runs that lead down to the steps."""
    start: int | None
    count: int


class Steps(TypedDict):
    start: int
    total: int
    steps: list[Step]
    hasSecrets: bool


class PartParams(TurnParams):
    part: Literal["prompt", "answer", "segment", "input", "output", "plan", "reply", "commit"]
    index: NotRequired[int]
    block: NotRequired[int]
    """Only this code block of the text."""


class CallParams(TurnParams):
    index: int


class CompactionParams(SessionParams):
    compaction: int
    block: NotRequired[int]
    reveal: NotRequired[bool]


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


class MarksParams(SessionParams):
    turns: list[str]
    query: str


class FilterParams(SessionParams):
    query: str


class Filtered(TypedDict):
    """Rows are counted from the one with the key `first`. Thousands of keys would be too slow for a keystroke."""

    query: str
    first: str | None
    matching: list[int]
    counts: list[int]
    """For each of `matching`, its number of matches."""
    matches: int


class ReviewParams(SessionParams):
    turn: NotRequired[str]
    """Without it, the whole session."""


class ReviewedFile(TypedDict):
    info: FileInfo
    created: bool
    deleted: bool
    changedSince: bool
    """On disk, it is no longer as the edits left it."""
    alsoTouchedBy: list[str]
    """The titles of other running sessions."""
    hidesChange: bool


class ReviewInfo(TypedDict):
    title: str
    files: list[ReviewedFile]
    unrecordedCommands: int
    """How many commands evidently wrote files, with no diff in the store."""


class FileParams(ReviewParams):
    file: int
    """As in `FileInfo`."""
    reveal: NotRequired[bool]


class BlameParams(TypedDict):
    path: str
    text: str
    """As it is in the editor, which may not have been saved."""
    line: int
    """From 0."""


class AuthorInfo(TypedDict):
    session: str
    agent: str
    title: str
    turn: str
    number: int
    prompt: str
    time: int | None
    said: str
    """What the agent said last before the edit."""
    call: list[int]
    file: int | None
    notes: list[str]


class Blamed(TypedDict):
    author: AuthorInfo | None
    troubles: list[str]


class MentionParams(SessionParams):
    mention: str


class Diff(TypedDict):
    number: NotRequired[int]
    notes: list[str]
    name: str
    before: str
    after: str
    whole: bool
    numbered: bool
    hidesChange: bool
    """Masking has changed a line that differs between the two sides."""


class Location(TypedDict):
    path: str
    line: int | None


class ListSessions(TypedDict, total=False):
    exact: bool


class SessionList(TypedDict):
    sessions: list[SessionInfo]
    troubles: list[str]


class PreviewParams(SessionParams):
    answer: NotRequired[bool]


class Preview(TypedDict):
    title: str
    first: str
    last: str
    answer: NotRequired[str]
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
    opened: str
    """The session for which the client opened that terminal."""


class TerminalList(TypedDict):
    processes: list[int]


class Resume(TypedDict):
    command: list[str]
    env: dict[str, str | None]
    recorded: str
    cwd: str | None
    """None if the user has to choose."""
    choices: list[str]


class PanelLink(TypedDict):
    extension: str
    link: str


class Route(TypedDict):
    running: bool
    processes: list[int]
    panel: NotRequired[PanelLink]
    resume: NotRequired[Resume]
    attach: NotRequired[Resume]
    """For a session that runs in the background."""


class Attention(TypedDict):
    waiting: list[SessionInfo]
    shown: str | None
    acted: NotRequired[Act]
    """The last time that a running agent was started or prompted."""


class Wait(TypedDict):
    session: SessionInfo
    actedAt: int


class Finished(Wait):
    at: int
    long: bool
    """The turn took long enough for a notification."""


class Expiring(TypedDict):
    count: int
    advice: str


class BoardParams(TypedDict):
    all: bool
    closed: list[GroupId]
    pages: dict[str, int]
    """By group, where more than one is wanted."""
    utcOffset: int
    """In minutes east."""


class BoardRow(TypedDict):
    session: SessionInfo
    description: str
    asks: bool
    expiring: bool
    resumable: bool


class BoardGroup(TypedDict):
    id: GroupId
    label: str
    description: str
    rows: list[BoardRow]
    more: int


class Board(TypedDict):
    """The Sessions view."""

    groups: list[BoardGroup]
    troubles: list[str]
    loading: bool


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


class ExportNameParams(SessionParams):
    format: Literal["md", "html"]
    number: NotRequired[int]


class ExportParams(SessionParams):
    path: str
    format: Literal["md", "html"]
    turn: NotRequired[str]
    steps: NotRequired[bool]
    thinking: NotRequired[bool]
    images: NotRequired[bool]
    replace: NotRequired[bool]


REQUESTS: dict[str, tuple[type, object]] = {
    "ping": (Nothing, None),
    "openView": (OpenView, None),
    "closeView": (OpenView, None),
    "pin": (Pin, None),
    "show": (SessionParams, str | None),
    "reading": (Reading, None),
    "openBoard": (BoardParams, None),
    "closeBoard": (Nothing, None),
    "terminals": (TerminalList, None),
    "sessions": (ListSessions, SessionList),
    "preview": (PreviewParams, Preview),
    "locate": (Locate, str | None),
    "route": (SessionParams, Route),
    "diagnose": (Nothing, str),
    "filter": (FilterParams, Filtered),
    "marks": (MarksParams, dict[str, RowMarks]),
    "details": (TurnParams, RowDetails),
    "turn": (TurnParams, TurnInfo),
    "steps": (FoldParams, Steps),
    "call": (CallParams, CallInfo),
    "images": (TurnParams, list[ImageInfo]),
    "text": (PartParams, str),
    "summary": (CompactionParams, str),
    "summaryText": (CompactionParams, str),
    "review": (ReviewParams, ReviewInfo),
    "blame": (BlameParams, Blamed),
    "diff": (FileParams, Diff),
    "file": (FileParams, Location),
    "mention": (MentionParams, Location),
    "search": (SearchParams, Searched),
    "input": (InputParams, str),
    "exportName": (ExportNameParams, str),
    "export": (ExportParams, None),
}
"""By name, the parameters and the result."""

NOTIFICATIONS: dict[str, type] = {
    "change": RowsUpdate,
    "sessionsChanged": Nothing,
    "attention": Attention,
    "wait": Wait,
    "finished": Finished,
    "expiring": Expiring,
    "remember": Memory,
    "board": Board,
    "hits": Hits,
}
"""From the sidecar."""
