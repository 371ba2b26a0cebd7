"""Cursor's conversations: in the IDE's database, and in its transcript files."""

from .source import CursorSource

__all__ = ["CursorSource"]
