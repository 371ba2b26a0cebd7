"""From a line in the editor to the turn that wrote it."""

from asyncio import gather, to_thread

from ..model.changes import MadeEdit, changes, edits_of
from ..model.screen_text import answer_on_screen
from ..model.work import Work
from ..render.facts import doubts, prompt_line
from ..render.text import TextRenderer
from ..sessions.blame import Author, authors
from . import protocol as wire
from .rows import cleaned, label, millis
from .service import Service

_LINE = 300


async def blame(service: Service, params: wire.BlameParams) -> wire.Blamed:
    follower = service.follower
    await follower.ready.wait()
    scanners = [scanner for scanner in follower.scanners.values() if scanner.catalogue.contents.listings]
    line = "".join(params["text"].split("\n")[params["line"] : params["line"] + 1])
    results = await gather(*(scanner.thread.run(scanner.blame.find(params["path"], text=line)) for scanner in scanners))
    by_line = await to_thread(authors, [finding for result in results for finding in result.found], params["text"])
    author = by_line[params["line"]] if 0 <= params["line"] < len(by_line) else None
    troubles = cleaned([*follower.troubles, *(trouble for result in results for trouble in result.troubles)])
    return wire.Blamed(author=await _author_info(service, author) if author else None, troubles=troubles)


async def _author_info(service: Service, author: Author) -> wire.AuthorInfo:
    listing, turn, made = author.listing, author.turn, author.made
    work = await service.with_session(listing.id, lambda session: session.work(turn.key))

    def describe() -> wire.AuthorInfo:
        renderer = TextRenderer()
        file, call = _place_in(work, made, listing.summary.cwd)
        return wire.AuthorInfo(
            session=listing.id,
            agent=listing.source.label,
            title=label(author.title),
            turn=turn.key,
            number=author.turn_index + 1,
            prompt=prompt_line(turn, renderer, _LINE),
            time=millis(made.time or turn.time) or None,
            said=renderer.line(answer_on_screen(renderer.text(made.said or "")), _LINE),
            call=[*made.subagent, call],
            file=file,
            notes=doubts(made),
        )

    return await to_thread(describe)


def _place_in(work: Work, made: MadeEdit, cwd: str | None) -> tuple[int | None, int]:
    """The indexes of an edit's file among the turn's changes, and of its call among all of the turn's."""

    def is_it(other: MadeEdit) -> bool:
        is_alike = (other.edit.path, other.edit.replacements) == (made.edit.path, made.edit.replacements)
        return is_alike and (other.subagent, other.at) == (made.subagent, made.at)

    files = (index for index, change in enumerate(changes(work, cwd)) if any(map(is_it, change.edits)))
    return next(files, None), next(filter(is_it, edits_of(work, cwd)), made).call
