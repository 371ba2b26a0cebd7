"""Claude Code's sessions."""

from .source import ClaudeSource

__all__ = ["ClaudeSource"]
