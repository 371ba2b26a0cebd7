"""The turns of one session that changed a file."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from ..model.changes import changes
from ..model.errors import ReplacedError
from ..model.jobs import Job
from ..model.matcher import Matcher
from ..model.work import Work
from .edit_traces import EditTraces
from .hits import BEST, Hit, best_in_turn
from .listing import Listing
from .open_session import OpenSession
from .spellings import forms_of

_AT_A_TIME = 8


def file_hits(listing: Listing, matcher: Matcher, paths: set[str]) -> Iterator[Hit | None]:
    """Last turn first, with None after each slice. With words, only the turns that have them."""
    name = min(paths).rpartition("/")[2]
    if not (yield from EditTraces(name).are_in(listing)):
        return
    session = listing.open(keep=False)
    outline = (yield from session.read()).snapshot()
    exchanges = (yield from session.exchanges()).by_turn if matcher else {}

    @cache
    def is_the_file(path: str) -> bool:
        return not paths.isdisjoint(forms_of(path, outline.cwd, listing))

    likely, title = [], outline.name
    for index, turn in reversed(list(enumerate(outline.turns))):
        with suppress(ReplacedError):
            if (yield from session.may_have_edited(turn.key, name)):
                match = best_in_turn(matcher, turn, exchanges.get(turn.key, ())) if matcher else None
                if match or not matcher:
                    likely.append(Hit(title, index, turn.key, turn.time, turn.prompt, match.rank if match else BEST))
        yield None
    for start in range(0, len(likely), _AT_A_TIME):
        hits = likely[start : start + _AT_A_TIME]
        works = yield from _works(session, [hit.key for hit in hits])
        for hit in hits:
            for file, change in enumerate(changes(works[hit.key], outline.cwd) if hit.key in works else ()):
                if is_the_file(change.path):
                    yield hit._replace(change=change, file=file)
            yield None


def _works(session: OpenSession, keys: list[str]) -> Job[dict[str, Work]]:
    """By key, those of the turns that are still there."""
    with suppress(ReplacedError):
        return dict(zip(keys, (yield from session.works(keys)), strict=True))
    works = {}
    for key in keys:
        with suppress(ReplacedError):
            works[key] = yield from session.work(key)
    return works
