"""Read the prompts and answers of coding agents' sessions. Nothing here is masked."""

from importlib import import_module
from typing import TYPE_CHECKING

from .model.commits import Commit
from .model.errors import UnreadableError
from .model.usage import Usage
from .model.version import VERSION

if TYPE_CHECKING:
    from .library import (
        ChangedFile,
        LineAuthor,
        SearchHit,
        Session,
        Sessions,
        Tally,
        Turn,
        UnreadableWarning,
        UsageReport,
        parse_session,
        read_session,
    )
else:

    def __getattr__(name: str) -> object:
        """The library is imported on first use, so that the command line does not wait for it."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(".library", __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__version__ = VERSION
__all__ = [
    "ChangedFile",
    "Commit",
    "LineAuthor",
    "SearchHit",
    "Session",
    "Sessions",
    "Tally",
    "Turn",
    "UnreadableError",
    "UnreadableWarning",
    "Usage",
    "UsageReport",
    "parse_session",
    "read_session",
]
