"""Writing an export: whole or not at all, and never into an agent's store."""

import os
import secrets
from collections.abc import Iterable
from contextlib import suppress

from ..model.errors import RefusalError
from ..model.jobs import Job
from ..model.paths import comparable, is_within
from ..sources import open_sources
from ..sources.interface import Source


def stores_of(sources: Iterable[Source]) -> list[str]:
    """With every agent's usual store, which is protected also when its source is off or set to another place."""
    return [store for source in (*open_sources(), *sources) for store in source.stores()]


def save(parts: Iterable[str], path: str, protected: list[str], replace: bool) -> Job[None]:
    """`protected` are the stores, and the transcript itself."""
    target = os.path.realpath(path)
    for place in protected:
        if is_within(comparable(target), comparable(os.path.realpath(place))):
            raise RefusalError(f"{path} is in an agent's store, which is never written to")
    if os.path.lexists(target) and not (replace and os.path.isfile(target)):
        raise RefusalError(
            f"{path} {'exists already; it was not replaced' if os.path.isfile(target) else 'is not a regular file'}"
        )
    partial = os.path.join(os.path.dirname(target), f".export-{secrets.token_hex(4)}.part")
    try:
        with open(partial, "x", encoding="utf-8", newline="\n") as file:
            with suppress(FileNotFoundError):
                os.chmod(partial, os.stat(target).st_mode)
            for part in parts:
                file.write(part)
                yield
        if not replace and os.path.lexists(target):
            raise RefusalError(f"{path} exists already; it was not replaced")
        os.replace(partial, target)
    except OSError as error:
        raise RefusalError(f"{path} cannot be written: {error.strerror}") from None
    finally:
        with suppress(OSError):
            os.remove(partial)
