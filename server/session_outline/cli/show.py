"""`session-outline show`"""

from argparse import Namespace

from ..model.jobs import finish
from ..model.session import Outline
from ..model.usage import Context, Usage
from ..render.text import TextRenderer
from ..sessions.listing import Listing
from ..sessions.spending import Spending
from .lookup import catalogue_of, session, turn_index
from .output import print_json, warn
from .turns import TurnForms, print_blocks
from .usage import cost_fields


def run(options: Namespace) -> None:
    if options.follow:
        from .follow import follow

        follow(options)
        return
    listing, renderer = session(catalogue_of(options), options.session), TextRenderer(options.reveal)
    if listing.entry is None:
        _show_new_session(listing, options, renderer)
        return
    opened = listing.open()
    outline = finish(opened.read()).snapshot()
    only = turn_index(options, outline)
    turns = [(index, turn) for index, turn in enumerate(outline.turns) if only in (None, index)]
    if not outline.turns:
        warn("the file has no typed prompt: it is empty, or bookkeeping, or a subagent's")
    if opened.skipped:
        warn(f"skipped lines: {opened.skipped}")
    forms = TurnForms(opened, renderer, options.steps)
    if options.json:
        about = _about(listing, outline, finish(opened.spending()), renderer)
        print_json({**about, "turns": [forms.json(index, turn) for index, turn in turns]})
    else:
        title = renderer.line(outline.name) or ("Untitled session" if turns else "No prompt yet")
        print_blocks(title, (forms.block(index, turn) for index, turn in turns), page=True)


def _show_new_session(listing: Listing, options: Namespace, renderer: TextRenderer) -> None:
    """It is running, but has no file yet."""
    turn_index(options, Outline())  # It refuses any --turn.
    if options.json:
        print_json({**_about(listing, Outline(), Spending(None, Context()), renderer), "turns": []})
    else:
        print_blocks("No prompt yet", [], page=False)


def _about(listing: Listing, outline: Outline, spending: Spending, renderer: TextRenderer) -> dict[str, object]:
    return {
        "id": listing.id,
        "agent": listing.source.agent,
        "title": renderer.line(outline.name),
        "cwd": outline.cwd,
        "branches": list(map(renderer.line, outline.branches)),
        "forked_from": outline.forked_from,
        "usage": spending.tally.usage._asdict() if spending.tally else dict.fromkeys(Usage._fields),
        "context_tokens": spending.context.tokens,
        "context_estimated": spending.context.is_estimate,
        "context_window": spending.context.window,
        **cost_fields(spending.tally, renderer),
    }
