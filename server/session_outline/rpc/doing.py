"""What each running session is doing, or waits for, in one line."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from ..live.job_thread import JobThread
from ..live.throttle import Throttle
from ..model.errors import UnreadableError
from ..model.jobs import Job
from ..model.work import Call, Work
from ..render.facts import target_of
from ..render.text import TextRenderer
from ..sessions.following import FollowedSession
from ..sessions.listing import Listing
from ..sessions.open_session import OpenSession
from ..sources.interface import Source
from .activity import in_one_line, load_activity
from .protocol import SessionInfo
from .rows import session_info

_COOLDOWN = 0.05
_WORKING_COOLDOWN = 0.25
_LINE = 160


class Doings:
    """Follows the sessions that it is asked to, and no others."""

    def __init__(self, thread_of: Callable[[Source], JobThread], on_change: Callable[[], None]) -> None:
        self._thread_of, self._on_change = thread_of, on_change
        self._wanted: dict[str, list[Listing]] = {}
        self._followed: dict[str, _Doing] = {}

    def follow(self, asker: str, listings: Iterable[Listing]) -> None:
        """In place of what the same asker wanted before."""
        self._wanted[asker] = [item for item in listings if item.entry and (item.status == "working" or item.asks)]
        wanted = {item.id: item for of_asker in self._wanted.values() for item in of_asker}
        wanted |= {item.id: item for item in self._wanted[asker]}
        for id in self._followed.keys() - wanted.keys():
            self._followed.pop(id).updates.close()
        for id, listing in wanted.items():
            if id not in self._followed:
                self._followed[id] = _Doing(listing, self._thread_of(listing.source), self._on_change)
            self._followed[id].take(listing)

    def wake(self, source: Source | None) -> None:
        for doing in self._followed.values():
            if source in (None, doing.listing.source):
                doing.updates.trigger()

    def close(self) -> None:
        for doing in self._followed.values():
            doing.updates.close()

    def text(self, listing: Listing) -> str:
        """Empty while it is not known."""
        doing = self._followed.get(listing.id)
        return doing.text if doing and doing.state == _state(listing) else ""

    def info(self, listing: Listing, title: str = "") -> SessionInfo:
        info = session_info(listing, title)
        if text := self.text(listing):
            info["waitingFor" if listing.asks else "activity"] = text
        return info


class _Doing:
    def __init__(self, listing: Listing, thread: JobThread, on_change: Callable[[], None]) -> None:
        self.listing, self.text = listing, ""
        self.state: object = None
        """The status that `text` is about."""
        self._thread, self._on_change = thread, on_change
        self._session = FollowedSession()
        self._read_for: object = None
        self.updates = Throttle(self._update, _COOLDOWN)
        self.updates.trigger()

    def take(self, listing: Listing) -> None:
        if listing != self.listing:
            self.listing = listing
            self.updates.trigger()

    async def _update(self) -> None:
        listing = self.listing
        self.updates.cooldown = _COOLDOWN if listing.asks else _WORKING_COOLDOWN
        with suppress(UnreadableError):  # Whoever shows the session says what is wrong.
            text = await self._thread.run(self._read(listing), urgent=True)
            if text is not None and (text, _state(listing)) != (self.text, self.state):
                self.text, self.state = text, _state(listing)
                self._on_change()

    def _read(self, listing: Listing) -> Job[str | None]:
        """None if nothing has changed."""
        outline, _ = yield from self._session.update(listing)
        session = self._session.session
        if session is None or not outline.turns:
            return ""
        last = outline.turns[-1]
        version = last.key, last.end, last.revision, self._session.revision(last.key), listing.stamp, _state(listing)
        if version == self._read_for:
            return None
        if listing.asks:
            text = request_in((yield from session.work(last.key)), outline.cwd)
        else:
            text = yield from _step(session, last.key)
        self._read_for = version
        return text


def _state(listing: Listing) -> object:
    return listing.status, listing.run.since if listing.run else None


def _step(session: OpenSession, key: str) -> Job[str]:
    activity = yield from load_activity(session, key)
    task = next((todo["text"] for todo in activity["todos"] if todo["state"] == "active"), None)
    return task or in_one_line(activity) or ""


def request_in(work: Work, cwd: str | None) -> str:
    """What a waiting turn asks of the user. Empty if several of its agents have a call open, as any may be asking."""
    open_calls = [call for member in work.family() if (call := _first_open_call(member))]
    dialogs = [call for call in open_calls if call.questions or call.plan]
    if len(dialogs or open_calls) != 1:
        return ""
    call, renderer = (dialogs or open_calls)[0], TextRenderer()
    if call.questions:
        return renderer.line(call.questions[0].text, _LINE)
    if call.plan:
        return "Approve the plan?"
    name, target = renderer.line(call.name, 60), renderer.line(target_of(call, cwd), _LINE)
    return f"{name}: {target}" if target else name


def _first_open_call(work: Work) -> Call | None:
    """The calls of one response are asked about in their order."""
    return next((call for call in work.calls if call.outcome == "pending" and call.subagent is None), None)
