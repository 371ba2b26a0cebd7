"""The Python interface."""

from ..model.cost import Tally, UsageReport
from .search import SearchHit
from .session import ChangedFile, Session, Turn, parse_session, read_session
from .sessions import LineAuthor, Sessions, UnreadableWarning

__all__ = [
    "ChangedFile",
    "LineAuthor",
    "SearchHit",
    "Session",
    "Sessions",
    "Tally",
    "Turn",
    "UnreadableWarning",
    "UsageReport",
    "parse_session",
    "read_session",
]
