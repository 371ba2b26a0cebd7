"""`session-outline export`"""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import closing

from ..export.document import Options
from ..export.exporter import Exporter
from ..export.file_name import file_name
from ..export.save import stores_of
from ..model.jobs import finish
from .lookup import catalogue_of, session, turn_index
from .output import print_json, warn, with_progress
from .signals import Stopped, stopping_on_signals
from .streams import discard

_MANY_TURNS = 200


def run(options: Namespace) -> None:
    try:
        with stopping_on_signals():
            _export(options)
    except Stopped as stopped:
        discard(sys.stdout)  # Flushing could wait for ever on a reader that has stopped reading.
        outcome = "no file was written" if options.output else "the output is incomplete"
        warn(f"the export was stopped by {stopped}; {outcome}")
        sys.exit(stopped.status)


def _export(options: Namespace) -> None:
    catalogue = catalogue_of(options)
    listing = session(catalogue, options.session)
    opened = listing.open()
    outline = finish(opened.read())
    index = turn_index(options, outline)
    if opened.skipped:
        warn(f"skipped lines: {opened.skipped}")
    is_named_html = bool(options.output) and options.output.lower().endswith((".html", ".htm"))
    chosen = Options(
        format=options.format or ("html" if is_named_html else "md"),
        only=None if index is None else outline.turns[index].key,
        steps=options.steps,
        thinking=options.thinking,
        images=options.images,
        reveal=options.reveal,
    )
    if options.output:
        path = options.output
        if not os.path.basename(path):  # It ends in a separator, so it names a folder.
            path = os.path.join(path, file_name(outline.name, listing.id, options.turn, chosen.format))
        protected = stores_of(catalogue.sources)
        if listing.entry:
            protected.append(listing.entry.path)
        exporter = Exporter(opened, listing.source.label, chosen, track=_with_progress)
        with closing(exporter.save(path, protected, options.force)) as saving:
            finish(saving)
        if options.json:
            print_json({"path": path})
    elif options.json:
        print_json({"document": "".join(Exporter(opened, listing.source.label, chosen).parts())})
    else:
        sys.stdout.writelines(Exporter(opened, listing.source.label, chosen).parts())
        sys.stdout.flush()


def _with_progress(turns: list[int]) -> Iterable[int]:
    return with_progress(turns, "Exporting", len(turns) > _MANY_TURNS)
