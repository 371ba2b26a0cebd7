"""Modules and patterns that cost start-up time only if they are used. Any thread may be the first to use one."""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, AnyStr, cast


class _Deferred:
    """Has the attributes of an object that is made when the first of them is asked for."""

    def __init__(self, make: Callable[[], object]) -> None:
        self._make = cache(make)

    def __getattr__(self, name: str) -> object:
        value = getattr(self._make(), name)
        setattr(self, name, value)
        return value


def lazy_pattern(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Use its own methods: the functions of `re` do not take it."""
    return cast(re.Pattern[AnyStr], _Deferred(lambda: re.compile(source, flags)))


def lazy_module(name: str, package: str | None = None) -> Any:
    """Stands in for the import that is written beside it, under `TYPE_CHECKING`."""
    return _Deferred(lambda: import_module(name, package))
