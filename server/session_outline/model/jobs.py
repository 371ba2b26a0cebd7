"""Long work as a generator. It yields after each short slice, and returns its result.

Whoever runs a job may do other work between two slices, or drop the job. So a job changes shared state only in
steps that are complete by themselves.
"""

from collections.abc import Callable, Generator
from typing import TypeAlias, TypeVar, cast

T = TypeVar("T")
Job: TypeAlias = Generator[None, None, T]


def finish(job: Job[T]) -> T:
    """Run a job to its end, with nothing in between."""
    try:
        while True:
            next(job)
    except StopIteration as end:
        return cast(T, end.value)


def in_one_slice(function: Callable[[], T]) -> Job[T]:
    """Short work, where a job is asked for."""
    yield from ()
    return function()
