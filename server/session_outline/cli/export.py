"""`session-outline export`"""

import sys
from argparse import Namespace
from collections.abc import Iterable

from ..export.document import Options
from ..export.exporter import Exporter
from ..export.save import stores_of
from ..model.jobs import finish
from .lookup import catalogue_of, session, turn_index
from .output import print_json, with_progress

_MANY_TURNS = 200


def run(options: Namespace) -> None:
    catalogue = catalogue_of(options)
    listing = session(catalogue, options.session)
    opened = listing.open()
    outline = finish(opened.read())
    index = turn_index(options, outline)
    path = None if options.output == "-" else options.output
    chosen = Options(
        format=options.format or ("html" if path and path.endswith((".html", ".htm")) else "md"),
        only=None if index is None else outline.turns[index].key,
        steps=options.steps,
        thinking=options.thinking,
        reveal=options.reveal,
    )
    if path is not None:
        exporter = Exporter(opened, listing.source.label, chosen, track=_with_progress)
        transcript = [listing.entry.path] if listing.entry else []
        finish(exporter.save(path, [*stores_of(catalogue.sources), *transcript], options.force))
        if options.json:
            print_json({"path": path})
    elif options.json:
        print_json({"document": "".join(Exporter(opened, listing.source.label, chosen).parts())})
    else:
        sys.stdout.writelines(Exporter(opened, listing.source.label, chosen).parts())


def _with_progress(turns: list[int]) -> Iterable[int]:
    return with_progress(turns, "Exporting", len(turns) > _MANY_TURNS)
