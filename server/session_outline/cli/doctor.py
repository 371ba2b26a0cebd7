"""`session-outline doctor`"""

from argparse import Namespace

from ..model.jobs import finish
from ..render.plain import clean
from ..sessions.diagnosis import as_text, examine, machine
from .lookup import catalogue_of, is_much
from .output import print_json, with_progress


def run(options: Namespace) -> None:
    catalogue = catalogue_of(options)
    by_source = with_progress(catalogue.by_source, "Parsing every line", is_much(catalogue.refresh()))
    reports = [finish(examine(of_source)) for of_source in by_source]
    folders = [] if options.all else catalogue.workspace.folders
    if options.json:
        print_json({"machine": machine(), "workspace": folders, "sources": reports})
    else:
        print(clean(as_text(folders, reports)), end="")
