"""Which session the user is in: the one that they last acted in."""

from typing import NamedTuple

from ..system.files import Stamp
from .listing import Listing

TOUCH_QUIET = 0.4
"""Seconds without a further touch after which a touched file counts as the only one."""
_TOUCH_AGE = 60.0


class Choice(NamedTuple):
    listing: Listing
    when: float
    reason: str


class _Act(NamedTuple):
    when: float
    reason: str


FOCUSED = "its terminal or tab was focused"


class Chooser:
    """Remembers acts that leave no lasting trace: focus, a touch, and the entry of a process that has since ended."""

    def __init__(self) -> None:
        self._acts: dict[str, _Act] = {}
        self._stamps: dict[str, Stamp] = {}
        self._touched: dict[str, Stamp] = {}
        self._touched_at = 0.0

    @property
    def deciding(self) -> bool:
        """A file was touched, and `choose` should be called again after `TOUCH_QUIET`."""
        return bool(self._touched)

    def focus(self, session: str, listings: list[Listing], now: float, reason: str = FOCUSED) -> None:
        latest = max((choice.when for choice in self.rank(listings)), default=0.0)
        self._acts[session] = _Act(max(now, latest + 0.001), reason)

    def choose(self, listings: list[Listing], now: float) -> Choice | None:
        self._observe(listings, now)
        ranked = self.rank(listings)
        if any(item.live and not item.scripted and not item.remote for item in listings):
            ranked = [choice for choice in ranked if not choice.listing.scripted or choice.reason == FOCUSED]
        for choice in ranked:
            if not choice.listing.remote or choice.reason == FOCUSED:
                return choice
        return ranked[0] if ranked else None

    def rank(self, listings: list[Listing]) -> list[Choice]:
        choices = []
        for listing in listings:
            act = self._acts.get(listing.id)
            if act and act.when >= listing.prompted:
                choices.append(Choice(listing, *act))
            else:
                choices.append(Choice(listing, listing.prompted, "it has the latest typed prompt"))
        return sorted(choices, key=lambda choice: choice.when, reverse=True)

    def _observe(self, listings: list[Listing], now: float) -> None:
        before, self._stamps = self._stamps, {listing.id: listing.stamp for listing in listings}
        for listing in listings:
            for former in listing.former_ids:
                if former in self._acts:
                    self._acts[listing.id] = max(self._acts[former], self._acts.get(listing.id, self._acts[former]))
        self._acts = {session: act for session, act in self._acts.items() if session in self._stamps}
        registered = {listing.source for listing in listings if listing.live}
        for listing in listings:
            act = self._acts.get(listing.id)
            if listing.live and listing.live.acted > (act.when if act else 0.0):
                self._acts[listing.id] = _Act(listing.live.acted, "it was the last to be started, resumed or prompted")
            old, new = before.get(listing.id), listing.stamp
            if old and old is not new and listing.source not in registered and _is_touch(old, new, now):
                self._touched[listing.id], self._touched_at = new, now
        if self._touched and now - self._touched_at >= TOUCH_QUIET:
            (session, stamp), *others = self._touched.items()
            self._touched = {}
            if not others and self._stamps.get(session) == stamp:
                self.focus(session, listings, self._touched_at, "its file alone was touched, as on opening it")


def _is_touch(old: Stamp, new: Stamp, now: float) -> bool:
    same_file = (old.size, old.inode) == (new.size, new.inode) and new.inode != 0
    return same_file and new.modified_ns > old.modified_ns and new.modified_ns / 1e9 > now - _TOUCH_AGE
