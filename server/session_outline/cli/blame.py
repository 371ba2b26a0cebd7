"""`session-outline blame`"""

import os
from argparse import Namespace

from ..model.changes.compare import common_pairs, differences
from ..model.edits import split_lines
from ..model.errors import RefusalError
from ..model.paths import join
from ..render.facts import doubts
from ..render.plain import clean, local_time
from ..render.text import TextRenderer
from ..sessions.blame import Author, Blame, blame_file
from ..sessions.review import read_text
from ..system.workspace import absolute, checkout_around
from .lookup import catalogue_of
from .output import iso, print_json, warn

_ID = 8
_PROMPT = 40


def run(options: Namespace) -> None:
    path = join(absolute(options.cwd), os.path.expanduser(options.file))
    if not os.path.lexists(path):
        raise RefusalError(f"there is no file {path}")
    if options.cwd == ".":
        # Sessions are usually started at the top of a checkout, wherever in it the user now is.
        options.cwd = checkout_around(os.path.dirname(path)) or "."
    text, renderer, catalogue = read_text(path), TextRenderer(options.reveal), catalogue_of(options)
    authors, troubles = blame_file(list(map(Blame, catalogue.by_source)), catalogue.refresh(), path, text)
    for trouble in [*catalogue.troubles, *troubles]:
        warn(trouble)
    if options.json:
        about = {id(author): _as_json(author, renderer) for author in _distinct(authors)}
        print_json([{"line": number} | about[id(author)] for number, author in enumerate(authors, 1)])
        return
    labels = {id(author): _label(author, renderer) for author in _distinct(authors)}
    width, digits = max(map(len, labels.values()), default=0), len(str(len(authors)))
    for number, (author, line) in enumerate(zip(authors, _shown_lines(text, renderer), strict=True), 1):
        print(f"{labels[id(author)]:{width}}  {number:{digits}}  {line}".rstrip())
    if authors and not any(authors):
        warn("no turn of the workspace's sessions is known to have written any of its lines")


def _distinct(authors: list[Author | None]) -> list[Author | None]:
    return list({id(author): author for author in authors}.values())


def _as_json(author: Author | None, renderer: TextRenderer) -> dict[str, object]:
    if author is None:
        return {"session": None, "turn": None}
    return {
        "session": author.listing.id,
        "turn": author.turn_index + 1,
        "agent": author.listing.source.agent,
        "time": iso(author.made.time),
        "prompt": renderer.line(author.turn.prompt),
        "rewound": author.made.rewound,
        "unconfirmed": author.made.unconfirmed,
    }


def _label(author: Author | None, renderer: TextRenderer) -> str:
    if author is None:
        return ""
    time = local_time(author.made.time or author.listing.summary.last_active)
    marks = doubts(author.made)
    prompt = renderer.line(author.turn.prompt or author.turn.reason or "", _PROMPT)
    about = f"{renderer.line(author.listing.id)[:_ID]} turn {author.turn_index + 1} {time}"
    return f"{about} ({', '.join(marks)}) {prompt}" if marks else f"{about} {prompt}"


def _shown_lines(text: str, renderer: TextRenderer) -> list[str]:
    """One for each of the file's, though a credential of several lines is masked as one."""
    lines = [clean(line).rstrip("\n").replace("\n", " ") for line in split_lines(text)]
    masked = renderer.text("\n".join(lines)).split("\n")
    shown = list(lines)
    for old, new in differences(common_pairs(lines, masked), len(lines), len(masked)):
        shown[old.start : old.stop] = (masked[new.start : new.stop] + [""] * len(old))[: len(old)]
    return shown
