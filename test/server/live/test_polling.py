"""Polling is the safety net under file events, so nothing may end it."""

import asyncio

from session_outline.live import follower
from session_outline.sources import open_sources
from session_outline.system.workspace import Workspace
from transcript import CWD


class FailingListener:
    def __init__(self):
        self.polls = 0

    def files_may_have_changed(self, source):
        if source is None:
            self.polls += 1
            raise RuntimeError

    def sessions_changed(self):
        pass


def test_polling_goes_on_after_an_exception(monkeypatch, caplog):
    listener, looks = FailingListener(), []

    def fail(workspace):
        looks.append(workspace)
        raise OSError

    monkeypatch.setattr(follower, "POLL", 0.001)
    monkeypatch.setattr(follower, "WORKTREE_POLL", 0.001)
    monkeypatch.setattr(Workspace, "refreshed", fail)

    async def follow():
        following = follower.Follower(open_sources(), Workspace([CWD]), follower.Handover(), listener)
        async with asyncio.timeout(20):
            while listener.polls < 3 or len(looks) < 3:
                await asyncio.sleep(0.01)
        following.close()

    asyncio.run(follow())
    assert "Internal error: RuntimeError" in caplog.text
    assert "Internal error: OSError" in caplog.text
