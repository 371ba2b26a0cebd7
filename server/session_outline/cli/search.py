"""`session-outline search`"""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from ..model.changes import FileChange
from ..model.changes.patch import unified_diff
from ..model.matcher import Matcher
from ..model.paths import join
from ..render.facts import change_size, doubts
from ..render.plain import local_time
from ..render.text import TextRenderer
from ..sessions.catalogue import Listing
from ..sessions.hits import Hit, Query, Trouble, spellings
from ..sessions.recall import Recalled
from ..sessions.search import Found, Results, Search
from .lookup import catalogue_of, is_much
from .output import iso, print_json, warn, with_progress

_WORTH_SPREADING, _WORTH_SPREADING_WITH_TOOLS = 500 << 20, 80 << 20


def run(options: Namespace) -> None:
    renderer = TextRenderer(options.reveal, _query(options.query))
    hits = _hits(options, renderer.matcher)
    if options.json:
        print_json(
            [_as_json(*hit, renderer) if isinstance(hit, Found) else _input_as_json(hit, renderer) for hit in hits]
        )
        return
    found = False
    for hit in hits:
        found = True
        if isinstance(hit, Found):
            _print(*hit, renderer)
        else:
            _print_input(hit, renderer)
    if not found:
        warn("nothing found" if options.all else "nothing found; --all looks in every project")


def _query(arguments: list[str]) -> str:
    """The shell has taken the quotes off a phrase that stands beside other words. A lone argument is a whole query."""
    if len(arguments) == 1:
        return arguments[0]
    return " ".join(f'"{word}"' if " " in word and '"' not in word else word for word in arguments)


def _print(listing: Listing, hit: Hit, renderer: TextRenderer) -> None:
    about = [renderer.line(listing.id), str(hit.turn_index + 1), local_time(hit.time or listing.summary.last_active)]
    snippet = renderer.snippet(hit.text)
    diff = _diff(hit.change, renderer) if hit.change else ""
    if sys.stdout.isatty():
        from .terminal import print_hit

        print_hit(renderer.line(hit.title), about, snippet, renderer.matcher.spans(snippet), diff)
        return
    print(*about, snippet, sep="\t")
    if diff:
        print(diff)


def _print_input(recalled: Recalled, renderer: TextRenderer) -> None:
    item = recalled.input
    about = [renderer.line(item.session), "history", local_time(item.time) if item.time else ""]
    snippet = renderer.snippet(item.text)
    if sys.stdout.isatty():
        from .terminal import print_hit

        print_hit(recalled.mark.capitalize(), about, snippet, renderer.matcher.spans(snippet), "")
    else:
        print(*about, snippet, sep="\t")


def _hits(options: Namespace, matcher: Matcher) -> Iterator[Found | Recalled]:
    catalogue, paths = catalogue_of(options), None
    if options.file:
        path = join(catalogue.workspace.folders[0], os.path.expanduser(options.file))
        paths = spellings(path, catalogue.workspace)
    search = Search(Query(matcher, options.tools, paths), catalogue.by_source, options.since)
    for event in search.run(catalogue.by_source, mapper=partial(_map_sessions, options)):
        if isinstance(event, Found | Recalled):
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
    beside_largest = sum(sizes) - max(sizes, default=0)
    least = _WORTH_SPREADING_WITH_TOOLS if tools else _WORTH_SPREADING
    return (os.cpu_count() or 1) > 1 and beside_largest > least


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
        found |= {"incomplete": change.incomplete, "unconfirmed": change.unconfirmed, "rewound": change.rewound}
    return found


def _input_as_json(recalled: Recalled, renderer: TextRenderer) -> dict[str, object]:
    item = recalled.input
    return {
        "session": renderer.line(item.session),
        "turn": None,
        "snippet": renderer.snippet(item.text),
        "agent": recalled.source.agent,
        "title": "",
        "time": iso(item.time),
        "history": True,
        "deleted": recalled.is_deleted,
    }


def _diff(change: FileChange, renderer: TextRenderer) -> str:
    path, hunks = renderer.line(change.path, 1000), unified_diff(*map(renderer.text, change.sides))
    notes = [] if hunks and not (change.incomplete or doubts(change)) else [f"\\ {change_size(change)}"]
    return "\n".join([f"--- {path}", f"+++ {path}", *notes, *hunks.splitlines()])
