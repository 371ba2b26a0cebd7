"""Entire's checkpoints, which keep agents' transcripts in a git repository."""

from .source import EntireSource

__all__ = ["EntireSource"]
