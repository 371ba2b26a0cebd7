"""What a search is asked, and what keeps it from answering."""

from typing import NamedTuple

from ..model.matcher import Matcher
from ..model.places import Voice


class Query(NamedTuple):
    matcher: Matcher
    tools: bool = False
    """Also look in the input and output of tools, and in all that subagents did."""
    paths: set[str] | None = None
    """Only turns that changed the file that has these `spellings`."""
    last: Voice = Voice.AGENT
    """Without `tools`, the last voice of the conversation that is looked at."""
    only_work: bool = False
    """With `tools`, only the hits that are `in_work`."""


class Trouble(NamedTuple):
    """Something could not be searched."""

    message: str
