"""`session-outline list`"""

import sys
from argparse import Namespace

from ..model.jobs import finish
from ..render.plain import local_time
from ..render.text import TextRenderer
from ..sessions.catalogue import Listing, with_exact_title
from .lookup import is_much, sessions
from .output import iso, print_json, warn, with_progress


def run(options: Namespace) -> None:
    found, renderer = sessions(options), TextRenderer(options.reveal)
    listings = [finish(with_exact_title(listing)) for listing in with_progress(found, "Reading titles", is_much(found))]
    if options.json:
        return print_json([_as_json(listing, renderer) for listing in listings])
    if not listings:
        return warn("no sessions" + ("" if options.all else " in this workspace; --all looks in every project"))
    rows = [_as_row(listing, renderer, options.all) for listing in listings]
    if sys.stdout.isatty():
        from .terminal import print_sessions

        return print_sessions(rows)
    return print("\n".join("\t".join(row) for row in rows))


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
        "path": listing.entry and listing.entry.path,
    }


def _as_row(listing: Listing, renderer: TextRenderer, all_projects: bool) -> list[str]:
    summary, run = listing.summary, listing.live
    status = f"waiting: {run.waiting_for} since {local_time(run.since)[-5:]}" if run and run.waiting_for else None
    where = summary.cwd if all_projects else listing.place and listing.place.label
    notes = ", ".join(filter(None, [where, summary.branch, "scripted" if listing.scripted else None]))
    cells = [listing.id, local_time(summary.last_active), listing.source.agent, status or listing.status]
    return [renderer.line(cell) for cell in (*cells, summary.title or "(no prompt yet)", notes)]
