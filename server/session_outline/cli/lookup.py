"""From a command's flags to sessions."""

import os
import time
from argparse import Namespace

from ..model.errors import RefusalError, UnreadableError
from ..model.session import Outline
from ..sessions.catalogue import Catalogue, Listing
from ..sessions.current import Chooser
from ..sources import open_sources
from ..sources.interface import Entry
from ..system.workspace import Workspace
from .output import warn


class NoSessionError(RefusalError):
    """There may yet be one."""


def workspace_of(options: Namespace) -> Workspace:
    return Workspace([options.cwd], options.previous_path)


def catalogue_of(options: Namespace) -> Catalogue:
    sources = open_sources(options.agent, dict(options.location))
    return Catalogue(sources, workspace_of(options), everywhere=getattr(options, "all", False))


def sessions(options: Namespace) -> list[Listing]:
    catalogue = catalogue_of(options)
    listings = catalogue.refresh()
    for shelf in catalogue.shelves:
        for trouble in shelf.troubles:
            warn(trouble)
    return [listing for listing in listings if listing.summary.last_active >= options.since]


def is_much(listings: list[Listing]) -> bool:
    return sum(listing.stamp.size for listing in listings) > 100 << 20


def session(catalogue: Catalogue, name: str | None) -> Listing:
    if name is None:
        choice = Chooser().choose(catalogue.refresh(), time.time())
        if choice is None:
            raise NoSessionError(nothing_found(catalogue))
        return choice.listing
    if os.path.basename(name) != name or "." in name or os.path.isfile(name):
        if not os.path.lexists(name):
            raise RefusalError(f"there is no file {name}")
        return catalogue.open(name)
    everywhere = Catalogue(catalogue.sources, catalogue.workspace, everywhere=True)
    found = catalogue.find(name) or everywhere.find(name)
    if len(found) > 1:
        raise RefusalError(f"{name} starts several ids: {', '.join(listing.id for listing in found[:5])}")
    if not found:
        for shelf in everywhere.shelves:
            for _, _, reason in shelf.unreadable.values():
                raise UnreadableError(reason)
        raise RefusalError(f"no session's id starts with {name}; `session-outline list --all` lists them")
    return found[0]


def entry_of(listing: Listing) -> Entry:
    if listing.entry is None:
        raise NoSessionError(f"session {listing.id} is new, and has no prompt yet")
    return listing.entry


def turn_index(options: Namespace, outline: Outline) -> int | None:
    if options.turn is not None and not 1 <= options.turn <= len(outline.turns):
        raise RefusalError(f"there is no turn {options.turn}; the session has {len(outline.turns)}")
    return None if options.turn is None else options.turn - 1


def nothing_found(catalogue: Catalogue) -> str:
    stores = ", ".join(store for source in catalogue.sources for store in source.stores())
    troubles = "".join(f"; {trouble}" for shelf in catalogue.shelves for trouble in shelf.troubles)
    return f"no session of {catalogue.workspace.folders[0]} in {stores}{troubles}. Try --cwd, or `list --all`."
