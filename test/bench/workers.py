"""Jobs that time themselves inside a running process: ours, and the peers' in their own environment."""

import fcntl
import json
import os
import socket
import struct
import subprocess
import sys
import time
import urllib.request
import zlib
from pathlib import Path

PORT = 8080


def rounds(job, count):
    seconds = []
    for _ in range(int(count)):
        result = None
        start = time.perf_counter()
        result = job()
        seconds.append(time.perf_counter() - start)
    return seconds, result


def report_turns(seconds, pairs):
    total = 0
    for prompt, answer in pairs:
        total = zlib.crc32(f"{prompt}\0{answer}\0".encode(), total)
    return {"seconds": seconds, "turns": len(pairs), "checksum": total}


def our_outline(path, count):
    from session_outline import read_session

    seconds, session = rounds(lambda: read_session(path), count)
    return report_turns(seconds, [(turn.prompt, turn.answer) for turn in session.turns])


def our_files(folder, count):
    from session_outline import read_session

    paths = sorted(Path(folder).rglob("*.jsonl"))
    seconds, turns = rounds(lambda: sum(len(read_session(path).turns) for path in paths), count)
    return {"seconds": seconds, "turns": turns}


def sdk_outline(path, cwd, count):
    from claude_agent_sdk import get_session_messages

    def outline():
        pairs = []
        for item in get_session_messages(Path(path).stem, cwd):
            content = item.message["content"]
            text = content if isinstance(content, str) else content[0].get("text")
            if text and item.type == "user":
                pairs.append([text, None])
            elif text:
                pairs[-1][1] = text
        return pairs

    return report_turns(*rounds(outline, count))


def sdk_list(cwd, count):
    from claude_agent_sdk import list_sessions

    seconds, sessions = rounds(lambda: list_sessions(cwd, include_worktrees=False), count)
    return {"seconds": seconds, "sessions": len(sessions)}


def sdk_list_once(cwd):
    """For timing as a whole process."""
    from claude_agent_sdk import list_sessions

    return {"sessions": len(list_sessions(cwd, include_worktrees=False))}


def agentsview(data, word, count):
    """Runs in a network namespace of its own, where only the loopback exists."""
    with socket.socket() as control:
        fcntl.ioctl(control, 0x8914, struct.pack("16sH14x", b"lo", 0x41))  # SIOCSIFFLAGS: up, running.
    program = str(Path(sys.executable).with_name("agentsview"))
    env = os.environ | {"AGENTSVIEW_DATA_DIR": data, "AGENTSVIEW_DISABLE_UPDATE_CHECK": "1"}
    env["CLAUDE_PROJECTS_DIR"] = os.path.join(env["CLAUDE_CONFIG_DIR"], "projects")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    index, _ = rounds(
        lambda: subprocess.run([program, "sync"], env=env | {"AGENTSVIEW_NO_DAEMON": "1"}, check=True, **quiet), 1
    )

    def search(scope):
        query = f"pattern={word}&limit=500&include_one_shot=true&include_automated=true{scope}"
        with urllib.request.urlopen(f"http://127.0.0.1:{PORT}/api/v1/search/content?{query}", timeout=300) as reply:
            return len(json.load(reply)["matches"])

    flags = ["--no-browser", "--no-update-check", "--no-sync", "--port", str(PORT)]
    with subprocess.Popen([program, "serve", *flags], env=env, **quiet) as server:
        try:
            for _ in range(600):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", PORT)) == 0:
                        break
                time.sleep(0.1)
            (tools, hits), (messages, _) = (rounds(lambda s=scope: search(s), count) for scope in ("", "&in=messages"))
        finally:
            server.terminate()
    return {"index": index[0], "tools": tools, "messages": messages, "hits": hits}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
