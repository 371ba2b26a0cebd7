"""What a brief can tell of one session. A turn's work is loaded only when it is asked for."""

from collections.abc import Container, Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from ...model.changes import FileChange, changes_of, edits_of, in_order
from ...model.commits import Commit
from ...model.jobs import Job
from ...model.session import Outline, Turn
from ...model.work import Todo, Work
from ...render.cards import Card, cards_of, is_dialog, last_todo_list
from ...render.facts import shown_segments
from ...sessions.listing import Listing
from ...sessions.resuming import last_folder
from ..snapshot import Runner, SessionSnapshot
from .stray_writes import unrecorded_commands


class Scope(NamedTuple):
    """Which of a session's turns a brief is about."""

    since: float | None = None
    only: str | None = None
    """A turn's key."""
    told: Container[str] = ()
    """The keys of turns that are told elsewhere. A fork shares turns with its original."""


class Results(NamedTuple):
    files: list[FileChange]
    """Their net changes."""
    commits: list[tuple[int, Commit]]
    """Each with its turn's index."""
    unrecorded: int
    """The commands that wrote files of the project, of which the store has no diff."""


class Story:
    """It names turns by their indexes in one snapshot. Any of its parts may raise `ReplacedError`."""

    def __init__(self, listing: Listing, run: Runner, scope: Scope) -> None:
        self.listing, self._run, self._scope = listing, run, scope
        self._snapshot = run(self._open())
        self.outline: Outline = self._snapshot.outline
        self.skipped = self._snapshot.skipped
        self._works: dict[int, Work] = {}
        self._results: dict[int, Results] = {}

    def _open(self) -> Job[SessionSnapshot]:
        return (yield from SessionSnapshot.of(self.listing.open(keep=False), self._scope.only))

    def work(self, index: int) -> Work:
        if index not in self._works:
            self._works[index] = self._run(self._snapshot.work(self.outline.turns[index].key))
        return self._works[index]

    @property
    def is_listed(self) -> bool:
        """It was found in a store, and not named as a file."""
        return self.listing.catalogue.contents.get(self.listing.id) is not None

    @property
    def id(self) -> str:
        """A file outside a store may have any name."""
        return self.listing.id if self.is_listed else self.outline.id or self.listing.id

    @cached_property
    def folder(self) -> str | None:
        """Where it would be resumed."""
        return self._run(last_folder(self.listing, self.listing.catalogue.workspace)) or self.outline.cwd

    @cached_property
    def covered(self) -> list[int]:
        """The turns in scope, with the rewound ones."""
        turns, (since, only, told) = self.outline.turns, self._scope
        indexes = range(self._first_since(since) if since else 0, len(turns))
        return [index for index in indexes if only in (None, turns[index].key) and turns[index].key not in told]

    def _first_since(self, since: float) -> int:
        """A turn that began earlier counts if it ran on into the period."""
        turns = self.outline.turns
        before = next((index for index in reversed(range(len(turns))) if (turns[index].time or since) < since), None)
        if before is None:
            return 0
        if before == len(turns) - 1:
            return before if self.listing.summary.last_active >= since else len(turns)
        ended = (turns[before].time or 0) + (self.work(before).seconds or 0)
        return before if ended >= since else before + 1

    @cached_property
    def rewound(self) -> list[int]:
        return [index for index in self.covered if self.outline.turns[index].rewound]

    @cached_property
    def standing(self) -> list[int]:
        """The turns to tell. A rewound one, or a command such as `/model`, is told only if it was asked for."""
        if self._scope.only:
            return self.covered
        return [index for index in self.covered if not self.outline.turns[index].rewound and not self._is_local(index)]

    def _is_local(self, index: int) -> bool:
        """It is a command that set no agent to work."""
        turn = self.outline.turns[index]
        if turn.kind != "command" or any(segment.kind != "output" for segment in turn.segments):
            return False
        return bool(turn.segments) or not self.work(index).calls

    @cached_property
    def opening(self) -> int | None:
        """The turn that set the task."""
        return next((index for index in self.standing if _sets_task(self.outline.turns[index])), None)

    @property
    def name(self) -> str:
        task = next((turn.prompt for turn in self.outline.turns if _sets_task(turn)), None)
        return self.outline.title or task or self.outline.name

    @property
    def branch(self) -> str | None:
        return named_branch(self.listing.summary.branch or "".join(self.outline.branches[-1:]))

    @cached_property
    def _with_dialogs(self) -> list[int]:
        typed_to, turns = self._run(self._snapshot.session.exchanges()).by_turn, self.outline.turns
        return [index for index in self.standing if turns[index].asides or turns[index].key in typed_to]

    def dialogs(self) -> Iterator[tuple[int, Card]]:
        """Plans, questions and words typed beside prompts, each with its turn, the newest first."""
        for index in reversed(self._with_dialogs):
            for card in reversed(cards_of(self.work(index), self.outline.cwd)):
                if is_dialog(card):
                    yield index, card

    @cached_property
    def todos(self) -> tuple[int, list[Todo]] | None:
        """The list as it stood at the end, with the turn that last changed it."""
        if not self.standing:
            return None
        last, turns = self.standing[-1], self.outline.turns
        keys = set(self._run(self._snapshot.session.turns_with_todos()))
        for index in range(last, -1, -1):
            counts = turns[index].key in keys and (index == last or not turns[index].rewound)
            if counts and (found := last_todo_list(self.work(index))):
                return index, found.todos
        return None

    def results(self, reach: int) -> Results:
        """Of so many of the latest turns. A rewound turn's edits and commits may still be on disk."""
        if reach not in self._results:
            works = {index: self.work(index) for index in self.covered[-reach:]}
            edits = in_order(made for work in works.values() for made in edits_of(work, self.outline.cwd))
            self._results[reach] = Results(
                [change for change in changes_of(edits) if not change.is_empty],
                [(index, commit) for index, work in works.items() for commit in work.commits],
                sum(unrecorded_commands(work, self.outline.cwd) for work in works.values()),
            )
        return self._results[reach]

    def texts(self) -> Iterator[str]:
        """All that was typed and answered, in scope or not. Any of it can show that a word elsewhere is a secret."""
        for turn in self.outline.turns:
            yield from chain([turn.prompt], turn.asides, (segment.text for segment in shown_segments(turn)))
        yield from (compaction.summary for compaction in self.outline.compactions)


def named_branch(recorded: str | None) -> str | None:
    """Claude Code records `HEAD` outside a repository, and where no branch is checked out."""
    return None if recorded == "HEAD" else recorded


def _sets_task(turn: Turn) -> bool:
    """A command does if it has arguments and the agent answered it."""
    if turn.kind == "command":
        return " " in turn.prompt.strip() and turn.answer is not None
    return turn.kind == "prompt" and bool(turn.prompt)
