"""`session-outline show --follow`"""

import os
import select
import sys
import threading
import time
from argparse import Namespace

from ..model.errors import UnreadableError
from ..model.session import ChangeCursor
from ..render.text import TextRenderer
from ..sessions.catalogue import Catalogue, Listing
from ..system.watch import Watcher
from .lookup import NoSessionError, catalogue_of, entry_of, session
from .output import print_json, warn
from .turns import as_json, print_turns

_POLL = 1.0


def follow(options: Namespace) -> None:
    """It stays with one session, so that turn numbers keep their meaning."""
    catalogue, renderer, woken = catalogue_of(options), TextRenderer(options.reveal), threading.Event()
    listing = _first(catalogue, options.session)
    entry = entry_of(listing)
    reader, seen, printed = entry.reader(), ChangeCursor(), dict[int, int]()
    watcher, quiet = Watcher(woken.set), False
    title: str | None = renderer.line(listing.summary.title)
    while not _reader_left():
        watcher.watch([os.path.dirname(entry.path)])
        woken.clear()
        failure = None
        try:
            reader.read_all()
        except UnreadableError as error:
            failure = error
        # A session can move, or go on in another file.
        found = catalogue.find(listing.id) if failure or quiet else []
        if moved := next((item.entry for item in found if item.id == listing.id and item.entry is not entry), None):
            entry, reader, quiet = moved, moved.reader(), False
            continue
        if failure:
            raise failure
        turns = reader.outline.turns
        for index in range(seen.first_changed(reader.outline), len(turns)):
            value = as_json(index, turns[index], renderer)
            if printed.get(index) == (mark := hash(tuple(value.values()))):
                continue
            printed[index] = mark
            if options.json:
                print_json(value)
            else:
                print_turns(title, [(index, turns[index])], renderer, page=False)
                title = None
        quiet = not woken.wait(_POLL)


def _first(catalogue: Catalogue, name: str | None) -> Listing:
    """The session to follow, once it has a prompt."""
    told = False
    while True:
        try:
            listing = session(catalogue, name)
            entry_of(listing)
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
