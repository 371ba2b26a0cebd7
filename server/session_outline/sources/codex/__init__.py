"""Codex's rollouts."""

from .source import CodexSource

__all__ = ["CodexSource"]
