"""The turns of one session that changed a file."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from ..model.changes import changes
from ..model.errors import ReplacedError
from ..model.matcher import Matcher
from .edit_traces import EditTraces
from .hits import BEST, Hit, best_in_turn
from .listing import Listing
from .open_session import WORKS_AT_A_TIME
from .spellings import forms_of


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
    for start in range(0, len(likely), WORKS_AT_A_TIME):
        hits = likely[start : start + WORKS_AT_A_TIME]
        works = yield from session.works_by_key([hit.key for hit in hits], only_edits=True)
        for hit in hits:
            for file, change in enumerate(changes(works[hit.key], outline.cwd) if hit.key in works else ()):
                if is_the_file(change.path):
                    yield hit._replace(change=change, file=file)
            yield None
