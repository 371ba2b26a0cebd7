"""The Python interface."""

from .session import ChangedFile, Session, Turn, parse_session, read_session
from .sessions import LineAuthor, Sessions, UnreadableWarning

__all__ = [
    "ChangedFile",
    "LineAuthor",
    "Session",
    "Sessions",
    "Turn",
    "UnreadableWarning",
    "parse_session",
    "read_session",
]
