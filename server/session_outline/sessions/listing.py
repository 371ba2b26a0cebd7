"""Sessions as a look at their stores found them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ..model.errors import NoSessionError, UnreadableError
from ..model.jobs import Job
from ..model.session import Run, Status, Summary
from ..sources.interface import Entry, Retention, Source
from ..system.files import Stamp
from ..system.workspace import Place
from .open_session import OpenSession

if TYPE_CHECKING:
    from .catalogue import SourceCatalogue


class Listing(NamedTuple):
    """A session at one moment. It is a value, and may pass between threads; its `entry` stays with its source."""

    id: str
    catalogue: "SourceCatalogue"
    entry: Entry | None
    """None for a new session that has no prompt yet."""
    stamp: Stamp
    summary: Summary
    place: Place | None
    status: Status
    run: Run | None
    prompted: float = 0.0
    """When the user last typed in it. 0 means not computed: this session cannot be the latest."""

    @property
    def source(self) -> Source:
        return self.catalogue.source

    @property
    def former_ids(self) -> tuple[str, ...]:
        """Those that the conversation had before it was continued under this one."""
        return self.entry.former_ids if self.entry else ()

    @property
    def live(self) -> Run | None:
        return self.run if self.run and self.run.status != "ended" else None

    @property
    def running(self) -> bool:
        return self.status in ("working", "waiting", "idle")

    @property
    def asks(self) -> bool:
        """It waits for a permission or an answer."""
        return self.status == "waiting" and self.run is not None and self.run.needs_user

    @property
    def scripted(self) -> bool:
        return self.live.host == "script" if self.live else self.summary.scripted

    @property
    def is_copy(self) -> bool:
        return self.entry is not None and self.entry.fallback

    @property
    def remote(self) -> bool:
        """It belongs to another checkout, or is a stored copy: listed, but not followed unasked."""
        return self.is_copy or (self.place is not None and self.place.relation == "sibling")

    def open(self, keep: bool = True) -> OpenSession:
        """The session, as far as anyone has read it. `keep` holds it open for a while after use."""
        if self.entry is None:
            raise NoSessionError(f"session {self.id} is new, and has no prompt yet")
        return self.catalogue.open(self.entry, keep)


@dataclass(frozen=True)
class Contents:
    """What one look at a source found. It does not change afterwards, so any thread may read it."""

    listings: dict[str, Listing] = field(default_factory=dict)
    """By id, newest first."""
    unreadable: dict[str, str] = field(default_factory=dict)
    """By id, why a transcript cannot be read."""
    troubles: list[str] = field(default_factory=list)
    """All that could not be read, folders and databases too."""
    looked: list[str] = field(default_factory=list)
    folders: tuple[str, ...] = ()
    """Where a new session would appear."""
    passed_over: int = 0
    """Files that were found but are not sessions of this workspace."""
    missing_store: str | None = None
    """It is among the troubles too."""
    retention: Retention | None = None
    has_registry: bool = False
    prefix: str = ""
    """Only the ids that begin with it were looked at."""
    begun: float | None = None
    """On the monotonic clock. None before the first look."""
    newest_ids: dict[str, str] = field(default_factory=dict)
    """By each former id of a session, the one that it is listed under."""

    def get(self, id: str) -> Listing | None:
        return self.listings.get(self.newest_ids.get(id, id))

    @cached_property
    def running(self) -> list[str]:
        return [id for id, listing in self.listings.items() if listing.running]


def newest_first(listings: Iterable[Listing]) -> list[Listing]:
    return sorted(listings, key=lambda listing: listing.summary.last_active, reverse=True)


def merge(contents: Iterable[Contents]) -> list[Listing]:
    """The sessions of several sources, each once. A copy gives way to its original."""
    found: dict[str, Listing] = {}
    for of_source in contents:
        for listing in of_source.listings.values():
            if listing.id not in found or not listing.is_copy:
                found[listing.id] = listing
    return newest_first(found.values())


def with_exact_title(listing: Listing) -> Job[Listing]:
    """Finding it may take a scan of the whole file."""
    if listing.entry is None:
        return listing
    try:
        yield from listing.entry.resolve_title()
        summary = listing.entry.summary() or listing.summary
        return listing._replace(summary=listing.summary._replace(title=summary.title))
    except UnreadableError:
        return listing
