"""The best hit of a query in one turn."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..model.changes import FileChange, changes
from ..model.errors import ReplacedError, UnreadableError, describe
from ..model.jobs import Job, finish
from ..model.matcher import SEPARATOR, Fit, Matcher, fold, texts_of
from ..model.paths import comparable, join, relative
from ..model.places import Place, Text, Voice, conversation_of, work_of
from ..model.screen_text import without_escapes
from ..model.session import Call, Exchange, Turn, Work
from ..system.workspace import Workspace
from .catalogue import Listing
from .edit_traces import EditTraces
from .open_session import OpenSession
from .search_texts import SearchTexts


class Rank(NamedTuple):
    """The least is the best. Among hits of one rank, the newest is."""

    is_scattered: bool
    is_partial: bool
    """Some word is there only as part of a longer one."""
    voice: Voice


BEST = Rank(is_scattered=False, is_partial=False, voice=Voice.TYPED)


class Match(NamedTuple):
    rank: Rank
    text: Text


class Hit(NamedTuple):
    title: str
    turn_index: int
    key: str
    time: float | None
    text: str
    """The whole text in which the match lies, as written, so that it can be masked before it is cut."""
    rank: Rank = BEST
    place: Place = Place("prompt")
    change: FileChange | None = None
    file: int | None = None
    """The place of `change` among the turn's changes."""

    @classmethod
    def of(cls, match: Match, title: str, turn_index: int, turn: Turn) -> "Hit":
        return cls(title, turn_index, turn.key, turn.time, match.text.written, match.rank, match.text.place)

    @property
    def in_title(self) -> bool:
        """The match is in the session's title, and the turn is its first."""
        return self.place.part == "title"

    @property
    def in_work(self) -> bool:
        """It takes a tool's or a subagent's text to match this well."""
        return self.rank.voice == Voice.TOOL


def best_in_turn(
    matcher: Matcher,
    turn: Turn,
    exchanges: Sequence[Exchange] = (),
    to_beat: Rank | None = None,
    last: Voice = Voice.AGENT,
) -> Match | None:
    """In the conversation, as far as the voice `last`. Text that cannot rank before `to_beat` is not looked at."""
    texts = (text for text in conversation_of(turn, exchanges) if text.voice <= last)
    return finish(best_among(matcher, texts, to_beat))


def best_in_work(matcher: Matcher, session: OpenSession, work: Work, to_beat: Rank | None = None) -> Job[Match | None]:
    """In the conversation, the input and output of tools, and all that subagents did."""

    def texts() -> Iterator[Text]:
        yield from conversation_of(work.turn, work.exchanges)
        yield from work_of(work, output_of)

    def output_of(call: Call) -> str:
        try:
            return session.output(call)
        except UnreadableError:
            return call.output

    return best_among(matcher, texts(), to_beat)


def best_in_title(matcher: Matcher, title: str | None) -> Match | None:
    return finish(best_among(matcher, [Text(title or "", Place("title"), Voice.AGENT)]))


def best_among(matcher: Matcher, texts: Iterable[Text], to_beat: Rank | None = None) -> Job[Match | None]:
    """`texts` come in the order of their voices. The rank has the first voice by which the turn matches that well."""
    missing, not_whole = set(matcher.terms), set(matcher.terms)
    best: Match | None = None
    fittest: tuple[Fit, Text] | None = None
    for text in texts:
        if to_beat and to_beat <= Rank(False, False, text.voice):
            break
        folded, found = _folded(matcher, text)
        yield
        if not found:
            continue
        whole = matcher.whole_among(found, folded)
        missing.difference_update(found)
        not_whole.difference_update(whole)
        fit = matcher.fit(folded, found, whole)
        if fittest is None or fit > fittest[0]:
            fittest = fit, text
        if missing:
            continue
        fit, shown = fittest
        rank = Rank(not fit.is_phrase, not fit.is_whole_phrase if fit.is_phrase else bool(not_whole), text.voice)
        if to_beat is None or rank < to_beat or (best and rank == best.rank):
            best, to_beat = Match(rank, shown), rank
    return best


def _folded(matcher: Matcher, text: Text) -> tuple[str, list[str]]:
    """As on screen, and the terms in that. As written if that has more, as with a link's address or pasted markdown."""
    on_screen = text.place.on_screen(text.written)
    folded = fold(on_screen)
    found = matcher.terms_in(folded)
    if len(found) < len(matcher.terms) and on_screen != text.written:
        written = fold(without_escapes(text.written))
        if len(more := matcher.terms_in(written)) > len(found):
            return written, more
    return folded, found


class Query(NamedTuple):
    matcher: Matcher
    tools: bool = False
    """Also look in the input and output of tools, and in all that subagents did."""
    paths: set[str] | None = None
    """Only turns that changed the file that has these `spellings`."""


class Trouble(NamedTuple):
    """Something could not be searched."""

    message: str


def hits_in(query: Query, _kept: SearchTexts | None, listing: Listing) -> Iterator[Hit | Trouble | None]:
    """Last turn first, with None after each slice."""
    if listing.entry is None:
        return
    try:
        if query.paths:
            yield from _file_hits(listing, query.matcher, query.paths)
        elif query.matcher:
            yield from _word_hits(listing, query)
    except Exception as error:
        yield Trouble(f"session {listing.id}: {describe(error)}")


def _word_hits(listing: Listing, query: Query) -> Iterator[Hit | None]:
    session = listing.open(keep=False)
    outline = (yield from session.read()).snapshot()
    exchanges = yield from session.exchanges()
    for index, turn in reversed(list(enumerate(outline.turns))):
        with suppress(ReplacedError):
            if query.tools:
                match = yield from best_in_work(query.matcher, session, (yield from session.work(turn.key)))
            else:
                match = best_in_turn(query.matcher, turn, exchanges.by_turn.get(turn.key, ()))
            if match is None and index == 0:
                match = best_in_title(query.matcher, outline.title)
            yield Hit.of(match, outline.name, index, turn) if match else None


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
