"""Hits as the editor lists them."""

from ..model.paths import file_name
from ..model.places import Place, Voice
from ..render.text import TextRenderer
from ..sessions.hits import Hit, Rank
from ..sessions.listing import Listing
from ..sessions.recall import Recalled
from ..sessions.search import Found
from ..system.workspace import Workspace
from .file_views import notes_on
from .protocol import HitInfo, HitKind, InputParams, PlaceInfo
from .rows import label, millis

_KINDS: dict[Voice, HitKind] = {
    Voice.TYPED: "prompt",
    Voice.DIALOG: "dialog",
    Voice.AGENT: "answer",
    Voice.TOOL: "tool",
}


class HitViews:
    def __init__(self, query: str, workspace: Workspace) -> None:
        self._renderer, self._workspace = TextRenderer(query=query), workspace

    def of(self, found: list[Found | Recalled]) -> list[HitInfo]:
        return [self._input(item) if isinstance(item, Recalled) else self._hit(*item) for item in found]

    def _hit(self, listing: Listing, hit: Hit) -> HitInfo:
        snippet = self._renderer.snippet(hit.text, place=hit.place)
        time = millis(hit.time or listing.summary.last_active)
        info = HitInfo(
            session=listing.id,
            agent=listing.source.label,
            title=label(hit.title),
            turn=hit.key,
            number=hit.turn_index + 1,
            time=time,
            kind="title" if hit.in_title else _KINDS[hit.rank.voice],
            rank=_order(hit.rank, time, hit.turn_index),
            snippet=snippet,
            marks=self._marks(snippet),
        )
        if hit.change and hit.file is not None:
            info |= {"file": hit.file, "added": hit.change.added, "removed": hit.change.removed}
            info["notes"] = notes_on(hit.change)
        elif not hit.in_title:
            info["place"] = PlaceInfo(part=hit.place.part, number=hit.place.number, path=list(hit.place.path))
        return self._with_project(info, listing.summary.cwd)

    def _input(self, recalled: Recalled) -> HitInfo:
        item = recalled.input
        snippet = self._renderer.snippet(item.text, place=Place("prompt"))
        info = HitInfo(
            session=label(item.session),
            agent=recalled.source.label,
            title=recalled.mark,
            turn="",
            number=0,
            time=millis(item.time),
            kind="prompt",
            rank=_order(recalled.rank, millis(item.time), 0),
            snippet=snippet,
            marks=self._marks(snippet),
            input=InputParams(source=recalled.source.agent, at=item.at, time=millis(item.time)),
        )
        return self._with_project(info, item.folder)

    def _marks(self, snippet: str) -> list[list[int]]:
        return [list(span) for span in self._renderer.matcher.best_spans(snippet)]

    def _with_project(self, info: HitInfo, cwd: str | None) -> HitInfo:
        workspace = self._workspace
        if cwd and (len(workspace.folders) > 1 or workspace.place(cwd) is None):
            folder = workspace.folder_of(cwd) or cwd
            info["project"] = label(file_name(folder.rstrip("\\/")) or folder)
        return info


def _order(rank: Rank, time: int, turn_index: int) -> list[int]:
    """Tool output stands after the rest, since it is searched after it."""
    return [*map(int, (rank.voice == Voice.TOOL, *rank)), -time, -turn_index]
