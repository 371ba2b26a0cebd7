"""What a turn did, whichever agent did it. It is loaded when the turn is opened."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from .commits import Commit, commits_in
from .edits import Edit
from .session import Segment, Turn
from .shell_writes import writes_files
from .usage import Responses

_SHELL_TOOLS = ("bash", "powershell", "shell", "shell_command", "exec_command", "run_terminal_cmd")

Outcome = Literal["pending", "ok", "failed", "refused", "interrupted", "unrecorded"]


class Image(NamedTuple):
    data: str
    """Base64, as recorded and unchecked. Empty where the store only names the image."""


class Todo(NamedTuple):
    text: str
    state: Literal["pending", "active", "done"]


class Question(NamedTuple):
    text: str
    answer: str | None


class Exchange(NamedTuple):
    """Words that the user typed to a subagent or a teammate."""

    agent: str
    """Its name, or the description of its task."""
    typed: str
    reply: str | None


@dataclass(slots=True)
class Call:
    """A tool call and its result."""

    name: str
    target: str
    input: object
    """A JSON value."""
    at: int
    outcome: Outcome = "pending"
    output: str = ""
    spill: str | None = None
    """Names output too long for the transcript, for `Reader.output`."""
    feedback: str | None = None
    """What the user said on refusing it."""
    edits: list[Edit] = field(default_factory=list)
    plan: str | None = None
    todos: list[Todo] | None = None
    questions: list[Question] = field(default_factory=list)
    subagent: "Work | None" = None
    subagent_trouble: str | None = None
    """Why the subagent that it started cannot be read."""
    has_diff: bool = False
    """The store compared the files before and after it, so `edits` names all that changed."""

    @property
    def has_unrecorded_writes(self) -> bool:
        """It is a command that succeeded and evidently writes files, and the store has no diff of it."""
        if self.outcome != "ok" or self.has_diff or self.name.lower() not in _SHELL_TOOLS:
            return False
        is_patch = any(edit.hunks or edit.kind != "update" for edit in self.edits)
        return not is_patch and writes_files(self.target)


@dataclass(slots=True)
class Work:
    """What a turn did. For a subagent, `turn.prompt` is its task and `turn.answer` its report."""

    turn: Turn
    calls: list[Call] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)
    """On a turn of the session itself: those with any of its subagents, at any depth."""
    responses: Responses = field(default_factory=dict)
    """Its own, without its subagents'."""
    models: list[str] = field(default_factory=list)
    seconds: float | None = None
    breaks_off: bool = False
    """The store shows that the rest of its last response is missing. Not every store can."""
    commit: str | None = None
    """The hash of a commit that the store links the turn to, and can show. See also `commits`."""
    side_files: dict[str, object] = field(default_factory=dict)
    """Where more of it may appear without the turn's own lines changing, such as a subagent's transcript.

    Each path has its stamp from just before it was read. A folder's path ends in a separator.
    """

    def snapshot(self) -> "Work":
        """A copy that does not grow as more is read, and so may pass to another thread."""
        calls = [replace(call, subagent=call.subagent.snapshot()) if call.subagent else call for call in self.calls]
        copy = replace(self, turn=self.turn.snapshot(), calls=calls, responses=dict(self.responses))
        copy.images, copy.exchanges = list(self.images), list(self.exchanges)
        return copy

    def note_model(self, model: str) -> None:
        if model and model not in self.models:
            self.models.append(model)

    def note_time(self, now: float | None) -> None:
        if now and self.turn.time:
            self.seconds = max(now - self.turn.time, self.seconds or 0.0)

    @property
    def steps(self) -> list[Segment | Call]:
        steps: list[Segment | Call] = [*self.turn.segments, *self.calls]
        return sorted(steps, key=lambda step: step.at)

    def family(self) -> "list[Work]":
        """This work and that of its subagents, at any depth."""
        return [self, *(work for call in self.calls if call.subagent for work in call.subagent.family())]

    @property
    def all_responses(self) -> Responses:
        """With those of its subagents, each once."""
        return {id: response for work in self.family() for id, response in work.responses.items()}

    @property
    def unrecorded_commands(self) -> int:
        """How many commands, with those of its subagents, may have changed files that `changes` lacks."""
        return sum(call.has_unrecorded_writes for work in self.family() for call in work.calls)

    @property
    def commits(self) -> list[Commit]:
        """Those that the agent and its subagents made."""
        return [
            commit for work in self.family() for commit in commits_in((call.target, call.output) for call in work.calls)
        ]
