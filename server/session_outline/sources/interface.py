"""What every agent's source offers to the layers above: discover, summarise, read on, load a turn.

A source and all that it hands out are used from one thread, on which jobs take turns. Failures that the user
should hear of are `UnreadableError`, and cost only the session at hand.
"""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from ..model.edits import Edit
from ..model.jobs import Job, in_one_slice
from ..model.matcher import Matcher
from ..model.records import Record
from ..model.session import Run, Summary, Turn
from ..system.files import Stamp, stamp_at
from ..system.future_times import written_at
from ..system.lines import Lines
from ..system.workspace import Workspace, absolute
from .reader import Reader

if TYPE_CHECKING:
    from ..model.sieve import Word


class Traces(NamedTuple):
    """Files of plain JSON lines, in which each of a session's edits has a line with the edited file's name."""

    paths: list[str]
    marks: tuple[bytes, ...] = ()
    """If there are any, that line also has one of these."""
    edits_in: Callable[[Record], Iterable[tuple[str, list[Edit]]]] | None = None
    """The edits that such a line shows, by their calls' ids if any. A later line with the same id knows better."""


class RawText(ABC):
    """A session's bytes, for ruling it out of a search without parsing it, or else some of its turns.

    Both tests raise `UnreadableError`. `known` serves one search, for what several sessions share.
    """

    @abstractmethod
    def may_hold(self, word: "Word", known: dict[object, bool], only_work: bool) -> Job[bool]:
        """With `only_work`, the conversation need not be looked at."""

    @abstractmethod
    def turns_with(self, word: "Word", turns: list[Turn], known: dict[object, bool]) -> Job[set[int]]:
        """The indexes of those whose work may have it. The conversation need not be looked at."""


class Entry(ABC):
    """One stored session. While anyone holds it and the session stays where it is, `discover` returns this object."""

    id: str
    path: str
    stamp: Stamp
    """As of the last `discover`. Its size is the session's, in bytes, or 0 if that is not known."""
    fallback: bool = False
    """A copy, listed only when no other entry has its id."""
    continued_in: str | None = None
    """The id under which the conversation went on, unless it was typed in here since. As of the last `summary`."""
    may_continue_another: bool = False
    """Whether another entry's `continued_in` may name it. As of the last `summary`."""
    former_ids: tuple[str, ...] = ()
    """Of an entry that `Source.join` made."""

    @abstractmethod
    def summary(self) -> Summary | None:
        """None if this is not a session: empty, bookkeeping only, or a subagent's. Free while `stamp` stays."""

    def resolve_title(self) -> Job[None]:
        """Make `summary` exact, where it was a guess from the two ends of a file. This may read all of it."""
        yield from ()

    def prompted(self) -> Job[float]:
        """When the user last typed in it, as recorded. Free while `stamp` stays."""
        summary = yield from in_one_slice(self.summary)
        return summary.last_active if summary else 0.0

    def last_written(self) -> float:
        """It stands in for a recorded time that lies in the future."""
        return written_at(stamp_at(self.path))

    def edit_traces(self) -> Job[Traces | None]:
        """For ruling the session out without parsing it. None where its store cannot be tested so."""
        return in_one_slice(lambda: None)

    def raw_text(self, with_work: bool) -> Job[RawText | None]:
        """What a search of the conversation reads, or one of tools too. None where its store cannot be tested so."""
        del with_work
        return in_one_slice(lambda: None)

    def folder(self, workspace: Workspace) -> str | None:
        """The directory that ties it to the workspace, if any does. Usually the recorded one."""
        summary = self.summary()
        return summary.cwd if summary and summary.cwd and workspace.place(summary.cwd, summary.branch) else None

    def home(self, workspace: Workspace) -> Job[str | None]:
        """The directory in which it would go on."""
        del workspace
        summary = yield from in_one_slice(self.summary)
        return summary.cwd if summary else None

    def notice_growth(self) -> None:
        """Bring `stamp` up to date if the session has grown, where that is cheap."""
        return

    @abstractmethod
    def reader(self) -> Reader:
        """A new reader, which has read nothing yet."""


class Setup(NamedTuple):
    location: str | None
    """The user's choice of where the store is, in place of the usual one."""
    trusted: bool
    """Whether programs may be run on the workspace's folders."""
    read_lines: Callable[[Lines], Reader]
    """A reader for a transcript of any known agent, for a store that embeds other agents' transcripts."""

    def root(self, variable: str | None, usual: str) -> str:
        """The store's folder: the user's choice, else the agent's own variable, else the usual place."""
        return absolute(self.location or (variable and os.environ.get(variable)) or usual)

    def environment(self, variable: str, usual: str) -> dict[str, str | None]:
        """What makes the agent use that store. Naming the usual place can move its other files, so it is unset."""
        if not self.location and not os.environ.get(variable):
            return {}
        root = self.root(variable, usual)
        return {variable: None if root == absolute(usual) and not os.environ.get(variable) else root}


class Retention(NamedTuple):
    """An agent deletes a session this long after its last write."""

    days: int
    advice: str
    """Says so, and how to change it."""


class Input(NamedTuple):
    """Something that the user typed, from a history that the agent keeps apart from its transcripts."""

    at: int
    """Its place in that history."""
    session: str
    folder: str
    time: float | None
    text: str
    parts: tuple[str, ...]
    """The text without what only stands for a paste or an image."""


class Panel(NamedTuple):
    """The agent's own VS Code extension."""

    extension: str
    view_type: str
    link: str
    """The path and query of the URI that opens a session there, with `{id}` in it."""


class Discovery(NamedTuple):
    entries: list[Entry]
    looked: list[str]
    """Where the source looked, and why, for the log and for `doctor`."""
    troubles: list[str]
    """What it could not read."""
    folders: tuple[str, ...] = ()
    """Where a new session would appear."""
    retention: Retention | None = None


class Source(ABC):
    agent: ClassVar[str]
    label: ClassVar[str]
    panel: ClassVar[Panel | None] = None

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @abstractmethod
    def stores(self) -> list[str]:
        """The folders that the agent keeps its sessions in, whether or not they exist. Nothing is written there."""

    @abstractmethod
    def discover(self, workspace: Workspace, all_projects: bool) -> Job[Discovery]:
        """Entries that may be the workspace's, or all, with fresh stamps. It is polled, and reads no transcript."""

    @abstractmethod
    def watched(self, entries: list[Entry], folders: tuple[str, ...]) -> list[str]:
        """Folders in which a file event is a reason to discover again, the most telling first.

        `entries` are the workspace's sessions, newest first, and `folders` those of its discovery. Subfolders are
        not watched.
        """

    def join(self, session: str, parts: list[Entry]) -> Entry:
        """One entry for those that are linked by `continued_in`, oldest first. `session` is the newest id."""
        raise NotImplementedError

    def runs(self) -> list[Run] | None:
        """The agent's processes, or None where it keeps no registry."""
        return None

    def resume(self, session: str) -> list[str] | None:
        """The program and arguments that resume a session, if there are any and the id is well-formed."""
        del session
        return None

    def environment(self) -> dict[str, str | None]:
        """The variables that the agent needs to find this store. None unsets one."""
        return {}

    def inputs(
        self, matcher: Matcher, wanted: Callable[[str], bool], is_stored: Callable[[str], bool]
    ) -> Job[list[Input]]:
        """Those that may match, oldest first. `wanted` is asked of a directory, and `is_stored` of a session's id."""
        del matcher, wanted, is_stored
        return in_one_slice(list)

    def input_at(self, position: int) -> Input | None:
        del position
        return None

    def missing_store(self) -> str | None:
        """Says so if the user has named a store that is not there. An agent that is not installed is no trouble."""
        if self.setup.location and not os.path.isdir(folder := absolute(self.setup.location)):
            return f"the location for {self.label}, {folder}, is not a folder that exists"
        return None

    def adopt(self, path: str, records: list[Record]) -> Entry | None:
        """An entry for a file that the user named, if it is this agent's. `records` are its first ones."""
        del path, records
        return None

    @classmethod
    def read_lines(cls, lines: Lines, records: list[Record]) -> Reader | None:
        """A reader for lines that have no file, if they are this agent's. `records` are their first ones."""
        del lines, records
        return None
