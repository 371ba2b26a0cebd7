"""The table of usage."""

import asyncio

from ..model.when import start_of_period
from ..render.plain import clean
from ..render.text import TextRenderer
from ..render.usage_table import usage_table
from ..sessions.catalogue import merge
from ..sessions.usage import UsageCount
from . import protocol as wire
from .service import Service


async def usage(service: Service, params: wire.UsageParams) -> str:
    count = UsageCount(start_of_period(params["since"]) if "since" in params else 0.0)
    scanners = service.follower.scanners
    contents = []
    for scanner in scanners.values():
        catalogue = scanner.all_projects if params["all"] else scanner.catalogue
        contents.append(await scanner.thread.run(catalogue.refresh()))
    listings = merge(contents)
    # One source after the other, and copies last, since they share what has been counted.
    for are_copies in (False, True):
        for source, scanner in scanners.items():
            own = [listing for listing in listings if listing.source is source and listing.is_copy == are_copies]
            await scanner.thread.run(count.add(own))
    titles = {listing.id: listing.summary.title for listing in listings}
    troubles = [trouble for of_source in contents for trouble in of_source.troubles] + count.troubles
    table = await asyncio.to_thread(_table, count, titles, params["money"])
    return table + "".join(f"\nLeft out: {clean(trouble)}" for trouble in troubles)


def _table(count: UsageCount, titles: dict[str, str], money: bool) -> str:
    report = count.report()
    return usage_table(report, titles, TextRenderer(), money) if report.days else "No tokens are recorded.\n"
