"""The table of usage."""

import asyncio

from ..model.when import start_of_period
from ..render.plain import clean
from ..render.text import TextRenderer
from ..render.usage_table import MOST_SESSIONS, usage_text
from ..sessions.listing import merge, with_exact_title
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
    report, by_id = await asyncio.to_thread(count.report), {listing.id: listing for listing in listings}
    titles = {}
    for id in list(report.sessions)[:MOST_SESSIONS]:
        titles[id] = (await scanners[by_id[id].source].thread.run(with_exact_title(by_id[id]))).summary.title
    troubles = [trouble for of_source in contents for trouble in of_source.troubles] + count.troubles
    text = "No tokens are recorded.\n"
    if report.days:
        text = await asyncio.to_thread(usage_text, report, titles, TextRenderer(), params["money"])
    return text + "".join(f"\nLeft out: {clean(trouble)}" for trouble in troubles)
