"""`session-outline usage`"""

import os
import sys
from argparse import Namespace
from functools import partial

from ..model.cost import Tally, UsageReport
from ..model.jobs import finish
from ..model.prices import price_date
from ..render.text import TextRenderer
from ..render.usage_table import MOST_SESSIONS, tables_of, usage_text
from ..sessions.listing import with_exact_title
from ..sessions.usage import UsageCount
from .cores import map_sessions
from .lookup import catalogue_of
from .output import print_json, warn


def run(options: Namespace) -> None:
    catalogue, renderer = catalogue_of(options), TextRenderer(options.reveal)
    listings = {listing.id: listing for listing in catalogue.refresh()}
    count = UsageCount(options.since)
    finish(count.add(listings.values(), partial(map_sessions, "Counting tokens")))
    for trouble in [*catalogue.troubles, *count.troubles]:
        warn(trouble)
    report = count.report()
    if options.json:
        sessions = {
            id: _figure(tally, renderer) | {"agent": listings[id].source.agent} for id, tally in report.sessions.items()
        }
        days = {day: _figure(tally, renderer) for day, tally in report.days.items()}
        models = {renderer.line(model): _figure(tally, renderer) for model, tally in report.models.items()}
        total = _figure(report.total, renderer)
        print_json({"total": total, "days": days, "models": models, "sessions": sessions, "prices_of": price_date()})
    elif report.days:
        dearest = list(report.sessions)[:MOST_SESSIONS]
        _print(report, {id: finish(with_exact_title(listings[id])).summary.title for id in dearest}, renderer)
    else:
        when = " in that time" if options.since else ""
        warn(f"no recorded tokens{when}" + ("" if options.all else " in this workspace; --all looks in every project"))


def _print(report: UsageReport, titles: dict[str, str], renderer: TextRenderer) -> None:
    text = usage_text(report, titles, renderer)
    tables, _, note = text.rstrip("\n").rpartition("\n")
    if sys.stdout.isatty() and max(map(len, tables.split("\n"))) > os.get_terminal_size().columns:
        from .terminal import print_tables

        print_tables(tables_of(report, titles, renderer, money=True), note)
    else:
        print(text, end="")


def cost_fields(tally: Tally | None, renderer: TextRenderer) -> dict[str, object]:
    cost = None if tally is None or tally.cost_usd is None else round(tally.cost_usd, 8)
    known = tally or Tally()
    models = list(map(renderer.line, known.unpriced_models))
    return {"cost_usd": cost, "unpriced_models": models, "unfinished_responses": known.unfinished_responses}


def _figure(tally: Tally, renderer: TextRenderer) -> dict[str, object]:
    return tally._asdict() | cost_fields(tally, renderer)
