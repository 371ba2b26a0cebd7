"""Sessions and turns as lists show them."""

from functools import lru_cache

from ..model.session import Turn
from ..render.facts import prompt_line
from ..render.plain import clean
from ..render.text import TextRenderer
from ..sessions.listing import Listing
from ..sessions.turn_filter import Matches
from .protocol import Filtered, Row, SessionInfo

ROW = 240
_CACHED_LABEL = 2000
_LONG_LABEL = 600


def row(turn: Turn, work_revision: object, renderer: TextRenderer) -> Row:
    texts = [segment.text for segment in turn.segments]
    revision = hash((turn.end, turn.revision, work_revision, turn.prompt, *texts)) & 0x7FFFFFFF
    made = Row(key=turn.key, revision=revision, text=prompt_line(turn, renderer, ROW), time=millis(turn.time) or None)
    if turn.kind != "prompt":
        made["kind"] = turn.kind
    if turn.rewound:
        made["rewound"] = True
    last = turn.segments[-1].kind if turn.segments else None
    if last == "error" or last == "interrupted":
        made["ending"] = last
    if last != "text" and turn.answer is None:
        made["unanswered"] = True
    if turn.touched or turn.delegates:
        made["edits"] = True
    if turn.images:
        made["images"] = turn.images
    return made


def filtered(query: str, found: Matches) -> Filtered:
    written = {count: str(count or "") for count in set(found.counts)}
    matching = ",".join(map(written.__getitem__, found.counts)).rstrip(",")
    return Filtered(query=query, first=found.first_key, matching=matching, matches=sum(found.counts))


def session_info(listing: Listing, title: str = "") -> SessionInfo:
    summary, run = listing.summary, listing.live
    info = SessionInfo(
        id=listing.id,
        agent=listing.source.label,
        title=label(title or summary.title) or ("Untitled session" if listing.entry else "New session"),
        lastActive=millis(summary.last_active),
        status=listing.status,
    )
    if summary.branch:
        info["branch"] = label(summary.branch)
    if place := listing.place.label if listing.place else summary.cwd:
        info["place"] = label(place)
    if listing.scripted:
        info["scripted"] = True
    if run and listing.running:
        info["since"] = millis(run.since)
    if run and run.waiting_for:
        info["waitingFor"] = label(run.waiting_for)
    return info


def label(text: str) -> str:
    return _cached_label(text) if len(text) < _CACHED_LABEL else TextRenderer().line(text)


@lru_cache(maxsize=8192)
def _cached_label(text: str) -> str:
    return TextRenderer().line(text)


@lru_cache(maxsize=4096)
def long_label(text: str) -> str:
    return TextRenderer().line(text, _LONG_LABEL)


def cleaned(texts: list[str]) -> list[str]:
    return list(map(clean, texts))


def millis(seconds: float | None) -> int:
    return round((seconds or 0) * 1000)
