"""Work that is asked for in bursts, or at intervals. An error in it is logged, and ends nothing."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from ..model.errors import describe

log = logging.getLogger(__name__)
Action = Callable[[], Awaitable[None]]


class Throttle:
    """Acts at once when triggered, then cools down. A trigger during either makes it act once more afterwards."""

    def __init__(self, action: Action, cooldown: float) -> None:
        self.cooldown = cooldown
        self._triggered = asyncio.Event()
        self._task = asyncio.create_task(self._serve(action))

    def trigger(self) -> None:
        self._triggered.set()

    def close(self) -> None:
        self._task.cancel()

    async def _serve(self, action: Action) -> None:
        while await self._triggered.wait():
            self._triggered.clear()
            await _logging_errors(action)
            await asyncio.sleep(self.cooldown)


async def repeat(action: Action, interval: float) -> None:
    while True:
        await asyncio.sleep(interval)
        await _logging_errors(action)


async def _logging_errors(action: Action) -> None:
    try:
        await action()
    except Exception as error:
        log.error("Internal error: %s", describe(error))
