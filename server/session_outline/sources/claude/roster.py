"""Which calls of a transcript go to the same agent, and which of that agent's work each of them drew."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ...model.lazy import lazy_pattern
from .pairing import Pairing, ToolUse
from .tools import AGENT_TOOLS, MESSAGE_TOOL, WORKFLOW_TOOL

_AGENT_ID = lazy_pattern(r"^agent(?:Id|_id): ([\w-]+)(?: |$)", re.MULTILINE)
_RUN_ID = lazy_pattern(r"^Transcript dir: .*[\\/]workflows[\\/]([\w-]+)$", re.MULTILINE)
_MOST_SKIPPED = 100
"""How many other things an agent may be told between two calls to it."""


class Roster:
    def __init__(self) -> None:
        self._counted = (0, 0)
        self._series: dict[str, list[ToolUse]] = {}
        self._shares: dict[str, tuple[object, dict[str, slice]]] = {}

    def series(self, use: ToolUse, pairing: Pairing) -> list[ToolUse]:
        """The call that started an agent or a workflow, and those that resumed or messaged it, `use` among them.

        Empty for a message to an agent that this transcript did not start.
        """
        counts = len(pairing.started), len(pairing.finished)
        if counts != self._counted:
            self._counted, self._series, self._shares = counts, _series_by_call(pairing.started), {}
        return self._series.get(use.id, [] if use.call.name == MESSAGE_TOOL else [use])

    def share(self, use: ToolUse, series: list[ToolUse], told: Sequence[str]) -> slice:
        """The part of an agent's work that a call drew. `told` opens each stretch of that work."""
        version = id(told), len(told)
        known = self._shares.get(series[0].id)
        if known is None or known[0] != version:
            known = self._shares[series[0].id] = version, _shares(series, told)
        return known[1].get(use.id, slice(0))


def task_of(use: ToolUse) -> str:
    """What a call tells its agent."""
    return use.argument("prompt") or use.argument("message") or use.argument("content")


def agent_id_of(use: ToolUse) -> str:
    if recorded := use.detail("agentId") or use.argument("resume"):
        return recorded
    # A subagent's own transcript can lack the details of its results. The id stands after the report.
    named = [] if use.details else _AGENT_ID.findall(use.call.output)
    return named[-1] if named else ""


def run_id_of(use: ToolUse) -> str:
    named = _RUN_ID.search(use.call.output)
    return use.detail("runId") or (named[1] if named else "")


def _series_by_call(uses: list[ToolUse]) -> dict[str, list[ToolUse]]:
    by_call: dict[str, list[ToolUse]] = {}
    by_name: dict[str, list[ToolUse]] = {}
    for use in uses:
        if use.call.name == MESSAGE_TOOL:
            was_sent = use.call.outcome in ("ok", "pending") and use.details.get("success") is not False
            series = by_name.get(use.argument("to") or use.argument("recipient")) if was_sent else None
        elif use.call.name == WORKFLOW_TOOL:
            series = by_name.setdefault(run_id_of(use) or use.id, [])
        elif use.call.name in AGENT_TOOLS:
            series = by_name.setdefault(agent_id_of(use) or use.id, [])
            for name in filter(None, (use.detail("name") or use.argument("name"), use.detail("teammate_id"))):
                by_name[name] = series
        else:
            continue
        if series is not None:
            series.append(use)
            by_call[use.id] = series
    return by_call


def _shares(series: list[ToolUse], told: Sequence[str]) -> dict[str, slice]:
    """A call's share runs from where the agent got its words up to the next call's. So nothing is left out."""
    first, *later = series
    task = task_of(first)
    # A transcript can open with history: another session's calls, or the conversation that it was forked from.
    start = told.index(task) if task and task in told else 0
    starts = [(first.id, start)]
    for use in later:
        words = f"\n{task_of(use).strip()}\n"
        candidates = range(start + 1, min(start + 1 + _MOST_SKIPPED, len(told)))
        found = next((index for index in candidates if words in f"\n{told[index]}\n"), None)
        if found is not None:
            start = found
            starts.append((use.id, start))
    starts.append(("", len(told)))
    return {call_id: slice(begin, end) for (call_id, begin), (_, end) in pairwise(starts)}
