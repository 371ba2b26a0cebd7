"""When a session begins to wait for the user, and when its turn ends."""

from collections.abc import Iterable
from typing import NamedTuple

from ..sessions.listing import Listing


class Ended(NamedTuple):
    listing: Listing
    seconds: float
    """How long the turn took. 0 if it was not seen to its end."""


class Transitions:
    """Compares each look at one source's sessions with the look before."""

    def __init__(self, working: Iterable[str] = ()) -> None:
        """`working` are the sessions that were at work when an earlier sidecar last looked."""
        self._remembered = set(working)
        self._waits: set[tuple[str, float]] | None = None
        self._began: dict[str, float] = {}
        self._idle_since: dict[str, float] = {}

    @property
    def working(self) -> list[str]:
        return list(self._began)

    def new_waits(self, listings: Iterable[Listing]) -> list[Listing]:
        """Those that the first look finds are not new."""
        waits = {(item.id, item.run.since): item for item in listings if item.run and item.asks}
        known, self._waits = self._waits, set(waits)
        return [] if known is None else [listing for key, listing in waits.items() if key not in known]

    def ended_turns(self, listings: dict[str, Listing], now: float) -> list[Ended]:
        ended = []
        for id in [*self._began, *self._remembered]:
            listing = listings.get(id)
            if listing and _has_stopped(listing):
                began = self._began.pop(id, now)
                was_killed = listing.status == "ended"
                ended.append(Ended(listing, 0.0 if was_killed or _left_registry(listing) else now - began))
        self._remembered = set()
        self._began = {id: began for id, began in self._began.items() if id in listings}
        for listing in listings.values():
            if listing.status == "idle" and listing.run:
                self._idle_since[listing.id] = listing.run.since
            elif (listing.status == "working" or listing.asks) and listing.id not in self._began:
                self._began[listing.id] = self._beginning(listing, now)
        return ended

    def _beginning(self, listing: Listing, now: float) -> float:
        """A turn begins with its prompt, unless something else woke the agent."""
        run = listing.run
        if run is None:
            return listing.prompted or now
        was_prompted = run.acted > self._idle_since.get(listing.id, 0.0)
        return min(run.since, run.acted) if was_prompted else run.since


def _has_stopped(listing: Listing) -> bool:
    """A dialog that the user opens ends no turn, and nor does a long silence."""
    if listing.live:
        return listing.status == "idle"
    return listing.summary.status != "working"


def _left_registry(listing: Listing) -> bool:
    return listing.run is None and listing.catalogue.contents.has_registry
