"""A few thousand characters of Markdown, from which someone else can carry on. No model makes it."""

from .budget import BUDGET
from .writer import BriefWriter

__all__ = ["BUDGET", "BriefWriter"]
