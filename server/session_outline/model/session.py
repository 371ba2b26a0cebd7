"""What a session is, whichever agent wrote it.

An `Outline` is what one quick pass keeps.
Times are seconds since the epoch. Positions (`at`, `start`, `end`) order things within one session; only
the source knows what they count.
"""

from collections import Counter
from collections.abc import Iterable, Set
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

TurnKind = Literal["prompt", "command", "shell", "unprompted"]
SegmentKind = Literal["text", "thinking", "output", "error", "interrupted", "nudge"]
Status = Literal["working", "waiting", "idle", "ended", "unknown"]


BEFORE_FIRST_PROMPT = "Work before the first prompt"
UNREADABLE_PROMPT = "Work after a prompt that cannot be read"


@dataclass(slots=True)
class Segment:
    """A run of text in a turn: the agent's own, a command's `output`, or a `nudge` from a hook or a notification."""

    kind: SegmentKind
    text: str
    at: int
    closing: bool = False
    """It was the final answer, before a hook or a notification made the agent continue."""


@dataclass(slots=True)
class Turn:
    """One thing that the user typed, and all that followed until the next."""

    prompt: str
    kind: TurnKind
    key: str
    """Unique in the session, and shared with the turn's copies in forks."""
    time: float | None
    start: int
    end: int = 0
    rewound: bool = False
    images: int = 0
    pastes: tuple[tuple[int, int], ...] = ()
    """Ranges of `prompt` that were pasted."""
    segments: list[Segment] = field(default_factory=list)
    touched: Set[str] = frozenset()
    """Paths that the turn tried to edit. Its `Work` says which it did."""
    delegates: bool = False
    """It may have edited files beyond `touched`, as a subagent does."""
    reason: str | None = None
    """Why a turn of kind `unprompted` has no prompt, such as `BEFORE_FIRST_PROMPT`. Its `prompt` is empty."""
    asides: tuple[str, ...] = ()
    """For the filter and search: words typed in a dialog, with the plans and questions that go with them."""
    revision: int = 0
    """Changes with its work, in a store where that can happen without `end` moving."""

    def snapshot(self) -> "Turn":
        """A copy that does not grow as more is read."""
        return replace(self, segments=list(self.segments))

    @property
    def answers(self) -> list[Segment]:
        """The final answer, after any earlier endings."""
        texts = [segment for segment in self.segments if segment.kind == "text"]
        return [segment for segment in texts[:-1] if segment.closing] + texts[-1:]

    @property
    def answer(self) -> str | None:
        for segment in reversed(self.segments):
            if segment.kind == "text":
                return segment.text
        return None


@dataclass(slots=True)
class Compaction:
    before: int
    """The index of the first turn that came after it."""
    summary: str = ""
    key: str = ""
    """Names it in `Context.compactions`."""


@dataclass(slots=True)
class Outline:
    turns: list[Turn] = field(default_factory=list)
    compactions: list[Compaction] = field(default_factory=list)
    id: str | None = None
    """As recorded. Where there is a file, its name is the better guide."""
    title: str | None = None
    cwd: str | None = None
    branches: list[str] = field(default_factory=list)
    forked_from: str | None = None
    pull_request: str | None = None
    ledger: Counter[str] = field(default_factory=Counter)
    """Every line once: `USED`, `ignored(reason)` or `problem(reason)`."""
    rewrites: int = 0
    """Counts changes to any turn but the last, so that followers know when to look back."""
    prompt_lost: bool = False
    """A prompt after the last turn could not be read, so work that follows is not that turn's."""

    @property
    def lacks_prompt(self) -> bool:
        """Whether work that came now would belong to no turn. If so, a parser calls `add_unprompted` first."""
        return self.prompt_lost or not self.turns

    def add_unprompted(self, key: str, time: float | None, at: int) -> Turn:
        """`key` names the work's first record. Like any turn's, it must differ between unrelated sessions."""
        reason = UNREADABLE_PROMPT if self.prompt_lost else BEFORE_FIRST_PROMPT
        return self.add(Turn("", "unprompted", f"unprompted-{key}", time, at, reason=reason))

    def add(self, turn: Turn) -> Turn:
        self.prompt_lost = False
        if self.turns:
            self.turns[-1].end = turn.start
        self.turns.append(turn)
        return turn

    def remove(self, index: int) -> Turn:
        """Take out a turn that proved to be none. Compactions keep their places among the others."""
        for compaction in self.compactions:
            if compaction.before > index:
                compaction.before -= 1
        self.rewrites += 1
        return self.turns.pop(index)

    def say(self, kind: SegmentKind, text: str, at: int) -> None:
        """Add to the last turn. Blank text, and text before any turn, is not kept."""
        if self.turns and text and not text.isspace():
            self.turns[-1].segments.append(Segment(kind, text, at))

    def touch(self, paths: Iterable[str]) -> None:
        if self.turns:
            turn = self.turns[-1]
            turn.touched = turn.touched or set()  # Most turns touch nothing, and need no set of their own.
            turn.touched |= set(filter(None, paths))

    def index_of(self, turn: Turn) -> int:
        return next(index for index in reversed(range(len(self.turns))) if self.turns[index] is turn)

    def rewind(self, first: int, end: int | None = None) -> None:
        for turn in self.turns[first:end]:
            turn.rewound = True
        self.rewrites += 1

    def note_branch(self, branch: str) -> None:
        if branch and branch not in self.branches:
            self.branches.append(branch)

    def snapshot(self) -> "Outline":
        """A copy whose list of turns stays as it is. The last turn itself may still grow."""
        compactions = [replace(compaction) for compaction in self.compactions]
        return replace(self, turns=list(self.turns), compactions=compactions, branches=list(self.branches))

    @property
    def name(self) -> str:
        """The title, or what stands in for one."""
        prompts = (turn.prompt for turn in self.turns if turn.kind == "prompt" and turn.prompt)
        others = (turn.prompt for turn in self.turns if turn.prompt)
        reasons = (turn.reason for turn in self.turns if turn.reason)
        return self.title or next(prompts, "") or next(others, "") or next(reasons, "")

    @property
    def problems(self) -> dict[str, int]:
        return {key.removeprefix(problem("")): n for key, n in self.ledger.items() if key.startswith(problem(""))}


class ChangeCursor:
    """An outline at one moment, to tell later which of its turns may have changed."""

    def __init__(self, outline: Outline | None = None) -> None:
        self._outline = outline
        self._rewrites = outline.rewrites if outline else 0
        self._turns = len(outline.turns) if outline else 0

    def first_changed(self, outline: Outline) -> int:
        """The turns before this index are as they were."""
        only_grew = outline is self._outline and outline.rewrites == self._rewrites
        return max(0, self._turns - 1) if only_grew else 0


USED = "used"


def ignored(reason: str) -> str:
    return f"ignored: {reason}"


def problem(reason: str) -> str:
    return f"problem: {reason}"


class Summary(NamedTuple):
    """What a list of sessions shows, known without reading the session."""

    title: str
    """As recorded: it may be a whole first prompt, of many lines."""
    cwd: str | None
    last_active: float
    branch: str | None = None
    scripted: bool = False
    status: Status | None = None
    """What the transcript itself tells, for an agent with no registry. `working` lapses when the file goes quiet."""


class Run(NamedTuple):
    """An agent's process, as its registry describes it."""

    session: str
    pid: int
    cwd: str
    status: Status
    """`ended` when the process is gone, and `unknown` when it cannot be confirmed."""
    since: float
    acted: float
    """When the user last started, resumed, cleared or prompted it."""
    host: Literal["terminal", "editor", "script"]
    waiting_for: str | None = None
    needs_user: bool = False
    """It waits for a permission or an answer, as opposed to showing a dialog that the user opened."""
    attach: tuple[str, ...] = ()
    """For one that runs in the background, the command that brings it into a terminal."""
    title: str = ""
    """Only once it has been prompted, and so should have a transcript."""
