"""The turns of one session that changed a file."""

from collections.abc import Iterator
from contextlib import suppress

from ..model.changes import changes
from ..model.errors import ReplacedError
from ..model.matcher import Matcher
from .edit_traces import EditTraces
from .hits import Hit, best_in_turn
from .listing import Listing
from .spellings import forms_of


def file_hits(listing: Listing, matcher: Matcher, paths: set[str]) -> Iterator[Hit | None]:
    """Last turn first, with None after each slice. With words, only the turns that have them."""
    name = min(paths).rpartition("/")[2]
    if not (yield from EditTraces(name).are_in(listing)):
        return
    session = listing.open(keep=False)
    outline = (yield from session.read()).snapshot()
    exchanges = (yield from session.exchanges()).by_turn if matcher else {}
    for index, turn in reversed(list(enumerate(outline.turns))):
        yield None
        with suppress(ReplacedError):
            if not (yield from session.may_have_edited(turn.key, name)):
                continue
            hit = Hit(outline.name, index, turn.key, turn.time, turn.prompt)
            if matcher:
                match = best_in_turn(matcher, turn, exchanges.get(turn.key, ()))
                if match is None:
                    continue
                hit = hit._replace(rank=match.rank)
            work = yield from session.work(turn.key)
            for file, change in enumerate(changes(work, outline.cwd)):
                if paths & forms_of(change.path, outline.cwd, listing):
                    yield hit._replace(change=change, file=file)
