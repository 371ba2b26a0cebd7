"""`session-outline search`"""

import os
import sys
from argparse import Namespace
from functools import partial
from typing import TYPE_CHECKING

from ..model.matcher import Matcher
from ..model.paths import join
from ..render.plain import local_time
from ..render.text import TITLE, TextRenderer
from ..sessions.hits import Hit
from ..sessions.listing import Listing
from ..sessions.query import Query
from ..sessions.recall import Recalled
from ..sessions.search import Found, Search, best_first
from ..sessions.spellings import spellings
from .cores import map_sessions
from .lookup import catalogue_of
from .output import iso, print_json, warn

if TYPE_CHECKING:
    from ..model.changes import FileChange


class _Renderer(TextRenderer):
    """Many hits share a title or a path, which is then masked once."""

    def __init__(self, reveal: bool, query: str) -> None:
        super().__init__(reveal, query)
        self._lines: dict[tuple[str, int], str] = {}

    def line(self, text: str, limit: int = TITLE) -> str:
        if (text, limit) not in self._lines:
            self._lines[text, limit] = super().line(text, limit)
        return self._lines[text, limit]


def run(options: Namespace) -> None:
    renderer = _Renderer(options.reveal, _query(options.query))
    hits = _hits(options, renderer.matcher)
    if options.json:
        print_json(
            [_as_json(*hit, renderer) if isinstance(hit, Found) else _input_as_json(hit, renderer) for hit in hits]
        )
        return
    for hit in hits:
        if isinstance(hit, Found):
            _print(*hit, renderer)
        else:
            _print_input(hit, renderer)
    if not hits:
        warn(_nothing_found(options))


def _nothing_found(options: Namespace) -> str:
    words = ["nothing found"]
    if not options.tools and not options.file:
        words.append("--tools also looks in tools and subagents")
    if not options.all:
        words.append("--all looks in every project")
    return "; ".join(words)


def _query(arguments: list[str]) -> str:
    """The shell has taken the quotes off a phrase that stands beside other words. A lone argument is a whole query."""
    if len(arguments) == 1:
        return arguments[0]
    return " ".join(f'"{word}"' if " " in word and '"' not in word else word for word in arguments)


def _print(listing: Listing, hit: Hit, renderer: TextRenderer) -> None:
    about = [renderer.line(listing.id), str(hit.turn_index + 1), local_time(hit.time or listing.summary.last_active)]
    snippet = renderer.snippet(hit.text, place=hit.place)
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


def _hits(options: Namespace, matcher: Matcher) -> list[Found | Recalled]:
    """Best first, and then newest."""
    catalogue, paths = catalogue_of(options), None
    if options.file:
        path = join(catalogue.workspace.folders[0], os.path.expanduser(options.file))
        paths = spellings(path, catalogue.workspace)
    search = Search(Query(matcher, options.tools, paths), catalogue.by_source, options.since)
    hits, troubles = best_first(search.run(catalogue.by_source, mapper=partial(map_sessions, "Searching")))
    for trouble in troubles:
        warn(trouble)
    return hits


def _as_json(listing: Listing, hit: Hit, renderer: TextRenderer) -> dict[str, object]:
    found: dict[str, object] = {
        "session": listing.id,
        "turn": hit.turn_index + 1,
        "snippet": renderer.snippet(hit.text, place=hit.place),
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


def _diff(change: "FileChange", renderer: TextRenderer) -> str:
    from ..model.changes.patch import unified_diff  # Slow to import, and a search for words never needs it.
    from ..render.facts import change_size, doubts

    path, hunks = renderer.line(change.path, 1000), unified_diff(*map(renderer.text, change.sides))
    notes = [] if hunks and not (change.incomplete or doubts(change)) else [f"\\ {change_size(change)}"]
    return "\n".join([f"--- {path}", f"+++ {path}", *notes, *hunks.splitlines()])
