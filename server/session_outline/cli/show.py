"""`session-outline show`"""

from argparse import Namespace

from ..model.jobs import finish
from ..model.session import Outline, Usage
from ..render.text import TextRenderer
from .lookup import catalogue_of, session, turn_index
from .output import print_json, warn
from .turns import as_json, print_turns


def run(options: Namespace) -> None:
    if options.follow:
        from .follow import follow

        return follow(options)
    listing, renderer = session(catalogue_of(options), options.session), TextRenderer(options.reveal)
    opened = listing.open() if listing.entry else None
    outline = finish(opened.read()) if opened else Outline()
    only = turn_index(options, outline)
    turns = [(index, turn) for index, turn in enumerate(outline.turns) if only in (None, index)]
    if opened and not outline.turns:
        warn("the file has no typed prompt: it is empty, or bookkeeping, or a subagent's")
    if opened and opened.skipped:
        warn(f"skipped lines: {opened.skipped}")
    if not options.json:
        return print_turns(renderer.line(outline.name) or "No prompt yet", turns, renderer, page=True)
    usage = opened.usage() if opened else None
    return print_json(
        {
            "id": listing.id,
            "agent": listing.source.agent,
            "title": renderer.line(outline.name),
            "cwd": outline.cwd,
            "branches": list(map(renderer.line, outline.branches)),
            "forked_from": outline.forked_from,
            "usage": usage._asdict() if usage else dict.fromkeys(Usage._fields),
            "turns": [as_json(index, turn, renderer) for index, turn in turns],
        }
    )
