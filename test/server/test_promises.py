"""Read-only, local and private, with every feature run on every source."""

import json
import os
import socket
import sys
from pathlib import Path

import pytest

from composer import Composer, Database
from repository import Repository
from rollout import Rollout
from session_outline.sources.cursor.source import user_folder
from sidecar import RequestError
from systems import WINDOWS, interpreter, needs_symlinks
from transcript import Transcript

PRIVATE = "Xyzzy"

# Python tells an audit hook of each socket that is made, each signal that is sent, and each file that is opened.
AUDITED = """import os, sys
log = os.open(sys.argv.pop(1), os.O_WRONLY | os.O_APPEND | os.O_CREAT)
def hook(event, details):
    if event.startswith("socket.") or event in ("os.kill", "open"):
        subject = details[1] if event in ("socket.__new__", "socket.bind", "socket.connect") else details[:1]
        os.write(log, f"{event} {details[0] if event == 'open' else subject}\\n".encode())
sys.addaudithook(hook)
from session_outline.cli import main
sys.exit(main())"""


def contents(folder):
    return {path: path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*")}


def use_everything(sidecar, export):
    for session in [item["id"] for item in sidecar.sessions(exact=True)]:
        sidecar.ask("pin", session=session)
        sidecar.until(lambda session=session: sidecar.shown == session and sidecar.rows)
        for name in ("preview", "route", "turn", "images"):
            sidecar.about(name)
        (
            sidecar.about("filter", query=PRIVATE),
            sidecar.about("export", path=str(export), format="html", steps=True, replace=True),
        )
        sidecar.about("steps", fold="earlier", start=None, count=9), sidecar.about("call", index=0)
        with pytest.raises(RequestError):
            sidecar.about("mention", mention=PRIVATE)
    return sidecar.search(PRIVATE, all=True, tools=True), sidecar.ask("diagnose")


def beyond_files(audit):
    """The machine's own name is asked of the system, without a socket."""
    lines = audit.read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith(("open", "socket.gethostname"))]


def assert_only_the_loops_own_pair(audit, sidecar):
    """asyncio wakes itself through two sockets that are connected to each other."""
    if not WINDOWS:
        assert beyond_files(audit) == [f"socket.__new__ {socket.AF_UNIX:d}"] * 2  # These have no address.
        return
    # Python makes the pair through a third socket, which listens on the loopback address until they are connected.
    connections = interpreter(sidecar.process).net_connections("all")
    assert {connection.status for connection in connections} == {"ESTABLISHED"}
    ends = {tuple(end) for connection in connections for end in (connection.laddr, connection.raddr)}
    assert [address for address, _ in ends] == ["127.0.0.1", "127.0.0.1"]
    new = f"socket.__new__ {socket.AF_INET:d}"
    steps = [[new, "socket.bind ('127.0.0.1', 0)", new, f"socket.connect {end}"] for end in ends]
    assert beyond_files(audit) in steps


@pytest.mark.parametrize("agents", [["claude", "codex", "cursor"], ["claude", "codex", "cursor", "entire"]], ids=len)
def test_stores_are_unchanged_nothing_is_contacted_and_the_log_has_no_text(machine, tmp_path_factory, agents):
    cwd, outside = str(machine.folder / "shop"), tmp_path_factory.mktemp("outside")

    def transcript():
        return (
            Transcript(cwd)
            .user(PRIVATE, gitBranch=PRIVATE)
            .bash(PRIVATE, PRIVATE)
            .say(PRIVATE)
            .title(PRIVATE)
            .raw(type=f"{PRIVATE} !")
        )

    machine.agent(machine.put(transcript()).id, cwd=cwd, name=PRIVATE, messagingSocketPath=str(outside / "socket"))
    Rollout(machine.codex, cwd).user(PRIVATE).call("exec", PRIVATE, input=PRIVATE).say(PRIVATE).save()
    database = Database(Path(user_folder(sys.platform, os.environ)) / "globalStorage" / "state.vscdb")
    Composer(database, cwd).bubble(1, text=PRIVATE).tool("read_file", {"path": PRIVATE}).save(name=PRIVATE)
    database.close()
    if "entire" in agents:
        repository = Repository(Path(cwd))
        repository.checkpoint("stored", {"full.jsonl": bytes(transcript())})
        repository.save()
    before = contents(machine.folder)

    serve = [sys.executable, "-c", AUDITED, str(outside / "sidecar"), "serve"]
    command = [sys.executable, "-c", AUDITED, str(outside / "commands")]
    with (outside / "stderr").open("w") as errors:
        sidecar = machine.sidecar(cwd, command=serve, options={"trusted": True}, stderr=errors)
    sidecar.until(lambda: any(f"{len(agents)} sessions" in line for line in sidecar.log))
    hits, diagnosis = use_everything(sidecar, outside / "out.html")
    for words in (["list"], ["show"], ["search", PRIVATE, "--tools"], ["export", "--steps"], ["doctor"]):
        assert machine.run(*words, cwd=cwd, command=command).returncode == 0

    assert len({hit["agent"] for hit in hits}) == len(agents)
    assert contents(machine.folder) == before
    assert PRIVATE not in json.dumps([sidecar.log, diagnosis, (outside / "stderr").read_text()])
    assert beyond_files(outside / "commands") == []
    assert_only_the_loops_own_pair(outside / "sidecar", sidecar)


@needs_symlinks
def test_no_path_id_or_link_leads_outside_the_store(machine):
    outside = Transcript(isSidechain=True).turn("Task", PRIVATE).save(machine.folder / "outside" / "agent-x.jsonl").path
    session = Transcript().turn(PRIVATE, PRIVATE).save(outside.with_name("session.jsonl")).path
    transcript = Transcript().user("Go")
    for agent in ("../../../../../outside/agent-x", "x", "linked"):
        transcript.call("Agent", {"prompt": "Task"}).result("ok", {"agentId": agent})
    for name in ("link.txt", "../../../../../outside/agent-x.jsonl"):
        transcript.bash("cat", f"<persisted-output>\nSaved to: /a/tool-results/{name}\n")
    own = machine.put(transcript).path.with_suffix("")
    (own / "tool-results").mkdir(parents=True)
    (own / "tool-results" / "link.txt").symlink_to(outside)
    (own / "subagents").symlink_to(outside.parent, target_is_directory=True)
    own.with_name("agent-linked.jsonl").symlink_to(outside)
    own.with_name("linked.jsonl").symlink_to(session)

    audit = machine.folder / "audit"
    sidecar = machine.sidecar(command=[sys.executable, "-c", AUDITED, str(audit), "serve"])
    assert (len(sidecar.sessions()), sidecar.search(PRIVATE, tools=True, all=True)) == (1, [])
    for id in (str(session), str(session.with_suffix("")), "../../../outside/session", "linked"):
        with pytest.raises(RequestError, match="no longer there"):
            sidecar.ask("preview", session=id)
    opened = [Path(line.removeprefix("open ")) for line in audit.read_text("utf-8").splitlines()]
    assert transcript.path in opened
    assert [path for path in opened if path.resolve().parent == outside.parent] == []
