"""`session-outline show --follow`"""

import os
import threading
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress

from ..live.quick_look import QuickLook
from ..model.errors import NoSessionError, NoSuchSessionError, ReplacedError, UnreadableError
from ..model.jobs import finish
from ..model.session import Turn
from ..render.text import TextRenderer
from ..sessions.catalogue import Catalogue, SourceCatalogue
from ..sessions.following import FollowedSession, Update
from ..sessions.listing import Listing
from ..sessions.lookup import Lookup
from ..sessions.open_session import OpenSession
from ..system.watch import open_watcher
from .arguments import names_a_file
from .lookup import catalogue_of, session, with_all_projects
from .output import print_json, warn
from .streams import check_reader
from .turns import TurnForms, print_blocks

_POLL = 1.0


def follow(options: Namespace) -> None:
    """It stays with one session, so that turn numbers keep their meaning. Ctrl-C is its ordinary end."""
    with suppress(KeyboardInterrupt):
        catalogue = catalogue_of(options)
        listing = _wait_for_session(catalogue, options.session)
        # A file that the user named is followed as that file, even if a store has a session with its id.
        catalogues = [] if names_a_file(options.session) else with_all_projects(catalogue)
        printer = _Printer(options, listing.summary.title)
        for opened, (outline, changed) in _updates(listing, catalogues):
            for index in changed:
                with suppress(ReplacedError):  # The next update has the turns of the new file.
                    printer.print_if_changed(opened, index, outline.turns[index])


class _Printer:
    def __init__(self, options: Namespace, title: str) -> None:
        self._options, self._renderer = options, TextRenderer(options.reveal)
        self._title: str | None = self._renderer.line(title)
        self._forms: TurnForms | None = None
        self._digests: dict[int, int] = {}

    def print_if_changed(self, opened: OpenSession, index: int, turn: Turn) -> None:
        if self._forms is None or self._forms.session is not opened:
            self._forms = TurnForms(opened, self._renderer, self._options.steps)
        if self._options.json:
            fields = self._forms.json(index, turn)
            if self._has_changed(index, fields):
                print_json(fields)
        else:
            block = self._forms.block(index, turn)
            if self._has_changed(index, block):
                print_blocks(self._title, [block], page=False)
                self._title = None

    def _has_changed(self, index: int, form: object) -> bool:
        before, self._digests[index] = self._digests.get(index), hash(repr(form))
        return self._digests[index] != before


def _updates(listing: Listing, catalogues: list[SourceCatalogue]) -> Iterator[tuple[OpenSession, Update]]:
    followed, woken = FollowedSession(), threading.Event()
    quick_look = QuickLook(woken.set)
    watcher = open_watcher(quick_look.pass_on_event, listing.source.stores())
    while listing.entry:
        check_reader()
        watcher.watch([os.path.dirname(listing.entry.path)])
        # Without a catalogue the status is never brought up to date.
        may_be_working = listing.status == "working" or not catalogues
        quick_look.follow([listing.entry.path] if may_be_working else [])
        woken.clear()
        try:
            update = finish(followed.update(listing))
        except UnreadableError:
            before, listing = listing, _found_again(listing, catalogues)
            if listing.entry is before.entry:
                raise
            continue
        if followed.session:
            yield followed.session, update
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
        check_reader()
        time.sleep(_POLL / 2)
