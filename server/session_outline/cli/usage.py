"""`session-outline usage`"""

from argparse import Namespace

from ..model.cost import Tally
from ..model.jobs import finish
from ..model.prices import price_date
from ..render.text import TextRenderer
from ..render.usage_table import usage_table
from ..sessions.usage import UsageCount
from .lookup import catalogue_of
from .output import print_json, warn

_WORTH_SHARING = 200 << 20
"""Bytes that take longer to count than a worker does to start."""


def run(options: Namespace) -> None:
    catalogue, renderer = catalogue_of(options), TextRenderer(options.reveal)
    listings = {listing.id: listing for listing in catalogue.refresh()}
    count = UsageCount(options.since)
    if sum(listing.stamp.size for listing in count.recent(listings.values())) > _WORTH_SHARING:
        from .workers import map_on_cores

        finish(count.add(listings.values(), map_on_cores))
    else:
        finish(count.add(listings.values()))
    for trouble in [*catalogue.troubles, *count.troubles]:
        warn(trouble)
    report = count.report()
    titles = {id: listings[id].summary.title for id in report.sessions}
    if options.json:
        sessions = {
            id: _figure(tally, renderer) | {"agent": listings[id].source.agent, "title": renderer.line(titles[id])}
            for id, tally in report.sessions.items()
        }
        days = {day: _figure(tally, renderer) for day, tally in report.days.items()}
        models = {renderer.line(model): _figure(tally, renderer) for model, tally in report.models.items()}
        total = _figure(report.total, renderer)
        print_json({"total": total, "days": days, "models": models, "sessions": sessions, "prices_of": price_date()})
    elif report.days:
        print(usage_table(report, titles, renderer), end="")
    else:
        when = " in that time" if options.since else ""
        warn(f"no recorded tokens{when}" + ("" if options.all else " in this workspace; --all looks in every project"))


def cost_fields(tally: Tally | None, renderer: TextRenderer) -> dict[str, object]:
    cost = None if tally is None or tally.cost_usd is None else round(tally.cost_usd, 8)
    return {"cost_usd": cost, "unpriced_models": list(map(renderer.line, tally.unpriced_models if tally else ()))}


def _figure(tally: Tally, renderer: TextRenderer) -> dict[str, object]:
    return tally._asdict() | cost_fields(tally, renderer)
