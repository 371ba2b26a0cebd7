"""Running one job on many items in forks of this process, which have the items already and start in milliseconds."""

import heapq
import os
import pickle
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from typing import BinaryIO, NoReturn, TypeVar

T = TypeVar("T")
_BATCHES = 256
"""Each is named by one byte in a pipe, from which a worker takes the next whenever it is free."""


def spread(
    job: Callable[[int], Iterable[T]], count: int, workers: int, stack: ExitStack
) -> Iterator[tuple[int, list[T]]]:
    """The results of a job for the indexes below `count`, in order. Those of a worker that ends early are missing."""
    batches, writing = os.pipe()
    stack.callback(os.close, batches)
    os.write(writing, bytes(range(_BATCHES)))
    os.close(writing)
    pipes: list[BinaryIO] = []
    for _ in range(workers):
        reading, writing = os.pipe()
        pipes.append(stack.enter_context(os.fdopen(reading, "rb")))
        with os.fdopen(writing, "wb") as output, suppress(OSError):
            pid = os.fork()
            if pid == 0:
                _work(job, _indexes(batches, count), output, pipes)
            stack.callback(_end, pid)
    return heapq.merge(*map(_results_in, pipes), key=lambda result: result[0])


def _indexes(batches: int, count: int) -> Iterator[int]:
    while batch := os.read(batches, 1):
        yield from range(count * batch[0] // _BATCHES, count * (batch[0] + 1) // _BATCHES)


def _work(
    job: Callable[[int], Iterable[T]], indexes: Iterator[int], output: BinaryIO, inherited: list[BinaryIO]
) -> NoReturn:
    try:
        for pipe in inherited:
            pipe.close()  # So that a write fails once the command has gone.
        for index in indexes:
            pickle.dump((index, [result for result in job(index) if result is not None]), output)
            output.flush()
    finally:
        os._exit(0)


def _results_in(pipe: BinaryIO) -> Iterator[tuple[int, list[T]]]:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)


def _end(pid: int) -> None:
    with suppress(ProcessLookupError, ChildProcessError):
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
