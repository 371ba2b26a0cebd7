"""All the sessions of a folder, or of the machine."""

import os
import time
import warnings
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ..model.cost import UsageReport
from ..model.errors import NoSuchSessionError, UnreadableError
from ..model.jobs import finish
from ..model.lazy import lazy_module
from ..model.paths import comparable, is_within, join
from ..sessions.catalogue import Catalogue
from ..sessions.listing import Listing
from ..sessions.lookup import Lookup
from ..sessions.open_session import OpenSession
from ..sessions.usage import UsageCount
from ..sources import AGENTS, open_sources
from ..sources.interface import Entry
from ..system.workspace import Workspace
from .search import SearchHit, search_in
from .session import Session, StrPath

if TYPE_CHECKING:
    import pathlib

    from ..sessions import blame as blaming
    from ..sessions import review
else:
    pathlib = lazy_module("pathlib")
    blaming = lazy_module("..sessions.blame", __package__)
    review = lazy_module("..sessions.review", __package__)

_LISTING_KEPT = 1.0


class UnreadableWarning(UserWarning):
    """`Sessions` leaves out something that it cannot read."""


class _UnreadableKeyError(UnreadableError, KeyError):
    """The id is no key of the mapping, because its transcript cannot be read."""


class LineAuthor(NamedTuple):
    """`line` and `turn` count from 1. `session` and `turn` are None where no turn is known to have written it."""

    line: int
    session: str | None
    turn: int | None


class Sessions(Mapping[str, Session]):
    """Sessions by id, newest first. Each use sees the stores as they are then, and a session is read when asked for."""

    def __init__(
        self,
        cwd: StrPath | None = None,
        since_days: float | None = None,
        *,
        root: StrPath | Mapping[str, StrPath] | None = None,
        agents: Iterable[str] | None = None,
        projects: Iterable[str] | str | None = None,
        previous_paths: Iterable[StrPath] = (),
        skip_temp: bool = False,
    ) -> None:
        """With no `cwd`, every project's.

        `root` is a Claude Code folder, or folders by agent; then only those agents are read, unless `agents` says more.
        `projects` keeps the sessions whose directory has one of these texts in it. `skip_temp` leaves out those
        that were recorded under a temporary folder.
        """
        roots = _by_agent(root)
        sources = open_sources(agents or roots or None, {agent: os.fspath(path) for agent, path in roots.items()})
        workspace = Workspace([] if cwd is None else [os.fspath(cwd)], [os.fspath(path) for path in previous_paths])
        self._catalogue = Catalogue(sources, workspace, all_projects=cwd is None)
        self._since_days = since_days
        self._skipped_folders = _temporary_folders() if skip_temp else []
        if isinstance(projects, str):
            projects = [projects]
        self._projects = None if projects is None else list(projects)
        self._warned: set[str] = set()

    def __getitem__(self, id: str) -> Session:
        listing, entry = self._find(id)
        return Session(id, listing.source.agent, OpenSession.of_entry(entry))

    def __contains__(self, id: object) -> bool:
        try:
            return isinstance(id, str) and bool(self._find(id))
        except KeyError:
            return False

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids())

    def __len__(self) -> int:
        return len(self._ids())

    @property
    def troubles(self) -> list[str]:
        """What cannot be read, and so is left out, each with its cause."""
        self._catalogue.refresh()
        return self._catalogue.troubles

    def path_of(self, id: str) -> "pathlib.Path":
        """The session's file, or the database or repository that holds it."""
        return pathlib.Path(self._find(id)[1].path)

    def blame(self, path: StrPath, text: str | None = None) -> list[LineAuthor]:
        """The turn that wrote each line of a file, or of `text` in its place. A relative path starts from `cwd`."""
        folders = self._catalogue.workspace.folders
        path = join(folders[0] if folders else os.getcwd(), os.path.expanduser(path))
        text = review.read_text(path) if text is None else text
        authors, troubles = blaming.blame_file(self._blames, self._listings(), path, text)
        self._warn_of([*self._catalogue.troubles, *troubles], stacklevel=3)
        return [
            LineAuthor(line, author.listing.id, author.turn_index + 1) if author else LineAuthor(line, None, None)
            for line, author in enumerate(authors, 1)
        ]

    def search(self, query: str, *, tools: bool = False, limit: int | None = None) -> list[SearchHit]:
        """The turns that have all the words, best first and then newest. With `limit`, only that many.

        `tools` also looks in the input and output of tools, and in all that subagents did.
        """
        hits, troubles = search_in(self._catalogue, query, tools, limit, self._admits)
        self._warn_of(troubles, stacklevel=3)
        return hits

    @cached_property
    def _blames(self) -> list["blaming.Blame"]:
        return [blaming.Blame(catalogue) for catalogue in self._catalogue.by_source]

    def usage(self) -> UsageReport:
        """Tokens and estimated cost, with each response once. With `since_days`, only the responses of that time."""
        count = UsageCount(0.0 if self._since_days is None else time.time() - self._since_days * 86400)
        finish(count.add(self._listings()))
        self._warn_of([*self._catalogue.troubles, *count.troubles], stacklevel=3)
        return count.report()

    def revision(self, id: str | None = None) -> str:
        """An opaque token that changes when a session's file is added, removed or written. No transcript is read."""
        import hashlib

        entries = [entry for catalogue in self._catalogue.by_source for entry in finish(catalogue.discover()).entries]
        ids = {id}
        for catalogue in self._catalogue.by_source:
            if id and (listing := catalogue.contents.get(id)):
                ids |= {listing.id, *listing.former_ids}
        stamps = sorted((entry.path, entry.id, entry.stamp) for entry in entries if id is None or entry.id in ids)
        return hashlib.blake2b(ascii(stamps).encode(), digest_size=16).hexdigest()

    def changed_since(self, token: str, id: str | None = None) -> bool:
        return self.revision(id) != token

    def _find(self, id: str) -> tuple[Listing, Entry]:
        # A recent listing serves, unless it lacks the session or the file has gone since.
        for max_age in (_LISTING_KEPT, 0.0):
            try:
                listing = Lookup(id, max_age=max_age).run(self._catalogue.by_source)
            except NoSuchSessionError:
                continue
            except UnreadableError as error:
                if max_age:
                    continue
                raise _UnreadableKeyError(str(error)) from None
            if listing.entry and os.path.exists(listing.entry.path) and self._is_wanted(listing):
                return listing, listing.entry
        raise KeyError(id)

    def _ids(self) -> list[str]:
        listings = self._listings()
        self._warn_of(self._catalogue.troubles, stacklevel=4)
        return [listing.id for listing in listings]

    def _listings(self) -> list[Listing]:
        return [listing for listing in self._catalogue.refresh() if listing.entry and self._is_wanted(listing)]

    def _warn_of(self, troubles: list[str], stacklevel: int) -> None:
        for trouble in troubles:
            if trouble not in self._warned:
                self._warned.add(trouble)
                warnings.warn(trouble, UnreadableWarning, stacklevel=stacklevel)

    def _is_wanted(self, listing: Listing) -> bool:
        return self._admits(listing.summary.cwd or "", listing.summary.last_active)

    def _admits(self, cwd: str, last_active: float) -> bool:
        if self._since_days is not None and last_active < time.time() - self._since_days * 86400:
            return False
        if any(is_within(comparable(cwd), folder) for folder in self._skipped_folders):
            return False
        return self._projects is None or any(project in cwd for project in self._projects)


def _by_agent(root: StrPath | Mapping[str, StrPath] | None) -> Mapping[str, StrPath]:
    if root is None:
        return {}
    return root if isinstance(root, Mapping) else {AGENTS[0]: root}


def _temporary_folders() -> list[str]:
    own = filter(None, map(os.environ.get, ("TMPDIR", "TEMP", "TMP")))
    usual = [f"{top}{folder}" for top in ("", "/private") for folder in ("/tmp", "/var/tmp", "/var/folders")]
    return [comparable(folder) for folder in (*own, *usual)]
