"""Requests about the turns of one session.

The session's thread only reads. Masking, rendering and comparing cannot be cut into slices, so they are done on
other threads, on snapshots.
"""

from asyncio import sleep, to_thread
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from ..model.errors import ReplacedError, UnreadableError
from ..model.jobs import Job, in_one_slice
from ..model.matcher import Matcher
from ..model.records import pretty
from ..model.session import Turn
from ..render.facts import image_uri
from ..render.text import TextRenderer, prompt_parts
from ..sessions.open_session import OpenSession
from ..sources.reader import Exchanges
from . import protocol as wire
from .mentions import Mentions
from .row_details import details_of, marks_of
from .rows import filtered
from .service import Service
from .turn_view import TurnView, item_at

T = TypeVar("T")

_TEXT_PART = 256 << 10
_BETWEEN_PARTS = 0.002


async def filter_turns(service: Service, params: wire.FilterParams) -> wire.Filtered:
    query = params["query"]
    matcher = Matcher(query)
    found = await service.with_session(params["session"], lambda session: session.filter(matcher))
    return filtered(query, found)


async def marks(service: Service, params: wire.MarksParams) -> dict[str, wire.RowMarks]:
    """By turn."""

    def load(session: OpenSession) -> Job[tuple[list[Turn], Exchanges]]:
        exchanges = yield from session.exchanges()
        return [session.turn(key).snapshot() for key in params["turns"]], exchanges

    turns, exchanges = await service.with_session(params["session"], load)
    renderer = TextRenderer(query=params["query"])
    return await to_thread(
        lambda: {turn.key: marks_of(turn, exchanges.texts_on_screen_with(turn), renderer) for turn in turns}
    )


async def details(service: Service, params: wire.TurnParams) -> wire.RowDetails:
    view = await _view(service, params)
    return await to_thread(details_of, view.work, view.cwd)


async def turn(service: Service, params: wire.TurnParams) -> wire.TurnInfo:
    return await to_thread((await _view(service, params)).info)


async def steps(service: Service, params: wire.FoldParams) -> wire.Steps:
    view = await _view(service, params)
    return await to_thread(
        view.page_of_steps, params["fold"], params.get("groups", []), params["start"], params["count"]
    )


async def call(service: Service, params: wire.CallParams) -> wire.CallInfo:
    view, index = await _view(service, params), params["index"]
    asked, whole_output = item_at(view.work.calls, index), None
    if asked.spill and params.get("place") == wire.PlaceInfo(part="output", number=index, path=params.get("path", [])):
        with suppress(UnreadableError):
            whole_output = await _ask(service, params, lambda session: session.output(asked))
    return await to_thread(view.call, index, whole_output)


async def images(service: Service, params: wire.TurnParams) -> list[wire.ImageInfo]:
    work = (await _view(service, params)).work
    return await to_thread(lambda: [wire.ImageInfo(uri=uri, reason=why) for uri, why in map(image_uri, work.images)])


async def text(service: Service, params: wire.TextParams) -> str:
    """With `reveal`, the exact text."""
    shown = await to_thread(_as_asked, await _text_of_part(service, params), params)
    sent = 0
    while "stream" in params and len(shown) - sent > _TEXT_PART:
        service.notify("textPart", wire.TextPart(stream=params["stream"], text=shown[sent : sent + _TEXT_PART]))
        sent += _TEXT_PART
        await sleep(_BETWEEN_PARTS)
    return shown[sent:]


async def _text_of_part(service: Service, params: wire.PartParams) -> str:
    work, index = (await _view(service, params)).work, params.get("index", 0)
    match params["part"]:
        case "prompt":
            return item_at(prompt_parts(work.turn), index) if "index" in params else work.turn.prompt
        case "answer":
            return "\n\n".join(answer.text for answer in work.turn.answers)
        case "segment":
            return item_at(work.turn.segments, index).text
        case "input":
            return pretty(item_at(work.calls, index).input)
        case "plan":
            return item_at(work.calls, index).plan or ""
        case "reply":
            return item_at(work.exchanges, index).reply or ""
        case "output":
            return await _ask(service, params, lambda session: session.output(item_at(work.calls, index)))
        case "commit":
            return await _ask(service, params, lambda session: session.commit(work))


async def summary(service: Service, params: wire.CompactionParams) -> str:
    """A compaction's summary, as HTML."""
    written = await _summary_of(service, params)
    return await to_thread(TextRenderer().markdown, written or "No summary was recorded.")


async def summary_text(service: Service, params: wire.CompactionParams) -> str:
    return await to_thread(_as_asked, await _summary_of(service, params), params)


async def _summary_of(service: Service, params: wire.CompactionParams) -> str:
    index = params["compaction"]
    return await _ask(service, params, lambda session: item_at(session.outline.compactions, index).summary)


def _as_asked(written: str, params: wire.PartParams | wire.CompactionParams) -> str:
    if "block" in params:
        from ..render.markdown import code_blocks  # Slow to import.

        written = item_at(code_blocks(written, as_typed=params.get("part") == "prompt"), params["block"])
    return written if params.get("reveal") else TextRenderer().text(written)


async def mention(service: Service, params: wire.MentionParams) -> wire.Location:
    """A file that an answer names. It must be in the workspace."""
    cwd = await _ask(service, params, lambda session: session.outline.cwd)
    path, line = await to_thread(Mentions(service.follower.workspace, cwd).resolve, params["mention"])
    if path is None:
        raise UnreadableError(f"{TextRenderer().line(params['mention'], 300)} is not on this machine any more")
    return wire.Location(path=path, line=line)


async def _view(service: Service, params: wire.TurnParams) -> TurnView:
    def load(session: OpenSession) -> Job[TurnView]:
        work = yield from session.work(params["turn"])
        for index in params.get("path", ()):
            subagent = item_at(work.calls, index).subagent
            if subagent is None:
                raise ReplacedError("that subagent is no longer in the transcript")
            work = subagent
        return TurnView(work, Mentions(service.follower.workspace, session.outline.cwd), params)

    return await service.with_turn(params["session"], params["turn"], load)


async def _ask(service: Service, params: wire.SessionParams, question: Callable[[OpenSession], T]) -> T:
    return await service.with_session(params["session"], lambda session: in_one_slice(lambda: question(session)))
