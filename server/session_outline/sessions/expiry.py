"""When an agent will delete a session."""

import math

from .listing import Listing

DAY = 24 * 60 * 60
SOON = 7 * DAY


def expires_at(listing: Listing) -> float | None:
    """None where the agent keeps its sessions."""
    retention = listing.catalogue.contents.retention
    if retention is None or listing.entry is None:
        return None
    return listing.stamp.modified_ns / 1e9 + retention.days * DAY


def expires_soon(listing: Listing, now: float) -> bool:
    when = expires_at(listing)
    return when is not None and when - now < SOON


def expiry_mark(listing: Listing, now: float) -> str | None:
    """For a session with under a week left. One whose time is up goes at the agent's next clean-up."""
    when = expires_at(listing)
    if when is None or when - now >= SOON:
        return None
    days = math.floor((when - now) / DAY)
    if days < 0:
        return "due for deletion"
    if days < 1:
        return "expires within a day"
    return "expires in 1 day" if days == 1 else f"expires in {days} days"
