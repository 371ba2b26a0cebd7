"""Jobs of `changes.py` that time themselves. Each starts, as the sidecar does, with the sessions listed."""

import json
import statistics
import sys
import time
from pathlib import Path

from measure import timed
from session_outline.model.jobs import finish
from session_outline.sessions.blame import Blame, authors
from session_outline.sessions.catalogue import Catalogue
from session_outline.sessions.review import review_of
from session_outline.sources import open_sources
from session_outline.system.workspace import Workspace
from stores import CWD


def counts(catalogue):
    def count():
        review = finish(review_of(catalogue.refresh()[0].open()))
        return [review.added, review.removed]

    seconds, result = timed(count)
    return {"seconds": seconds, "counts": result}


def review(catalogue):
    session = catalogue.refresh()[0].open()
    finish(session.read())
    first, _ = timed(lambda: finish(review_of(session)).added)
    later, _ = timed(lambda: finish(review_of(session)).added)
    return {"first": first, "later": later, "files": len(finish(review_of(session)).files)}


def blame(catalogue, name, text_file):
    finder, text, slices = Blame(catalogue.by_source[0]), Path(text_file).read_text(encoding="utf-8"), []

    def sliced(job):
        while True:
            start = time.perf_counter()
            try:
                next(job)
            except StopIteration as end:
                return end.value
            finally:
                slices.append(time.perf_counter() - start)

    def ask(text):
        found = sliced(finder.find(f"{CWD}/{name}", text=text)).found
        return len(found), authors(found, text)

    first, (found, lines) = timed(lambda: ask(text))
    later = statistics.median(timed(lambda typed=typed: ask(f"{typed}\n{text}"))[0] for typed in range(9))
    sessions = [author and author.listing.id for author in lines]
    return {"first": first, "later": later, "slice": max(slices), "found": found, "sessions": sessions}


if __name__ == "__main__":
    listed = Catalogue(open_sources(["claude"]), Workspace([CWD]))
    listed.refresh()
    print(json.dumps({"counts": counts, "review": review, "blame": blame}[sys.argv[1]](listed, *sys.argv[2:])))
