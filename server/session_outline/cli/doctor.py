"""`session-outline doctor`"""

from argparse import Namespace

from ..render.plain import clean
from ..sessions.diagnosis import SourceReport, as_text, examine, machine
from .lookup import catalogue_of, is_much
from .output import print_json, with_progress


def run(options: Namespace) -> None:
    catalogue = catalogue_of(options)
    shelves = with_progress(catalogue.shelves, "Parsing every line", is_much(catalogue.refresh()))
    reports: list[SourceReport] = [report for shelf in shelves for report in examine(shelf) if report]
    folders = [] if options.all else catalogue.workspace.folders
    if options.json:
        print_json({"machine": machine(), "workspace": folders, "sources": reports})
    else:
        print(clean(as_text(folders, reports)), end="")
