"""Going through many sessions, with a progress bar, and on several cores where that pays."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import TypeVar

from ..sessions.listing import Listing
from .lookup import is_much
from .output import with_progress

T = TypeVar("T")
_MOST_WORKERS = 4
_WORTH_SPREADING = 50 << 20
_OVERHEAD = 200 << 10
"""Any session takes as long as this many bytes of one."""

Work = Callable[[Listing], Iterable[T]]


def map_sessions(label: str, job: Work[T], listings: list[Listing]) -> Iterator[Iterable[T]]:
    """As `map(job, listings)`, but a None among a job's results may be left out, and its other effects may be lost."""
    with ExitStack() as stack:
        done = _spread(job, listings, stack)
        ready = next(done, None)
        for index, listing in enumerate(with_progress(listings, label, is_much(listings))):
            if ready and ready[0] == index:
                yield ready[1]
                ready = next(done, None)
            else:
                yield job(listing)  # There are no workers, or one has ended early.


def _spread(job: Work[T], listings: list[Listing], stack: ExitStack) -> Iterator[tuple[int, list[T]]]:
    """Without a fork, a worker must start Python and list the sessions anew, which takes as long as it would save."""
    costs = [listing.stamp.size + _OVERHEAD for listing in listings]
    if sys.platform == "linux" and sum(costs) - max(costs, default=0) > _WORTH_SPREADING:
        workers = min(len(os.sched_getaffinity(0)), _MOST_WORKERS)
        if workers > 1:
            from .forks import spread

            return spread(lambda index: job(listings[index]), len(listings), workers, stack)
    return iter(())
