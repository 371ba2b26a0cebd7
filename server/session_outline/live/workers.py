"""Keeping the event loop free: a thread for each source, and work that is triggered in bursts."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from ..model.errors import describe

T = TypeVar("T")
log = logging.getLogger(__name__)
_SLICE = 0.012


class Lane:
    """All work on one source runs on its one thread. So it needs no locks, and a slow source holds up no other."""

    def __init__(self, name: str) -> None:
        self._executor = ThreadPoolExecutor(1, name)

    def run(self, job: Callable[[], T]) -> Awaitable[T]:
        return asyncio.wrap_future(self._executor.submit(job))

    async def drive(self, steps: Iterator[T | None]) -> AsyncIterator[list[T]]:
        """What a long job yields, a slice at a time. Between slices other jobs run, and it can be cancelled."""

        def one_slice() -> tuple[list[T], bool]:
            found, deadline = [], time.monotonic() + _SLICE
            for item in steps:
                if item is not None:
                    found.append(item)
                if time.monotonic() > deadline:
                    return found, True
            return found, False

        more = True
        while more:
            found, more = await self.run(one_slice)
            yield found


class Pulse:
    """Runs a job at once when fired, then cools down. A firing during either runs it once more afterwards."""

    def __init__(self, job: Callable[[], Awaitable[None]], cooldown: float) -> None:
        self.cooldown = cooldown
        self._fired = asyncio.Event()
        self._task = asyncio.create_task(self._beat(job))

    def fire(self) -> None:
        self._fired.set()

    def close(self) -> None:
        self._task.cancel()

    async def _beat(self, job: Callable[[], Awaitable[None]]) -> None:
        while await self._fired.wait():
            self._fired.clear()
            try:
                await job()
            except Exception as error:
                log.error("Internal error: %s", describe(error))
            await asyncio.sleep(self.cooldown)
