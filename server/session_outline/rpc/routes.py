"""Between a session and the terminal or the panel in which it runs."""

from ..model.paths import is_local
from ..render.plain import clean, one_line
from ..render.text import TITLE
from ..sessions.catalogue import Listing
from ..system.processes import lineage
from ..system.workspace import Workspace
from .protocol import Locate, PanelLink, Resume, Route, Tab


def locate(listings: list[Listing], params: Locate) -> str | None:
    """The session that runs in a terminal or a tab, if that is beyond doubt."""
    running = [listing for listing in listings if listing.running and listing.live]
    if "terminal" in params:
        # An agent can start scripted runs of its own. The one nearest to the shell is the one on screen.
        chains = [(lineage(item.live.pid), item.id) for item in running if item.live]
        found = [(chain.index(params["terminal"]), id) for chain, id in chains if params["terminal"] in chain]
        return min(found)[1] if found else None
    return _in_tab(running, params["tab"]) if "tab" in params else None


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


def route(listing: Listing, workspace: Workspace) -> Route:
    run = listing.live if listing.running else None
    panel = listing.source.panel
    found = Route(running=listing.running, processes=lineage(run.pid) if run else [])
    if run and panel and run.host == "editor":
        # For a session outside the first folder, the panel would silently start a new conversation.
        place = Workspace(workspace.folders[:1]).place(run.cwd)
        if listing.entry and place and place.relation == "root":
            found["panel"] = PanelLink(extension=panel.extension, link=panel.link.format(id=listing.id))
    command, cwd = listing.source.resume(listing.id), listing.summary.cwd
    if command and cwd and listing.entry and not listing.running:
        found["resume"] = Resume(command=command, cwd=workspace.moved(cwd) if is_local(cwd) else "")
    return found
