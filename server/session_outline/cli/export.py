"""`session-outline export`"""

import sys
from argparse import Namespace

from ..export.document import Export
from ..export.save import document, save, stores_of
from .lookup import catalogue_of, entry_of, session, turn_index
from .output import print_json, with_progress

_MANY_TURNS = 200


def run(options: Namespace) -> None:
    catalogue = catalogue_of(options)
    listing = session(catalogue, options.session)
    entry = entry_of(listing)
    reader = entry.reader()
    outline = reader.read_all()
    only = turn_index(options, outline)
    export = Export(outline, reader.work, listing.source.label, only, options.steps, options.thinking, options.reveal)
    if options.output not in (None, "-"):
        export = export._replace(track=lambda turns: with_progress(turns, "Exporting", len(turns) > _MANY_TURNS))
    parts = document(export, options.format or ("html" if (options.output or "").endswith((".html", ".htm")) else "md"))
    if options.output in (None, "-"):
        if options.json:
            print_json({"document": "".join(parts)})
        else:
            sys.stdout.writelines(parts)
        return
    for _ in save(parts, options.output, [*stores_of(catalogue.sources), entry.path], options.force):
        pass
    if options.json:
        print_json({"path": options.output})
