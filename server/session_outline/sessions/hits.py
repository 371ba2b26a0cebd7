"""The turns of one session that a query matches.

Each search is a generator of hits, last turn first. Like a job, it yields None after each slice.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ..model.changes import FileChange, changes
from ..model.errors import ReplacedError, UnreadableError, describe
from ..model.jobs import Job
from ..model.matcher import SEPARATOR, Matcher, fold, texts_of
from ..model.paths import comparable, join, relative
from ..model.records import leaves
from ..model.session import Work
from ..system.workspace import Workspace
from .catalogue import Listing
from .edit_traces import EditTraces
from .open_session import OpenSession
from .search_texts import SearchTexts, SessionText, TurnName, read_text


class Query(NamedTuple):
    matcher: Matcher
    tools: bool = False
    """Also look in the input and output of tools, and in all that subagents did."""
    paths: set[str] | None = None
    """Only turns that changed the file that has these `spellings`."""


class Hit(NamedTuple):
    title: str
    turn_index: int
    key: str
    time: float | None
    text: str
    """The whole text in which the match lies, so that it can be masked before it is cut."""
    in_title: bool = False
    """The match is in the session's title, and the turn is its first."""
    change: FileChange | None = None
    file: int | None = None
    """The place of `change` among the turn's changes."""
    in_work: bool = False
    """The text is a tool's or a subagent's, and none of the conversation has as many terms."""


class Trouble(NamedTuple):
    """Something could not be searched."""

    message: str


def hits_in(query: Query, kept: SearchTexts | None, listing: Listing) -> Iterator[Hit | Trouble | None]:
    if listing.entry is None:
        return
    try:
        if query.paths:
            yield from _file_hits(listing, query.matcher, query.paths)
        elif query.matcher and query.tools:
            yield from _tool_hits(listing, query.matcher)
        elif query.matcher:
            text = yield from (kept.of(listing, listing.entry) if kept else read_text(listing))
            yield from _word_hits(text, query.matcher)
    except Exception as error:
        yield Trouble(f"session {listing.id}: {describe(error)}")


def _word_hits(text: SessionText, matcher: Matcher) -> Iterator[Hit | None]:
    indexes = yield from text.matching(matcher)
    for index in reversed(indexes):
        yield Hit(text.name, index, *text.turns[index], max(text.texts(index), key=matcher.weight))
    if text.turns and 0 not in indexes:
        yield _title_hit(text.title, text.turns[0], matcher)


def _tool_hits(listing: Listing, matcher: Matcher) -> Iterator[Hit | None]:
    session = listing.open(keep=False)
    outline = (yield from session.read()).snapshot()
    for index, turn in reversed(list(enumerate(outline.turns))):
        with suppress(ReplacedError):
            work = yield from session.work(turn.key)
            best = yield from _best_text(_all_texts(session, work), matcher)
            if best is not None:
                yield Hit(outline.name, index, turn.key, turn.time, best, in_work=best not in _conversation(work))
            elif index == 0:
                yield _title_hit(outline.title, TurnName(turn.key, turn.time), matcher)


def _title_hit(title: str | None, first: TurnName, matcher: Matcher) -> Hit | None:
    if title and matcher.holds_all(fold(title)):
        return Hit(title, 0, first.key, first.time, title, in_title=True)
    return None


def _best_text(texts: Iterator[str], matcher: Matcher) -> Job[str | None]:
    """The first of the texts with most terms, if every term is in one of them."""
    missing = set(matcher.terms)
    best, most = None, 0
    for text in texts:
        folded = fold(text)
        found = [term for term in matcher.terms if term in folded]
        missing.difference_update(found)
        if len(found) > most:
            best, most = text, len(found)
        yield
    return None if missing else best


def _conversation(top: Work) -> Iterator[str]:
    for exchange in top.exchanges:
        yield from (exchange.typed, exchange.reply or "")
    yield from texts_of(top.turn)


def _all_texts(session: OpenSession, top: Work) -> Iterator[str]:
    yield from _conversation(top)
    for work in top.family():
        if work is not top:
            yield from texts_of(work.turn)
        yield from (segment.text for segment in work.turn.segments if segment.kind == "output")
        for call in work.calls:
            yield from leaves(call.input)
            yield call.output
            if call.spill:
                with suppress(UnreadableError):
                    yield session.output(call)


def _file_hits(listing: Listing, matcher: Matcher, paths: set[str]) -> Iterator[Hit | None]:
    name = min(paths).rpartition("/")[2]
    if not (yield from EditTraces(name).are_in(listing)):
        return
    session = listing.open(keep=False)
    outline = (yield from session.read()).snapshot()
    texts_in = (yield from session.exchanges()).texts_with if matcher else texts_of
    for index, turn in reversed(list(enumerate(outline.turns))):
        yield None
        if matcher and not matcher.holds_all(fold(SEPARATOR.join(texts_in(turn)))):
            continue
        with suppress(ReplacedError):
            if not (yield from session.may_have_edited(turn.key, name)):
                continue
            work = yield from session.work(turn.key)
            for file, change in enumerate(changes(work, outline.cwd)):
                if paths & forms_of(change.path, outline.cwd, listing):
                    yield Hit(outline.name, index, turn.key, turn.time, turn.prompt, change=change, file=file)


def forms_of(path: str, recorded_cwd: str | None, listing: Listing) -> set[str]:
    """A recorded path, to compare with `spellings`. Its session may be from a machine with the project elsewhere."""
    return {comparable(path), comparable(join(listing.summary.cwd, relative(path, recorded_cwd)))}


def spellings(path: str, workspace: Workspace) -> set[str]:
    """A file's path, and its paths in the workspace's worktrees and former places."""
    paths = {path}
    for folder in workspace.folders:
        twins = [root.path for root in Workspace([folder], workspace.previous).roots]
        # The longest root comes first, so a file in a worktree inside the folder is taken as that worktree's.
        below = next((inside for root in twins if (inside := relative(path, root)) != path), None)
        paths |= {join(root, below) for root in twins} if below else set()
    return set(map(comparable, paths))
