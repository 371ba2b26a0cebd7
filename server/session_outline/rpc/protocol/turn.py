"""An opened turn."""

from typing import Literal, NotRequired, TypedDict

from ...model.places import PlacePart
from ...model.session import SegmentKind
from ...model.work import Outcome
from .changes import CommitInfo, FileInfo
from .sessions import SessionParams
from .usage import CostInfo


class TodoInfo(TypedDict):
    text: str
    state: Literal["pending", "active", "done"]


class PlaceInfo(TypedDict):
    """A text of a turn, as `model.places.Place`. The hit is the query's best match in it."""

    part: PlacePart
    number: int
    path: list[int]


class TurnParams(SessionParams):
    turn: str
    path: NotRequired[list[int]]
    """The calls that lead down to a subagent."""
    query: NotRequired[str]
    place: NotRequired[PlaceInfo]
    """Where a search found the query. Only that is marked, and only what holds it unfolds."""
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
    holdsHit: NotRequired[bool]
    """A search's hit is in this call's own input or output."""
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
    effort: list[str]
    cost: NotRequired[CostInfo]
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


class TextParams(PartParams):
    stream: NotRequired[int]
    """If it is given, all but the end of a long text goes ahead of the reply, as `TextPart`s with this number."""


class TextPart(TypedDict):
    stream: int
    text: str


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


class MentionParams(SessionParams):
    mention: str
