"""The best hit of a query in one turn."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..model.errors import UnreadableError
from ..model.jobs import Job, finish
from ..model.matcher import Fit, Matcher, fold
from ..model.places import Place, Text, Voice, conversation_of, work_of
from ..model.screen_text import without_escapes
from ..model.session import Turn
from ..model.work import Call, Exchange, Work
from .open_session import OpenSession

if TYPE_CHECKING:
    from ..model.changes import FileChange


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
    change: "FileChange | None" = None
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
