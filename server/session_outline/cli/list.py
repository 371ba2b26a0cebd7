"""`session-outline list`"""

import sys
import time
from argparse import Namespace

from ..model.jobs import finish
from ..model.session import Summary
from ..render.plain import clean, local_time, one_line
from ..render.text import TITLE, TextRenderer
from ..sessions.expiry import expires_at, expiry_mark
from ..sessions.listing import Listing, with_exact_title
from .cores import map_sessions
from .lookup import sessions
from .output import iso, print_json, warn

_LONGEST_NOTES = 5000


def run(options: Namespace) -> None:
    listings, renderer = _with_exact_titles(sessions(options)), TextRenderer(options.reveal)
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


def _with_exact_titles(listings: list[Listing]) -> list[Listing]:
    def exact_summary(listing: Listing) -> list[Summary]:
        return [finish(with_exact_title(listing)).summary]

    summaries = map_sessions("Reading titles", exact_summary, listings)
    return [listing._replace(summary=summary) for listing, [summary] in zip(listings, summaries, strict=True)]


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
    ours = [one_line(clean(listing.id), TITLE), local_time(summary.last_active), listing.source.agent]
    title, notes = summary.title or "(no prompt yet)", _notes(listing, all_projects)
    return [*ours, _status(listing, renderer), renderer.line(title), renderer.line(notes, _LONGEST_NOTES)]


def _status(listing: Listing, renderer: TextRenderer) -> str:
    run = listing.live
    if run is None or not run.waiting_for:
        return listing.status
    _, time_of_day = local_time(run.since).split()
    return renderer.line(f"waiting: {run.waiting_for} since {time_of_day}")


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
