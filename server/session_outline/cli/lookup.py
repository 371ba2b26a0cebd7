"""From a command's flags to sessions."""

import os
import time
from argparse import Namespace

from ..model.errors import NoSessionError, NoSuchSessionError, RefusalError
from ..model.session import Outline
from ..sessions.catalogue import Catalogue, SourceCatalogue
from ..sessions.current import Chooser
from ..sessions.listing import Listing
from ..sessions.lookup import Lookup
from ..sources import open_sources
from ..system.workspace import Workspace
from .arguments import names_a_file
from .output import warn

_MUCH = 100 << 20


def workspace_of(options: Namespace) -> Workspace:
    return Workspace([options.cwd], options.previous_path)


def catalogue_of(options: Namespace) -> Catalogue:
    sources = open_sources(options.agent, dict(options.location))
    return Catalogue(sources, workspace_of(options), all_projects=getattr(options, "all", False))


def sessions(options: Namespace) -> list[Listing]:
    catalogue = catalogue_of(options)
    listings = catalogue.refresh()
    for trouble in catalogue.troubles:
        warn(trouble)
    return [listing for listing in listings if listing.summary.last_active >= options.since]


def is_much(listings: list[Listing]) -> bool:
    """Whether reading them takes long enough for a progress bar."""
    return sum(listing.stamp.size for listing in listings) > _MUCH


def session(catalogue: Catalogue, name: str | None) -> Listing:
    """The session that an id, the start of one or a file's path names. With no name, the current one."""
    if name is None:
        choice = Chooser().choose(catalogue.refresh(), time.time())
        if choice is None:
            raise NoSessionError(nothing_found(catalogue))
        return choice.listing
    if names_a_file(name):
        if not os.path.lexists(name):
            raise RefusalError(f"there is no file {name}")
        return catalogue.listing_of_file(name)
    try:
        return Lookup(name, abbreviated=True).run(with_all_projects(catalogue))
    except NoSuchSessionError as error:
        raise RefusalError(f"{error}; `session-outline list --all` lists them") from None


def with_all_projects(catalogue: Catalogue) -> list[SourceCatalogue]:
    return [*catalogue.by_source, *(of_source.for_all_projects() for of_source in catalogue.by_source)]


def turn_index(options: Namespace, outline: Outline) -> int | None:
    number: int | None = options.turn
    if number is None:
        return None
    if not 1 <= number <= len(outline.turns):
        raise RefusalError(f"there is no turn {number}; the session has {len(outline.turns)}")
    return number - 1


def nothing_found(catalogue: Catalogue) -> str:
    stores = ", ".join(store for source in catalogue.sources for store in source.stores())
    troubles = "".join(f"; {trouble}" for trouble in catalogue.troubles)
    return f"no session of {catalogue.workspace.folders[0]} in {stores}{troubles}. Try --cwd, or `list --all`."
