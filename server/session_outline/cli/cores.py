"""Running one job on many sessions, on several cores."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

from ..sessions.catalogue import Listing
from .lookup import catalogue_of

T = TypeVar("T")
_MOST_WORKERS = 4
_AT_A_TIME = 4
_listings: dict[tuple[str, str], Listing] = {}
"""In a worker. A listing holds its source and readers, so each worker makes its own."""


def spread(job: Callable[[Listing], Iterable[T]], listings: list[Listing], options: Namespace) -> Iterator[Iterable[T]]:
    """As `map(job, listings)`, but a None among a job's results may be left out."""
    batches = [listings[at : at + _AT_A_TIME] for at in range(0, len(listings), _AT_A_TIME)]
    workers = min(os.cpu_count() or 1, _MOST_WORKERS)
    context = multiprocessing.get_context("spawn")
    collector_threshold, _, _ = gc.get_threshold()
    # An abrupt end would leave the pool's semaphores behind, and Python would print a warning of it.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with ProcessPoolExecutor(workers, context, _start, (options, collector_threshold)) as pool:
        try:
            # Workers inherit this, so that Ctrl-C reaches only the command itself.
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            futures = deque(pool.submit(_run, job, list(map(_key, batch))) for batch in batches)
            signal.signal(signal.SIGINT, handler)
            for batch in batches:
                for listing, result in zip(batch, futures.popleft().result(), strict=True):
                    yield job(listing) if result is None else result
        finally:
            for worker in multiprocessing.active_children():
                worker.kill()


def _key(listing: Listing) -> tuple[str, str]:
    return listing.source.agent, listing.id


def _start(options: Namespace, threshold: int) -> None:
    gc.set_threshold(threshold)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _listings.update((_key(listing), listing) for listing in catalogue_of(options).refresh())


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(job: Callable[[Listing], Iterable[T]], keys: list[tuple[str, str]]) -> list[list[T] | None]:
    """None for a session that this worker did not find, as when its store was locked."""
    results: list[list[T] | None] = []
    for key in keys:
        listing = _listings.get(key)
        results.append(None if listing is None else [result for result in job(listing) if result is not None])
    return results
