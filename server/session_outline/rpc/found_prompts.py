"""The whole text of a prompt that a search found."""

from asyncio import to_thread
from functools import partial

from ..model.errors import UnreadableError
from ..model.jobs import in_one_slice
from ..render.plain import clean
from ..render.text import TextRenderer
from .protocol import FoundPrompt, InputParams
from .rows import millis
from .service import Service


async def found_prompt(service: Service, params: FoundPrompt) -> str:
    """Not masked. For a terminal it is one line with no control code.

    Nothing tells whether the program there takes a bracketed paste. If it does not, a line break submits what stands
    before it and a tab completes it.
    """
    if "input" in params:
        prompt = await _input(service, params["input"])
    else:
        prompt = await service.with_session(
            params["session"], lambda session: in_one_slice(lambda: session.turn(params["turn"]).prompt)
        )
    return " ".join(clean(prompt).split()) if params.get("forTerminal") else prompt


async def input_text(service: Service, params: InputParams) -> str:
    """An input that is in a history alone, masked."""
    return await to_thread(TextRenderer().text, await _input(service, params))


async def _input(service: Service, params: InputParams) -> str:
    for source, scanner in service.follower.scanners.items():
        if source.agent == params["source"]:
            item = await scanner.thread.run(in_one_slice(partial(source.input_at, params["at"])), urgent=True)
            if item and millis(item.time) == params["time"]:
                return item.text
    raise UnreadableError("that input is no longer in the history")
