"""Settings, sessions as lists show them, and the ways back to an agent."""

from typing import Literal, NotRequired, TypedDict

from ...model.session import Status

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


class Pin(TypedDict):
    session: str | None


class SessionParams(TypedDict):
    session: str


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


class BriefParams(TypedDict, total=False):
    """A session, or a time for all of the workspace's sessions, or that session's turns of that time."""

    session: str
    since: str
    """As for `--since`, such as `yesterday`."""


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
