"""The ways back to a session: its terminal, and the folder and the store in which it is resumed."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from outlines import linux_only
from rollout import Rollout
from session_outline.sessions.resuming import may_look_at, start_of
from session_outline.sources.claude.folders import folder_name
from session_outline.system.processes import lineage
from session_outline.system.terminals import hosts_of
from session_outline.system.workspace import Workspace
from transcript import Transcript


def made(machine, *names):
    for name in names:
        (machine.folder / name).mkdir(parents=True)
    return [str(machine.folder / name) for name in names]


def resume(sidecar, session):
    return sidecar.ask("route", session=session.id)["resume"]


@pytest.mark.parametrize(
    ("previous", "cwd", "expected"),
    [("old/api", "old/api", "api"), ("old/api", "old/api/src", "api/src"), ("old", "old/api/src", "api/src")],
)
def test_a_moved_folder_is_known_among_several_by_its_name(machine, previous, cwd, expected):
    web, api, _ = made(machine, "web", "api", "api/src")
    session = machine.session(cwd=str(machine.folder / cwd))
    sidecar = machine.sidecar(web, api, options={"previousPaths": [str(machine.folder / previous)]})
    assert Path(resume(sidecar, session)["cwd"]) == machine.folder / expected


def test_a_folders_own_setting_says_which_moved_and_otherwise_the_user_is_asked(machine):
    web, api = made(machine, "web", "api")
    old = str(machine.folder / "backend")
    session = machine.session(cwd=old)
    clear = resume(machine.sidecar(web, api, options={"folderPreviousPaths": {api: [old]}}), session)
    assert Path(clear["cwd"]) == Path(api)
    unclear = resume(machine.sidecar(web, api, options={"previousPaths": [old]}), session)
    assert unclear["cwd"] is None
    assert list(map(Path, unclear["choices"])) == [Path(web), Path(api)]


def test_a_session_that_stopped_inside_a_worktree_goes_on_there(machine):
    shop, spike = made(machine, "shop", "shop/.claude/worktrees/spike")
    transcript = (
        Transcript(shop).turn("Go", "Ok").raw(type="relocated", relocatedCwd=spike).say("There", cwd=f"{spike}/src")
    )
    machine.put(transcript, folder_name(spike))
    sidecar = machine.sidecar(shop)
    assert resume(sidecar, transcript)["cwd"] == spike
    os.rmdir(spike)
    gone = resume(sidecar, transcript)
    assert (gone["recorded"], gone["cwd"]) == (spike, None)
    assert list(map(Path, gone["choices"])) == [Path(shop)]


def test_a_project_that_was_renamed_with_its_store_folder_goes_on_under_the_new_name(machine):
    [shop] = made(machine, "shop")
    session = machine.put(Transcript(str(machine.folder / "old")).turn("Go", "Ok"), folder_name(shop))
    assert Path(resume(machine.sidecar(shop), session)["cwd"]) == Path(shop)


def test_the_agent_is_given_the_store_that_was_read(machine, monkeypatch):
    claude, codex = machine.session(), Rollout(machine.codex).turn("A", "B").save()
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.delenv(name)
    sidecar = machine.sidecar(options={"locations": {"claude": str(machine.claude), "codex": str(machine.codex)}})
    assert resume(sidecar, claude)["env"] == {"CLAUDE_CONFIG_DIR": str(machine.claude)}
    sidecar.until(lambda: any("2 sessions" in line for line in sidecar.log))
    assert resume(sidecar, codex)["env"] == {"CODEX_HOME": str(machine.codex)}
    machine.claude.rename(machine.home / ".claude")
    assert resume(machine.sidecar(), claude)["env"] == {}
    assert resume(machine.sidecar(options={"locations": {"claude": "~/.claude"}}), claude)["env"] == {
        "CLAUDE_CONFIG_DIR": None
    }


@pytest.mark.parametrize(
    ("recorded", "folder"),
    [
        ("\\\\?\\C:\\p\\src", "C:\\p\\src"),
        ("\\\\server\\share\\p\\src", "\\\\server\\share\\p\\src"),
        ("\\\\?\\UNC\\server\\share\\p", "\\\\server\\share\\p"),
        ("\\\\server\\share\\p\\..\\other", None),
        ("\\\\stranger\\share\\p", None),
        ("\\\\?\\UNC\\stranger\\share", None),
        ("//stranger/share/p", None),
        ("\\\\.\\pipe\\p", None),
    ],
)
def test_a_network_folder_is_looked_at_only_inside_the_workspace(monkeypatch, recorded, folder):
    with monkeypatch.context() as patch:
        patch.setattr("session_outline.system.workspace._real", str)
        patch.setattr("session_outline.system.workspace.checkouts", lambda _: [])
        workspace, looked_at = Workspace(["C:\\p", "\\\\server\\share\\p"]), []
        patch.setattr(os.path, "isdir", lambda path: looked_at.append(path) or True)
        start = start_of(recorded, workspace)
    assert start.folder == folder
    assert looked_at == ([folder] if folder else [])


def test_a_previous_path_on_the_network_is_not_in_the_workspace(monkeypatch):
    monkeypatch.setattr("session_outline.system.workspace._real", str)
    assert not may_look_at("\\\\server\\old", Workspace([], ["\\\\server\\old"]))


@pytest.mark.parametrize(("job", "command"), [("126a0b21", ["claude", "attach", "126a0b21"]), ("--help; rm", None)])
def test_a_background_session_is_reached_by_attaching(machine, job, command):
    session = machine.session()
    machine.agent(session.id, kind="bg", jobId=job)
    route = machine.sidecar().ask("route", session=session.id)
    assert route.get("attach", {}).get("command") == command
    assert "resume" not in route


def test_a_terminal_that_was_opened_for_a_session_is_its_own_until_the_registry_says_otherwise(machine):
    first, second = machine.session(), machine.session()
    agent = machine.agent(second.id)
    sidecar = machine.sidecar()
    assert sidecar.ask("locate", terminal=sidecar.process.pid, opened=first.id) == first.id
    assert sidecar.ask("locate", terminal=agent.process.pid, opened=first.id) == second.id


@contextmanager
def shell_with_orphan():
    """A shell with a session or a console of its own. It runs a launcher, which starts a program and ends."""
    program = "import sys; sys.stdin.read()"
    launcher = f"import subprocess, sys; print(subprocess.Popen([sys.executable, '-c', {program!r}], stdin=0).pid)"
    launch = f"subprocess.run([sys.executable, '-c', {launcher!r}], stdin=0, stdout=1)"
    shell = f"import subprocess, sys; {launch}; print(flush=True); {program}"
    apart = {"creationflags": subprocess.CREATE_NEW_CONSOLE} if sys.platform == "win32" else {"start_new_session": True}
    with subprocess.Popen(
        [sys.executable, "-c", shell], stdin=subprocess.PIPE, stdout=subprocess.PIPE, **apart
    ) as process:
        orphan = int(process.stdout.readline())
        process.stdout.readline()
        yield process.pid, orphan


def test_an_agent_whose_launcher_has_ended_is_found_in_its_own_terminal():
    with shell_with_orphan() as (shell, orphan), shell_with_orphan() as (other_shell, _):
        assert shell not in lineage(orphan)
        hosts = hosts_of(orphan, 0.0, lambda _: False).showing
        assert shell in hosts
        assert other_shell not in hosts


@linux_only(reason="Windows has no tmux")
@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")
def test_an_agent_under_tmux_is_in_the_terminal_that_is_attached_to_its_session(tmp_path_factory):
    import pty

    tmux = ["tmux", "-S", str(tmp_path_factory.mktemp("t") / "s"), "-f", os.devnull]

    def ask(*words):
        return subprocess.run([*tmux, *words], capture_output=True, text=True, check=True).stdout

    new = ["-d", "-P", "-F", "#{pane_pid}", "sleep 600"]
    panes = [int(ask("new-session", "-s", name, *new)) for name in ("one", "two")]
    clients, ttys = [], []
    try:
        behind = int(ask("new-window", "-t", "one:", *new))
        for name in ("one", "two"):
            ttys += pty.openpty()
            streams = dict.fromkeys(["stdin", "stdout"], ttys[-1])
            clients.append(
                subprocess.Popen([*tmux, "attach", "-t", name], env=os.environ | {"TERM": "xterm"}, **streams)
            )
            os.read(ttys[-2], 1)
        while len(ask("list-clients").splitlines()) < 2:
            assert all(client.poll() is None for client in clients)
        pids = {client.pid for client in clients}
        assert [pids & set(hosts_of(pane, 0.0, bool).showing) for pane in panes] == [{client.pid} for client in clients]
        assert pids.isdisjoint(hosts_of(behind, 0.0, bool).showing)
        assert clients[0].pid in hosts_of(behind, 0.0, bool).behind
        assert pids.isdisjoint(hosts_of(panes[0], 0.0, lambda _: False).showing)
    finally:
        ask("kill-server")
        for client in clients:
            client.wait()
        for tty in ttys:
            os.close(tty)
