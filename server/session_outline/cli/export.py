"""`session-outline export`"""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import TYPE_CHECKING

from ..export.document import Options
from ..export.exporter import Exporter
from ..export.file_name import file_name
from ..export.save import save, stores_of
from ..model.jobs import Job, finish
from ..render.plain import local_time
from ..sessions.catalogue import Catalogue
from .lookup import catalogue_of, session, turn_index
from .output import print_json, warn, with_progress
from .signals import Stopped, stopping_on_signals
from .streams import discard

if TYPE_CHECKING:
    from ..export.brief import BriefWriter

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
    if options.since is not None and options.session is None:
        _export_period(options, catalogue)
        return
    listing = session(catalogue, options.session)
    opened = listing.open()
    outline = finish(opened.read())
    index = turn_index(options, outline)
    if opened.skipped:
        warn(f"skipped lines: {opened.skipped}")
    only = None if index is None else outline.turns[index].key
    protected = [listing.entry.path] if listing.entry else []
    if options.format == "brief":
        brief = _brief_writer(options).of_session(listing, options.since, only)
        path = _path(options, lambda: file_name(outline.name, listing.id, options.turn, "brief.md"))
        _deliver(options, brief, path, [*stores_of(catalogue.sources), *protected])
        return
    is_named_html = bool(options.output) and options.output.lower().endswith((".html", ".htm"))
    chosen = Options(
        format=options.format or ("html" if is_named_html else "md"),
        only=only,
        steps=options.steps,
        thinking=options.thinking,
        images=options.images,
        reveal=options.reveal,
    )
    if path := _path(options, lambda: file_name(outline.name, listing.id, options.turn, chosen.format)):
        exporter = Exporter(opened, listing.source.label, chosen, track=_with_progress)
        _save(options, path, exporter.save(path, [*stores_of(catalogue.sources), *protected], options.force))
    else:
        _print(options, Exporter(opened, listing.source.label, chosen).parts())


def _export_period(options: Namespace, catalogue: Catalogue) -> None:
    listings = catalogue.refresh()
    for trouble in catalogue.troubles:
        warn(trouble)
    brief = _brief_writer(options).of_period(listings, options.since)
    path = _path(options, lambda: f"since-{local_time(options.since).split()[0]}.brief.md")
    _deliver(options, brief, path, stores_of(catalogue.sources))


def _brief_writer(options: Namespace) -> "BriefWriter":
    from ..export.brief import BriefWriter  # The other formats need none of it.

    return BriefWriter(options.reveal)


def _path(options: Namespace, name: Callable[[], str]) -> str | None:
    """None for standard output. An output that ends in a separator names a folder."""
    path: str | None = options.output
    return os.path.join(path, name()) if path and not os.path.basename(path) else path


def _deliver(options: Namespace, brief: str, path: str | None, protected: list[str]) -> None:
    if path:
        _save(options, path, save([brief], path, protected, options.force))
    else:
        _print(options, [brief])


def _save(options: Namespace, path: str, saving: Job[None]) -> None:
    with closing(saving):
        finish(saving)
    if options.json:
        print_json({"path": path})


def _print(options: Namespace, parts: Iterable[str]) -> None:
    if options.json:
        print_json({"document": "".join(parts)})
    else:
        sys.stdout.writelines(parts)
        sys.stdout.flush()


def _with_progress(turns: list[int]) -> Iterable[int]:
    return with_progress(turns, "Exporting", len(turns) > _MANY_TURNS)
