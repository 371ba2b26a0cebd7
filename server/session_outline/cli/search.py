"""`session-outline search`"""

import difflib
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from ..model.changes import FileChange
from ..model.errors import RefusalError
from ..model.matcher import Matcher
from ..model.paths import join
from ..render.plain import local_time
from ..render.text import TextRenderer
from ..sessions.catalogue import Listing
from ..sessions.hits import Hit, Query, Trouble, spellings
from ..sessions.search import Found, Results, Search
from .lookup import catalogue_of, is_much
from .output import iso, print_json, warn, with_progress


def run(options: Namespace) -> None:
    # A shell has already taken the quotes off a phrase that stands beside other words.
    words = [f'"{word}"' if " " in word and '"' not in word and options.query[1:] else word for word in options.query]
    renderer = TextRenderer(options.reveal, " ".join(words))
    if not renderer.matcher and not options.file:
        raise RefusalError("give words to search for, or --file PATH")
    hits = _hits(options, renderer.matcher)
    if options.json:
        return print_json([_as_json(listing, hit, renderer) for listing, hit in hits])
    found = False
    for listing, hit in hits:
        found = True
        about = [
            renderer.line(listing.id),
            str(hit.turn_index + 1),
            local_time(hit.time or listing.summary.last_active),
        ]
        snippet, diff = renderer.snippet(hit.text), _diff(hit.change, renderer) if hit.change else ""
        if sys.stdout.isatty():
            from .terminal import print_hit

            print_hit(renderer.line(hit.title), about, snippet, renderer.matcher.spans(snippet), diff)
        else:
            print("\t".join([*about, snippet]) + (diff and "\n" + diff))
    return None if found else warn("nothing found" + ("" if options.all else "; --all looks in every project"))


def _hits(options: Namespace, matcher: Matcher) -> Iterator[Found]:
    catalogue, paths = catalogue_of(options), None
    if options.file:
        path = join(catalogue.workspace.folders[0], os.path.expanduser(options.file))
        paths = spellings(path, catalogue.workspace)
    search = Search(Query(matcher, options.tools, paths), catalogue.by_source, options.since)
    for event in search.run(catalogue.by_source, mapper=partial(_map_sessions, options)):
        if isinstance(event, Found):
            yield event
        elif isinstance(event, Trouble):
            warn(event.message)


def _map_sessions(options: Namespace, job: Callable[[Listing], Results], listings: list[Listing]) -> Iterator[Results]:
    """As `map`, with a progress bar, and on several cores where that pays."""
    results: Iterable[Results] = map(job, listings)
    if _is_worth_spreading(listings, options.tools):
        from .cores import spread

        results = spread(job, listings, options)
    for _, found in zip(with_progress(listings, "Searching", is_much(listings)), results, strict=True):
        yield found


def _is_worth_spreading(listings: list[Listing], tools: bool) -> bool:
    """Starting workers takes a quarter of a second, and the largest session still falls to one of them."""
    sizes = [listing.stamp.size for listing in listings]
    return (os.cpu_count() or 1) > 1 and sum(sizes) - max(sizes, default=0) > (80 if tools else 500) << 20


def _as_json(listing: Listing, hit: Hit, renderer: TextRenderer) -> dict[str, object]:
    found: dict[str, object] = {
        "session": listing.id,
        "turn": hit.turn_index + 1,
        "snippet": renderer.snippet(hit.text),
        "agent": listing.source.agent,
        "title": renderer.line(hit.title),
        "time": iso(hit.time),
    }
    if change := hit.change:
        found |= {"added": change.added, "removed": change.removed, "diff": _diff(change, renderer)}
    return found


def _diff(change: FileChange, renderer: TextRenderer) -> str:
    before, after = (renderer.text(side).splitlines() for side in change.sides)
    path = renderer.line(change.path, 1000)
    return "\n".join(difflib.unified_diff(before, after, path, path, lineterm=""))
