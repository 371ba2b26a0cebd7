"""`session-outline show --follow`"""

import os
import select
import sys
import threading
import time
from argparse import Namespace

from ..model.errors import NoSessionError, NoSuchSessionError, UnreadableError
from ..model.jobs import finish
from ..render.text import TextRenderer
from ..sessions.catalogue import Catalogue, Listing, SourceCatalogue
from ..sessions.following import FollowedSession
from ..sessions.lookup import Lookup
from ..system.watch import Watcher
from .lookup import catalogue_of, names_a_file, session, with_all_projects
from .output import print_json, warn
from .turns import as_json, print_turns

_POLL = 1.0


def follow(options: Namespace) -> None:
    """It stays with one session, so that turn numbers keep their meaning."""
    catalogue, renderer = catalogue_of(options), TextRenderer(options.reveal)
    listing = _wait_for_session(catalogue, options.session)
    # A file that the user named is followed as that file, even if a store has a session with its id.
    catalogues = [] if options.session and names_a_file(options.session) else with_all_projects(catalogue)
    title: str | None = renderer.line(listing.summary.title)
    followed, printed = FollowedSession(), dict[int, int]()
    woken = threading.Event()
    watcher = Watcher(woken.set)
    while listing.entry and not _reader_left():
        watcher.watch([os.path.dirname(listing.entry.path)])
        woken.clear()
        try:
            outline, changed = finish(followed.update(listing))
        except UnreadableError:
            before, listing = listing, _found_again(listing, catalogues)
            if listing.entry is before.entry:
                raise
            continue
        for index in changed:
            turn = as_json(index, outline.turns[index], renderer)
            digest = hash(repr(turn))
            if printed.get(index) == digest:
                continue
            printed[index] = digest
            if options.json:
                print_json(turn)
            else:
                print_turns(title, [(index, outline.turns[index])], renderer, page=False)
                title = None
        if not woken.wait(_POLL):
            listing = _found_again(listing, catalogues)


def _found_again(listing: Listing, catalogues: list[SourceCatalogue]) -> Listing:
    """A session can move, or go on in another file. One that is not found is left where it was."""
    try:
        found = Lookup(listing.id).run(catalogues)
    except (NoSuchSessionError, UnreadableError):
        return listing
    return found if found.entry else listing


def _wait_for_session(catalogue: Catalogue, name: str | None) -> Listing:
    """The session to follow, once it has a prompt."""
    told = False
    while True:
        try:
            listing = session(catalogue, name)
            listing.open()
            return listing
        except NoSessionError as error:
            if not told:
                warn(f"waiting: {error}")
            told = True
        if _reader_left():
            raise BrokenPipeError
        time.sleep(_POLL / 2)


def _reader_left() -> bool:
    """Whether the other end of the pipe has closed. Writing would tell too, but there may be nothing to write."""
    if sys.platform == "win32" or not hasattr(select, "poll"):
        return False
    poll = select.poll()
    poll.register(sys.stdout, select.POLLERR | select.POLLHUP)
    return any(event & (select.POLLERR | select.POLLHUP) for _, event in poll.poll(0))
