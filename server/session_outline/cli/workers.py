"""Sharing work with the machine's other cores."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
_MOST_WORKERS = 3
_BATCHES = 48


def map_on_cores(function: Callable[[T], R], items: list[T]) -> list[R]:
    """The function, the items and the results must be fit to pickle. Workers go from the start, and we from the end."""
    workers = min((os.cpu_count() or 1) - 1, _MOST_WORKERS)
    if workers < 1:
        return _map(function, items)
    size = len(items) // _BATCHES + 1
    batches = [items[at : at + size] for at in range(0, len(items), size)]
    # An abrupt end would leave the pool's semaphores behind, and Python would print a warning of it.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    try:
        # Workers inherit this, so that Ctrl-C reaches only the command itself.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        futures = [pool.submit(_map, function, batch) for batch in batches]
        signal.signal(signal.SIGINT, handler)
        last_first = [
            _map(function, batch) if future.cancel() else future.result()
            for batch, future in zip(reversed(batches), reversed(futures), strict=True)
        ]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return [result for results in reversed(last_first) for result in results]


def _map(function: Callable[[T], R], items: list[T]) -> list[R]:
    return list(map(function, items))


def _start_worker() -> None:
    gc.disable()  # It lives briefly, and makes no cycles.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
