"""Read the prompts and answers of coding agents' sessions. Nothing here is masked."""

from .library import ChangedFile, LineAuthor, Session, Sessions, Turn, UnreadableWarning, parse_session, read_session
from .model.commits import Commit
from .model.errors import UnreadableError
from .model.session import Usage
from .model.version import VERSION

__version__ = VERSION
__all__ = [
    "ChangedFile",
    "Commit",
    "LineAuthor",
    "Session",
    "Sessions",
    "Turn",
    "UnreadableError",
    "UnreadableWarning",
    "Usage",
    "parse_session",
    "read_session",
]
