"""A session's and a turn's tokens and cost, as the page shows them."""

from ..model.cost import Tally
from ..model.jobs import Job
from ..render import spending as words
from ..render.text import TextRenderer
from ..sessions.open_session import OpenSession
from ..sessions.spending import SpendingCounter
from . import protocol as wire


def cost_info(tally: Tally, renderer: TextRenderer) -> wire.CostInfo:
    return wire.CostInfo(
        amount=words.dollars(tally), note=words.price_note(tally, renderer), split=words.split_of(tally)
    )


class SpendingView:
    """Follows the session on show. One load runs at a time, on its source's thread."""

    def __init__(self, session: OpenSession) -> None:
        self.session = session
        self._counter = SpendingCounter(session.meter)

    def load(self) -> Job[wire.SpendingInfo]:
        tally, context = yield from self._counter.update()
        info = wire.SpendingInfo(freed=[])
        for compaction in self.session.outline.compactions:
            sizes = context.compactions.get(compaction.key)
            info["freed"].append(sizes and wire.Figure(text=words.freed(sizes), note=words.shrinkage_note(sizes)))
        if context.tokens is not None:
            info["context"] = wire.Figure(text=words.context_in_use(context), note=words.context_note(context))
        if tally:
            info["cost"] = cost_info(tally, TextRenderer())
        return info
