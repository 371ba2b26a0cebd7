"""What was found, what was skipped and why, for a bug report. It holds no transcript text."""

import os
import platform
import sys
import time
from collections import Counter
from typing import TypedDict

from ..model.errors import describe
from ..model.jobs import Job
from ..model.session import USED, ignored, problem
from ..model.version import VERSION
from .catalogue import SourceCatalogue
from .expiry import expires_soon
from .open_session import OpenSession


class Lines(TypedDict):
    total: int
    used: int
    ignored: dict[str, int]
    problems: dict[str, int]


class SessionReport(TypedDict):
    id: str
    path: str
    status: str
    turns: int
    expires_soon: bool
    lines: Lines


class SourceReport(TypedDict):
    agent: str
    label: str
    looked: list[str]
    troubles: list[str]
    passed_over: int
    retention: str | None
    """When the agent deletes sessions, and how to keep them."""
    lines: Lines
    sessions: list[SessionReport]


def examine(catalogue: SourceCatalogue) -> Job[SourceReport]:
    """Parse every line of a source's sessions."""
    contents = yield from catalogue.refresh()
    troubles, ledger = list(contents.troubles), Counter[str]()
    sessions: list[SessionReport] = []
    for listing in contents.listings.values():
        if listing.entry is None:
            continue
        try:
            # Opened anew, since one that is open has already skipped lines.
            outline = yield from OpenSession.of_entry(listing.entry).read(every_line=True)
        except Exception as error:
            troubles.append(f"session {listing.id}: {describe(error)}")
            continue
        ledger += outline.ledger
        turns, lines = len(outline.turns), _lines(outline.ledger)
        sessions.append(
            SessionReport(
                id=listing.id,
                path=listing.entry.path,
                status=listing.status,
                turns=turns,
                expires_soon=expires_soon(listing, time.time()),
                lines=lines,
            )
        )
    source = catalogue.source
    return SourceReport(
        agent=source.agent,
        label=source.label,
        looked=contents.looked,
        troubles=troubles,
        passed_over=contents.passed_over,
        retention=contents.retention.advice if contents.retention else None,
        lines=_lines(ledger),
        sessions=sessions,
    )


def _lines(ledger: Counter[str]) -> Lines:
    def under(prefix: str) -> dict[str, int]:
        return {key.removeprefix(prefix): n for key, n in ledger.most_common() if key.startswith(prefix)}

    return Lines(total=ledger.total(), used=ledger[USED], ignored=under(ignored("")), problems=under(problem("")))


def machine() -> str:
    parser = "orjson" if "orjson" in sys.modules else "json"
    return (
        f"session-outline {VERSION}, Python {platform.python_version()}, {sys.platform} {platform.machine()}, {parser}"
    )


def as_text(folders: list[str], reports: list[SourceReport]) -> str:
    lines = [machine(), f"Workspace: {', '.join(folders) or 'all projects'}"]
    for report in reports:
        counts = report["lines"]
        lines += ["", report["label"], *(f"  Looked in {place}" for place in report["looked"])]
        lines.append(f"  Sessions: {len(report['sessions'])}")
        if expiring := sum(session["expires_soon"] for session in report["sessions"]):
            lines.append(f"  With under a week left: {expiring}")
        if report["retention"]:
            lines.append(f"  {report['retention']}")
        if report["passed_over"]:
            lines.append(
                f"  Passed over: {report['passed_over']} (no prompt, a subagent's, a copy or another folder's)"
            )
        if counts["total"]:
            lines += [f"  Lines: {counts['total']:,}", f"  {counts['used']:>10,} used"]
            lines += [f"  {n:>10,} ignored: {reason}" for reason, n in counts["ignored"].items()]
            lines += [f"  {n:>10,} problem: {reason}" for reason, n in counts["problems"].items()]
        for session in report["sessions"]:
            if found := session["lines"]["problems"]:
                lines.append(f"  Problems in {session['id']}: {', '.join(f'{n} {why}' for why, n in found.items())}")
        lines += [f"  Trouble: {trouble}" for trouble in report["troubles"]]
    return "\n".join(lines).replace(os.path.join(os.path.expanduser("~"), ""), "~" + os.sep) + "\n"
