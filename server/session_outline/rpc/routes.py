"""Between a session and the terminal or the panel in which it runs."""

import asyncio

from ..live.follower import Follower
from ..render.plain import clean, one_line
from ..render.text import TITLE
from ..sessions.listing import Listing
from ..sessions.resuming import last_folder, start_of
from ..system.terminals import Hosts, hosts_of
from ..system.workspace import Workspace
from .protocol import Locate, PanelLink, Resume, Route, Tab

_LONGEST_PATH = 300


class Terminals:
    """Which of the client's terminals a session runs in."""

    def __init__(self) -> None:
        self.processes: list[int] = []
        self.workspace = Workspace([])
        self.trusted = False

    async def hosts(self, listing: Listing) -> Hosts:
        run = listing.live if listing.running else None
        # The daemon of a background session can descend from the terminal that it has left.
        if run is None or run.attach:
            return Hosts([], [])
        return await asyncio.to_thread(hosts_of, run.pid, run.acted, self._may_run)

    async def is_in_window(self, listing: Listing) -> bool:
        if not self.processes:
            return False
        showing, behind = await self.hosts(listing)
        return not set(self.processes).isdisjoint([*showing, *behind])

    async def locate(self, listings: list[Listing], params: Locate) -> str | None:
        """The session that runs in a terminal or a tab, if that is beyond doubt."""
        running = [listing for listing in listings if listing.running and listing.live]
        if "terminal" not in params:
            return _in_tab(running, params["tab"]) if "tab" in params else None
        # An agent can start scripted runs of its own. The one nearest to the shell is the one on screen.
        chains = [((await self.hosts(listing)).showing, listing.id) for listing in running]
        found = [(chain.index(params["terminal"]), id) for chain, id in chains if params["terminal"] in chain]
        return min(found)[1] if found else params.get("opened")

    def _may_run(self, program: str) -> bool:
        return self.trusted and self.workspace.place(program) is None


def _in_tab(running: list[Listing], tab: Tab) -> str | None:
    """A tab does not name its session. Match by title, perhaps truncated; else accept the only hosted session."""
    hosted = [listing for listing in running if _is_hosted(listing, tab)]
    titled = [listing for listing in hosted if _is_labelled(listing, tab["label"])]
    for candidates in (titled, hosted):
        if len(candidates) == 1:
            return candidates[0].id
    return None


def _is_hosted(listing: Listing, tab: Tab) -> bool:
    run, panel = listing.live, listing.source.panel
    return run is not None and panel is not None and run.host == "editor" and tab["viewType"].endswith(panel.view_type)


def _is_labelled(listing: Listing, label: str) -> bool:
    title = one_line(clean(listing.summary.title), TITLE)
    start = label.removesuffix("…").removesuffix("...")
    return title == label if start == label else title.startswith(start)


async def route(listing: Listing, follower: Follower, terminals: Terminals) -> Route:
    run = listing.live if listing.running else None
    panel = listing.source.panel
    showing, behind = await terminals.hosts(listing)
    found = Route(running=listing.running, processes=[*showing, *behind])
    if run and panel and run.host == "editor":
        # For a session outside the first folder, the panel would silently start a new conversation.
        place = Workspace(follower.workspace.folders[:1]).place(run.cwd)
        if listing.entry and place and place.relation == "root":
            found["panel"] = PanelLink(extension=panel.extension, link=panel.link.format(id=listing.id))
    if run and run.attach:
        found["attach"] = await _launch(list(run.attach), listing, follower)
    elif (command := listing.source.resume(listing.id)) and listing.entry and not listing.running:
        found["resume"] = await _launch(command, listing, follower)
    return found


async def _launch(command: list[str], listing: Listing, follower: Follower) -> Resume:
    workspace = follower.workspace
    last = await follower.scanners[listing.source].thread.run(last_folder(listing, workspace), urgent=True)
    start = await asyncio.to_thread(start_of, last or "", workspace)
    return Resume(
        command=command,
        env=listing.source.environment(),
        recorded=one_line(clean(start.recorded), _LONGEST_PATH),
        cwd=start.folder,
        choices=start.choices,
    )
