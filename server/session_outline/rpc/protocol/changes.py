"""Changed files, their diffs, and who wrote a line."""

from typing import NotRequired, TypedDict

from .sessions import SessionParams


class ChangeCount(TypedDict):
    files: int
    added: int
    removed: int


class CommitInfo(TypedDict):
    hash: str
    subject: str


class FileInfo(TypedDict):
    file: int
    """Its place among the changed files of the turn, or of the session."""
    name: str
    path: str
    added: int
    removed: int
    notes: list[str]
    hasDiff: bool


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
