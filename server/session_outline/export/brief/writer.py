"""From listings to a brief."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from ...model.errors import ReplacedError
from ...model.jobs import finish
from ...sessions.listing import Listing
from ..snapshot import TRIES, Runner
from .budget import Draft, fitted
from .one_session import session_draft
from .period import Period
from .quoter import Quoter
from .story import Scope, Story


class BriefWriter:
    def __init__(self, reveal: bool = False, runner_for: Callable[[Listing], Runner] = lambda _: finish) -> None:
        """It only reads on a session's own thread, which `runner_for` leads to."""
        self._reveal, self._runner_for = reveal, runner_for

    def of_session(self, listing: Listing, since: float | None = None, only: str | None = None) -> str:
        """`only` is a turn's key."""

        def write() -> str:
            story = Story(listing, self._runner_for(listing), Scope(since, only))
            return self._masked_throughout(partial(session_draft, story), [story])

        return _of_one_version(write)

    def of_period(self, listings: Iterable[Listing], since: float) -> str:
        """Of those listings that were active since then. They are given newest first."""
        known = list(listings)

        def write() -> str:
            period = Period(known, since, self._runner_for)
            return self._masked_throughout(period.draft, period.opened)

        return _of_one_version(write)

    def _masked_throughout(self, draft: Callable[[Quoter, int], Draft], stories: list[Story]) -> str:
        """As in any export, a word that is a secret anywhere in a session is masked wherever it stands."""
        quoter = Quoter(self._reveal)
        brief = fitted(partial(draft, quoter))
        if not self._reveal and quoter.mask_repeats(text for story in stories for text in story.texts()):
            brief = fitted(partial(draft, quoter))
        return brief


def _of_one_version(write: Callable[[], str]) -> str:
    for _ in range(TRIES - 1):
        with suppress(ReplacedError):
            return write()
    return write()
