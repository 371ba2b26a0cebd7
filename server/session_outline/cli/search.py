"""`session-outline search`"""

import difflib
import os
import sys
from argparse import Namespace
from collections.abc import Iterator

from ..changes import Change
from ..matcher import Matcher
from ..model import RefusalError, UnreadableError
from ..render.lens import Lens
from ..render.plain import local_time
from ..search import Hit, Query, Searcher, spellings
from ..workspace import join
from .lookup import is_much, sessions, workspace_of
from .output import iso, print_json, warn, with_progress


def run(options: Namespace) -> None:
    # A shell has already taken the quotes off a phrase that stands beside other words.
    words = [f'"{word}"' if " " in word and '"' not in word and options.query[1:] else word for word in options.query]
    lens = Lens(options.reveal, " ".join(words))
    if not lens.matcher and not options.file:
        raise RefusalError("give words to search for, or --file PATH")
    hits = _hits(options, lens.matcher)
    if options.json:
        return print_json([_as_json(hit, lens) for hit in hits])
    found = False
    for hit in hits:
        found = True
        about = [lens.line(hit.listing.id), str(hit.turn + 1), local_time(hit.time or hit.listing.summary.last_active)]
        snippet, diff = lens.snippet(hit.text), _diff(hit.change, lens) if hit.change else ""
        if sys.stdout.isatty():
            from .terminal import print_hit

            print_hit(lens.line(hit.title), about, snippet, lens.matcher.spans(snippet), diff)
        else:
            print("\t".join([*about, snippet]) + (diff and "\n" + diff))
    return None if found else warn("nothing found" + ("" if options.all else "; --all looks in every project"))


def _hits(options: Namespace, matcher: Matcher) -> Iterator[Hit]:
    listings, workspace = sessions(options), workspace_of(options)
    paths = spellings(join(workspace.folders[0], os.path.expanduser(options.file)), workspace) if options.file else None
    searcher, seen = Searcher(limit=0), set()
    for listing in with_progress(listings, "Searching", is_much(listings)):
        try:
            for hit in searcher.hits(listing, Query(matcher, options.tools, paths)):
                if hit and hit.key not in seen and (hit.time or options.since) >= options.since:
                    seen.add(hit.key)
                    yield hit
        except UnreadableError as error:
            warn(f"session {listing.id}: {error}")


def _as_json(hit: Hit, lens: Lens) -> dict[str, object]:
    found: dict[str, object] = {
        "session": hit.listing.id,
        "turn": hit.turn + 1,
        "snippet": lens.snippet(hit.text),
        "agent": hit.listing.source.agent,
        "title": lens.line(hit.title),
        "time": iso(hit.time),
    }
    if change := hit.change:
        found |= {"added": change.added, "removed": change.removed, "diff": _diff(change, lens)}
    return found


def _diff(change: Change, lens: Lens) -> str:
    before, after = (lens.text(side).splitlines() for side in change.sides)
    path = lens.line(change.path, 1000)
    return "\n".join(difflib.unified_diff(before, after, path, path, lineterm=""))
