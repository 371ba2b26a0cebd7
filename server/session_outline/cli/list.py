"""`session-outline list`"""

import sys
import time
from argparse import Namespace

from ..model.jobs import finish
from ..render.plain import local_time
from ..render.text import TextRenderer
from ..sessions.catalogue import Listing, with_exact_title
from ..sessions.expiry import expires_at, expiry_mark
from .lookup import is_much, sessions
from .output import iso, print_json, warn, with_progress

_LONGEST_NOTES = 5000


def run(options: Namespace) -> None:
    found, renderer = sessions(options), TextRenderer(options.reveal)
    listings = [finish(with_exact_title(listing)) for listing in with_progress(found, "Reading titles", is_much(found))]
    if options.json:
        print_json([_as_json(listing, renderer) for listing in listings])
        return
    rows = [_as_row(listing, renderer, options.all) for listing in listings]
    if not rows:
        warn("no sessions" if options.all else "no sessions in this workspace; --all looks in every project")
    elif sys.stdout.isatty():
        from .terminal import print_sessions

        print_sessions(rows)
    else:
        print("\n".join("\t".join(row) for row in rows))


def _as_json(listing: Listing, renderer: TextRenderer) -> dict[str, object]:
    summary, run = listing.summary, listing.live
    return {
        "id": listing.id,
        "agent": listing.source.agent,
        "title": renderer.line(summary.title),
        "cwd": summary.cwd,
        "last_active": iso(summary.last_active),
        "status": listing.status,
        "waiting_for": run and run.waiting_for,
        "status_since": run and iso(run.since),
        "branch": summary.branch and renderer.line(summary.branch),
        "scripted": listing.scripted,
        "place": listing.place and listing.place.relation,
        "expires": iso(expires_at(listing)),
        "path": listing.entry and listing.entry.path,
    }


def _as_row(listing: Listing, renderer: TextRenderer, all_projects: bool) -> list[str]:
    summary = listing.summary
    cells = [listing.id, local_time(summary.last_active), listing.source.agent, _status(listing)]
    cells.append(summary.title or "(no prompt yet)")
    return [*map(renderer.line, cells), renderer.line(_notes(listing, all_projects), _LONGEST_NOTES)]


def _status(listing: Listing) -> str:
    run = listing.live
    if run is None or not run.waiting_for:
        return listing.status
    _, time_of_day = local_time(run.since).split()
    return f"waiting: {run.waiting_for} since {time_of_day}"


def _notes(listing: Listing, all_projects: bool) -> str:
    notes = []
    if all_projects:
        notes.append(listing.summary.cwd)
    elif listing.place:
        notes.append(listing.place.label)
    notes.append(listing.summary.branch)
    if listing.scripted:
        notes.append("scripted")
    notes.append(expiry_mark(listing, time.time()))
    return ", ".join(note for note in notes if note)
