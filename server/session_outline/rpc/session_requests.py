"""Requests about whole sessions."""

import asyncio
from contextlib import closing, suppress
from functools import partial
from typing import TypeVar

from ..export.snapshot import Runner
from ..live.follower import Follower
from ..live.job_thread import JobThread
from ..model.errors import RefusalError, UnreadableError
from ..model.jobs import Job, in_one_slice
from ..model.screen_text import answer_on_screen
from ..model.when import start_of_period
from ..render.facts import prompt_line
from ..render.plain import clean
from ..render.text import TextRenderer
from ..sessions.catalogue import SourceCatalogue
from ..sessions.diagnosis import as_text, examine
from ..sessions.listing import Listing, newest_first, with_exact_title
from ..sessions.open_session import OpenSession
from . import protocol as wire
from . import routes
from .activity import in_one_line, load_activity
from .rows import cleaned, label, long_label, millis
from .service import Service

T = TypeVar("T")
_PREVIEW_LINE = 160


async def sessions(service: Service, params: wire.ListSessions) -> wire.SessionList:
    """Running ones first. `exact` also finds titles far inside files, and what the running ones are doing."""
    follower = service.follower
    await follower.ready.wait()
    listings = follower.listings
    doing: dict[str, str] = {}
    if params.get("exact"):
        jobs = [
            scanner.thread.run(_look_closer([listing for listing in listings if listing.source is source], doing))
            for source, scanner in follower.scanners.items()
        ]
        listings = newest_first(listing for of_source in await asyncio.gather(*jobs) for listing in of_source)
    infos = []
    for listing in sorted(listings, key=lambda listing: (not listing.asks, not listing.running)):
        infos.append(info := service.doings.info(listing))
        if info["title"].endswith("…"):
            info["longTitle"] = long_label(listing.summary.title)
        if listing.id in doing:
            info["activity"] = doing[listing.id]
        if len(infos) % 100 == 0:
            await asyncio.sleep(0)  # Masking thousands of titles must not hold up the loop.
    return wire.SessionList(sessions=infos, troubles=cleaned(follower.troubles))


def _look_closer(listings: list[Listing], doing: dict[str, str]) -> Job[list[Listing]]:
    """The listings with their exact titles. The latest step of each running one is put in `doing`."""
    titled = []
    for listing in listings:
        titled.append((yield from with_exact_title(listing)))
        if listing.running and listing.entry:
            with suppress(UnreadableError):
                session = listing.open()
                for turn in (yield from session.read()).turns[-1:]:
                    activity = yield from load_activity(session, turn.key)
                    doing[listing.id] = in_one_line(activity) or TextRenderer().line(turn.prompt)
        yield
    return titled


async def preview(service: Service, params: wire.PreviewParams) -> wire.Preview:
    size = (await service.follower.find(params["session"])).stamp.size

    def describe(session: OpenSession) -> wire.Preview:
        turns, title = session.outline.turns, label(session.outline.name)
        if not turns:
            return wire.Preview(title=title, first="", last="", prompts=0, start=None, size=size)
        prompts = [turn for turn in turns if turn.kind == "prompt"] or turns
        first, last = (prompt_line(turn, TextRenderer(), _PREVIEW_LINE) for turn in (prompts[0], prompts[-1]))
        found = wire.Preview(
            title=title, first=first, last=last, prompts=len(turns), start=millis(turns[0].time) or None, size=size
        )
        if params.get("answer") and (answer := prompts[-1].answer):
            found["answer"] = answer_on_screen(TextRenderer().line(answer, _PREVIEW_LINE))
        return found

    return await service.with_session(params["session"], lambda session: in_one_slice(lambda: describe(session)))


async def locate(service: Service, params: wire.Locate) -> str | None:
    follower = service.follower
    await follower.ready.wait()
    session = await service.terminals.locate(follower.listings, params)
    if session and params.get("follow"):
        follower.focus(session)
    return session


async def route(service: Service, params: wire.SessionParams) -> wire.Route:
    return await routes.route(await service.follower.find(params["session"]), service.follower, service.terminals)


async def diagnose(service: Service, _: wire.Nothing) -> str:
    workspace, scanners = service.follower.workspace, service.follower.scanners
    jobs = [scanner.thread.run(examine(SourceCatalogue(source, workspace))) for source, scanner in scanners.items()]
    return clean(as_text(workspace.folders, await asyncio.gather(*jobs)))


async def export_name(service: Service, params: wire.ExportNameParams) -> str:
    from ..export.file_name import file_name  # Slow to import, and seldom needed.

    title = await service.with_session(params["session"], lambda session: in_one_slice(lambda: session.outline.name))
    return file_name(title, params["session"], params.get("number"), params["format"])


async def export(service: Service, params: wire.ExportParams) -> None:
    """The session's thread only reads. A thread of the export's own renders and writes."""
    from ..export.document import Options  # Slow to import, and seldom needed.
    from ..export.exporter import Exporter
    from ..export.save import stores_of

    listing = await service.follower.find(params["session"])
    session = await service.follower.scanners[listing.source].thread.run(in_one_slice(listing.open))
    options = Options(
        format=params["format"],
        only=params.get("turn"),
        steps=params.get("steps", False),
        thinking=params.get("thinking", False),
        images=params.get("images", False),
    )
    exporter = Exporter(session, listing.source.label, options, _runner(service.follower, listing))
    saving = exporter.save(params["path"], stores_of(service.follower.scanners), params.get("replace", False))
    with closing(JobThread("export")) as thread:
        await thread.run(saving)


async def brief(service: Service, params: wire.BriefParams) -> str:
    """The sessions' threads only read. A worker masks and fits the text."""
    from ..export.brief import BriefWriter  # Slow to import, and seldom needed.

    follower = service.follower
    since = start_of_period(params["since"]) if "since" in params else None
    writer = BriefWriter(runner_for=partial(_runner, follower))
    if "session" in params:
        return await asyncio.to_thread(writer.of_session, await follower.find(params["session"]), since)
    if since is None:
        raise RefusalError("give a session, or a time such as yesterday")
    await follower.ready.wait()
    return await asyncio.to_thread(writer.of_period, follower.listings, since)


def _runner(follower: Follower, listing: Listing) -> Runner:
    """For a worker, which waits while the session's own thread runs a job."""
    thread = follower.scanners[listing.source].thread

    def run(job: Job[T]) -> T:
        return thread.submit(job).result()

    return run
