"""The turns of one session that have a query's words. Only what may match is parsed."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial

from ..model.errors import UnreadableError
from ..model.jobs import Job
from ..model.places import Voice
from ..model.query_words import Strictness, Words, words_of
from ..model.session import Turn
from ..sources.interface import RawText
from .hits import Hit, Match, Rank, best_among, best_in_title, best_in_work
from .listing import Listing
from .open_session import WORKS_AT_A_TIME, OpenSession
from .query import Query
from .ranking import Ranking
from .recall import Typed
from .search_texts import SearchTexts, SessionText, read_text, text_of


class WordHits:
    """For one search of one thread's sessions."""

    def __init__(self, query: Query, ranking: Ranking, kept: SearchTexts | None) -> None:
        self._query, self._matcher = query, query.matcher
        self._ranking, self._kept = ranking, kept
        self._words = cache(partial(words_of, query.matcher))
        self._first_voice = Voice.TOOL if query.only_work else Voice.TYPED
        self._is_one_term = len(query.matcher.terms) == 1
        """Then all its words must be in one text."""
        self._known: dict[object, bool] = {}

    def can_be_beaten(self, time: float) -> bool:
        """Whether any hit of that time or earlier could still be among the best."""
        return self._ranking.to_beat(time) != Rank(False, False, self._first_voice)

    def of(self, listing: Listing) -> Iterator[Hit | Typed | None]:
        """Last turn first, with None after each slice."""
        to_beat = self._ranking.to_beat(listing.summary.last_active)
        words = self._words(_needed(self._first_voice, to_beat))
        return self._in_work(listing, words) if self._query.tools else self._in_conversation(listing, words)

    def _in_conversation(self, listing: Listing, words: Words) -> Iterator[Hit | Typed | None]:
        kept = self._kept
        text = (yield from kept.known(listing)) if kept else None
        if text is None:
            raw = None if kept and kept.wants_at_once(listing) else (yield from self._raw_text(listing))
            if not (yield from self._may_match(listing, raw, words)):
                if kept:
                    kept.pass_over(listing)
                return
            text = yield from (kept.read(listing) if kept else read_text(listing.open(keep=False)))
        last_voice, least = self._query.last, self._ranking.to_beat(listing.summary.last_active)
        if least and least <= Rank(False, False, Voice.AGENT):  # Nothing that the agent wrote can do better.
            last_voice = min(last_voice, Voice.DIALOG)
        likely = {words: (yield from _with_all(words, text, last_voice))}
        for index in sorted(likely[words], reverse=True):
            yield from _typed_in(text, index)
            to_beat, last = self._to_beat(listing, text, index), last_voice
            if to_beat:
                stricter = self._words(_needed(to_beat.voice, to_beat))
                if stricter not in likely:
                    likely[stricter] = yield from _with_all(stricter, text, last_voice)
                if index not in likely[stricter]:  # Then only an earlier voice can do better.
                    last = min(last, Voice(max(to_beat.voice - 1, Voice.TYPED)))
            if match := (yield from best_among(self._matcher, text.texts(index, last), to_beat)):
                yield _hit(match, text, index)
        if self._query.last >= Voice.AGENT:
            yield (yield from self._title_hit(text, lambda: best_among(self._matcher, text.texts(0, Voice.AGENT))))

    def _in_work(self, listing: Listing, words: Words) -> Iterator[Hit | Typed | None]:
        raw = yield from self._raw_text(listing)
        if not (yield from self._may_match(listing, raw, words)):
            return
        session = listing.open(keep=False)
        outline = (yield from session.read()).snapshot()
        restarts = session.restarts
        text = yield from text_of(outline, (yield from session.exchanges()))
        indexes, only_said = yield from self._likely_turns(raw, text, outline.turns, words)
        yield from session.read()
        if session.restarts != restarts:  # The bytes that were tested are those of another file.
            indexes, only_said = set(range(len(text.turns))), set()
        newest_first = sorted(indexes, reverse=True)
        for start in range(0, len(newest_first), WORKS_AT_A_TIME):
            batch = newest_first[start : start + WORKS_AT_A_TIME]
            to_beat = {index: self._to_beat(listing, text, index) for index in batch}
            matches = yield from self._best_in_works(session, text, to_beat, only_said)
            for index in batch:
                yield from _typed_in(text, index)
                if match := matches.get(index):
                    yield _hit(match, text, index)

        def best_in_first() -> Job[Match | None]:
            return (yield from self._best_in_works(session, text, {0: None}, set())).get(0)

        if not self._query.only_work:
            yield (yield from self._title_hit(text, best_in_first))

    def _best_in_works(
        self, session: OpenSession, text: SessionText, to_beat: dict[int, Rank | None], only_said: set[int]
    ) -> Job[dict[int, Match]]:
        """Of the turns in `to_beat`. A turn's work is loaded only if it could improve on the conversation."""
        matches: dict[int, Match] = {}
        wanted: dict[str, int] = {}
        for index, least in to_beat.items():
            if least == Rank(False, False, self._first_voice):
                continue
            match = yield from best_among(self._matcher, text.texts(index, Voice.AGENT), least)
            if index not in only_said and (match is None or match.rank > Rank(False, False, Voice.TOOL)):
                wanted[text.turns[index].key] = index
            elif match:
                matches[index] = match
        for key, work in (yield from session.works_by_key(list(wanted))).items():
            if match := (yield from best_in_work(self._matcher, session, work, to_beat[wanted[key]])):
                matches[wanted[key]] = match
        if self._query.only_work:
            return {index: match for index, match in matches.items() if match.rank.voice == Voice.TOOL}
        return matches

    def _raw_text(self, listing: Listing) -> Job[RawText | None]:
        if listing.entry is None or not self._words(Strictness.ANY):
            return None
        return (yield from listing.entry.raw_text(self._query.tools))

    def _may_match(self, listing: Listing, raw: RawText | None, words: Words) -> Job[bool]:
        """A title can be stored apart from its session."""
        if raw is None:
            return True
        with suppress(UnreadableError):  # Its reader says why.
            for word in words:
                if not (yield from raw.may_hold(word, self._known, self._query.only_work and self._is_one_term)):
                    return best_in_title(self._matcher, listing.summary.title) is not None
        return True

    def _likely_turns(
        self, raw: RawText | None, text: SessionText, turns: list[Turn], words: Words
    ) -> Job[tuple[set[int], set[int]]]:
        """Those that may match, and those of them in which only the conversation can."""
        indexes, only_said = set(range(len(turns))), set[int]()
        for word in words:
            if raw is None or not indexes:
                break
            in_work = yield from raw.turns_with(word, turns, self._known)
            indexes &= in_work | (yield from text.turns_with(word, indexes))
            if self._is_one_term:
                only_said |= indexes - in_work
        return indexes, only_said

    def _to_beat(self, listing: Listing, text: SessionText, index: int) -> Rank | None:
        return self._ranking.to_beat(text.turns[index].time or listing.summary.last_active)

    def _title_hit(self, text: SessionText, best_in_first: Callable[[], Job[Match | None]]) -> Job[Hit | None]:
        """It stands for the first turn, unless that has a match of its own."""
        match = best_in_title(self._matcher, text.title) if text.turns else None
        return _hit(match, text, 0) if match and not (yield from best_in_first()) else None


def _needed(voice: Voice, to_beat: Rank | None) -> Strictness:
    """How well a text of that voice, or of a later one, must match to rank before `to_beat`."""
    if to_beat is None or to_beat > Rank(True, False, voice):
        return Strictness.ANY
    return Strictness.PHRASE if to_beat > Rank(False, True, voice) else Strictness.WHOLE_PHRASE


def _with_all(words: Words, text: SessionText, last: Voice) -> Job[set[int]]:
    indexes = set(range(len(text.turns)))
    for word in words:
        if indexes:
            indexes = yield from text.turns_with(word, indexes, last)
    return indexes


def _typed_in(text: SessionText, index: int) -> list[Typed]:
    return [Typed(text.turns[index].time or 0.0, item.written) for item in text.texts(index, Voice.DIALOG)]


def _hit(match: Match, text: SessionText, index: int) -> Hit:
    return Hit(text.name, index, *text.turns[index], match.text.written, match.rank, match.text.place)
