"""A part of a view that may take longer to load than its rows."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, Generic, TypeVar

from ..model.errors import UnreadableError

T = TypeVar("T")


class LateValue(Generic[T]):
    """One load runs at a time, and the last value stands meanwhile."""

    def __init__(self, on_loaded: Callable[[], None]) -> None:
        self._on_loaded = on_loaded
        self._value: T | None = None
        self._version: object = None
        self._loading: asyncio.Task[T] | None = None

    async def get(self, version: object, load: Callable[[], Coroutine[Any, Any, T]], patience: float = 0.0) -> T | None:
        """Loads it again if `version` has changed, and waits for that for `patience` seconds."""
        self._take_result()
        if self._loading is None and version != self._version:
            self._version = version
            self._loading = asyncio.create_task(load())
            self._loading.add_done_callback(lambda _: self._on_loaded())
            if patience:
                await asyncio.wait([self._loading], timeout=patience)
                self._take_result()
        return self._value

    def forget(self) -> None:
        if self._loading:
            self._loading.cancel()
        self._value = self._version = self._loading = None

    def _take_result(self) -> None:
        loading = self._loading
        if loading and loading.done():
            self._loading = None
            with suppress(UnreadableError):  # The next read of the rows says what is wrong.
                self._value = loading.result()
