"""Going through many sessions, with a progress bar, and on several cores where that pays."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from typing import BinaryIO, NoReturn, TypeVar

from ..sessions.listing import Listing
from .lookup import is_much
from .output import with_progress

T = TypeVar("T")
_MOST_WORKERS = 4
_WORTH_SPREADING = 50 << 20


def map_sessions(label: str, job: Callable[[Listing], Iterable[T]], listings: list[Listing]) -> Iterator[Iterable[T]]:
    """As `map(job, listings)`, but a None among a job's results may be left out, and its other effects may be lost."""
    with ExitStack() as stack:
        pipes = _start_workers(job, listings, stack)
        for index, listing in enumerate(with_progress(listings, label, is_much(listings))):
            results: list[T] | None = _next_results(pipes[index % len(pipes)]) if pipes else None
            yield job(listing) if results is None else results


def _next_results(pipe: BinaryIO) -> list[T] | None:
    """None if the worker has ended early."""
    import pickle

    try:
        results: list[T] = pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        return None
    return results


if sys.platform == "linux":

    def _start_workers(
        job: Callable[[Listing], Iterable[T]], listings: list[Listing], stack: ExitStack
    ) -> list[BinaryIO]:
        """Each takes every nth session. A fork has the listings already, and is ready in a few milliseconds."""
        sizes = [listing.stamp.size for listing in listings]
        count = min(len(os.sched_getaffinity(0)), _MOST_WORKERS)
        if count == 1 or sum(sizes) - max(sizes, default=0) < _WORTH_SPREADING:
            return []
        pipes: list[BinaryIO] = []
        for first in range(count):
            reading, writing = os.pipe()
            pipes.append(stack.enter_context(os.fdopen(reading, "rb")))
            with os.fdopen(writing, "wb") as output:
                try:
                    pid = os.fork()
                except OSError:
                    continue  # Its pipe is empty, so its share is done here.
                if pid == 0:
                    _work(job, listings[first::count], output, pipes)
            stack.callback(_end, pid)
        return pipes

    def _work(
        job: Callable[[Listing], Iterable[T]], share: list[Listing], output: BinaryIO, inherited: list[BinaryIO]
    ) -> NoReturn:
        try:
            import pickle

            for pipe in inherited:
                pipe.close()  # So that a write fails once the command has gone.
            for listing in share:
                pickle.dump([result for result in job(listing) if result is not None], output)
                output.flush()
        finally:
            os._exit(0)

    def _end(pid: int) -> None:
        import signal

        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)

else:

    def _start_workers(
        _job: Callable[[Listing], Iterable[T]], _listings: list[Listing], _stack: ExitStack
    ) -> list[BinaryIO]:
        """Elsewhere a worker must start Python and list the sessions anew, which takes as long as it would save."""
        return []
