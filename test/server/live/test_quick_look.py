"""Writes that raise no file event. One through a hard link in another folder raises none in the watched one."""

import json
import os
import subprocess
import threading
import time

import pytest

from rollout import Rollout
from session_outline.live import quick_look
from session_outline.sessions.status import SILENT_WORK
from systems import command_after
from transcript import CWD

NO_POLLING = {
    "serve": command_after("import session_outline.live.follower as follower; follower.POLL = 3600"),
    "follow": command_after("import session_outline.cli.follow as follow; follow._POLL = 60"),
}


def written_silently(machine, working=True):
    rollout = Rollout(machine.codex, start=int(time.time()) - 20).user("One")
    if not working:
        rollout.say("1").done()
    rollout.save()
    os.link(rollout.path, machine.folder / "link")
    rollout.path, rollout.real_path = machine.folder / "link", rollout.path
    return rollout


def test_the_view_follows_a_working_session(machine):
    rollout = written_silently(machine)
    sidecar = machine.sidecar(command=[*NO_POLLING["serve"], "serve"])
    sidecar.stays(lambda: sidecar.session["status"] == "working")  # The scans that follow a start come to an end.
    rollout.user("Two", steer=True).save()
    sidecar.until(lambda: sidecar.prompts == ["One", "Two"])
    rollout.say("Done").done().save()
    sidecar.until(lambda: sidecar.session["status"] != "working")


def test_a_session_that_is_not_working_is_not_looked_at(machine):
    rollout = written_silently(machine, working=False)
    sidecar = machine.sidecar(command=[*NO_POLLING["serve"], "serve"])
    sidecar.stays(lambda: sidecar.prompts == ["One"], 3)
    rollout.user("Two").save()
    sidecar.stays(lambda: sidecar.prompts == ["One"])


@pytest.mark.parametrize("named_by", ["id", "real_path"])
def test_the_command_follows_a_working_session(machine, named_by):
    rollout = written_silently(machine)
    command = [*NO_POLLING["follow"], "show", getattr(rollout, named_by), "--follow", "--json", "--cwd", CWD]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        (watchdog := threading.Timer(50, child.kill)).start()  # Before the first poll.
        try:
            child.stdout.readline()
            time.sleep(0.5)
            rollout.say("Done").save()
            assert json.loads(child.stdout.readline())["answer"] == "Done"
        finally:
            watchdog.cancel()
            child.kill()


def test_looks_lapse_when_the_file_has_long_been_quiet_and_go_on_when_it_is_written(tmp_path):
    (path := tmp_path / "a.jsonl").touch()
    os.utime(path, (0, time.time() - SILENT_WORK - 1))
    told = threading.Semaphore(0)
    looks = quick_look.QuickLook(told.release)
    looks.follow([str(path)])
    assert told.acquire(timeout=20)
    path.write_bytes(b"1")
    assert not told.acquire(timeout=0.5)
    looks.follow([str(path)])
    assert told.acquire(timeout=20)
    path.write_bytes(b"12")
    assert told.acquire(timeout=20)
    looks.close()
