"""Read the prompts and answers of coding agents' sessions. Nothing here is masked."""

from .library import Session, Sessions, Turn, parse_session, read_session
from .model.session import VERSION, UnreadableError, Usage

__version__ = VERSION
__all__ = ["Session", "Sessions", "Turn", "UnreadableError", "Usage", "parse_session", "read_session"]
