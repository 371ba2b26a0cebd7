"""A client for the real sidecar process, which keeps the sidebar's state as the page would."""

import itertools
import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

PREFIX = "sessionOutline/"
COMMAND = [sys.executable, "-m", "session_outline"]


class RequestError(Exception):
    pass


class Sidecar:
    def __init__(self, folders, options=None, command=None, env=None, open_view=True, **spawn):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(command or [*COMMAND, "serve"], env=env, **pipes, **spawn)
        self.head, self.rows, self.log, self.notes, self.changes = None, [], [], [], 0
        self.gaps, self._serial, self._replies = 0, 0, {}
        self.rows_at_reply = {}
        self._ids, self._changed = itertools.count(1), threading.Condition()
        threading.Thread(target=self._listen, daemon=True).start()
        setup = {"processId": os.getpid(), "capabilities": {}, "workspaceFolders": list(map(folder_of, folders))}
        self.reply(self.request("initialize", setup | {"initializationOptions": options or {}}))
        self.notify("initialized", {})
        if open_view:
            self.ask("openView", view="sidebar")
            self.until(lambda: self.head is not None and "progress" not in self.head, 120)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()

    def send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method, params):
        self.send({"method": method, "params": params})

    def request(self, method, params=None):
        id = next(self._ids)
        self.send({"id": id, "method": method} | ({} if params is None else {"params": params}))
        return id

    def reply(self, id, seconds=300):
        self.until(lambda: id in self._replies, seconds)
        reply = self._replies.pop(id)
        if "error" in reply:
            raise RequestError(reply["error"]["message"])
        return reply["result"]

    def ask(self, name, **params):
        return self.reply(self.request(PREFIX + name, params))

    def about(self, name, turn=0, **params):
        """`turn` is a key, or the index of a row."""
        key = turn if isinstance(turn, str) else self.rows[turn]["key"]
        return self.ask(name, session=self.shown, turn=key, **params)

    def sessions(self, **params):
        return self.ask("sessions", **params)["sessions"]

    def search(self, query, **params):
        token = next(self._ids)
        self.ask("search", token=token, query=query, **params)
        return [hit for note in self.told("hits") if note["token"] == token for hit in note["hits"]]

    def told(self, name):
        return [params for method, params in self.notes if method == name]

    def until(self, condition, seconds=20):
        with self._changed:
            assert self._changed.wait_for(condition, seconds), (self.head, self.prompts[-5:], self.log[-5:])

    def stays(self, condition, seconds=0.7):
        time.sleep(seconds)
        assert condition(), (self.head, self.log[-5:])

    @property
    def prompts(self):
        return [row["text"] for row in self.rows]

    @property
    def session(self):
        return (self.head or {}).get("session", {})

    @property
    def shown(self):
        return self.session.get("id")

    def _listen(self):
        with self.process.stdout as stream:
            while header := stream.readline():
                while stream.readline().strip():
                    pass
                message = json.loads(stream.read(int(header.split()[1])) or "{}")
                with self._changed:
                    self._take(message)
                    self._changed.notify_all()

    def _take(self, message):
        method, params = message.get("method", "").removeprefix(PREFIX), message.get("params")
        if not method:
            self._replies[message.get("id")] = message
            self.rows_at_reply[message.get("id")] = len(self.rows)
        elif method == "window/logMessage":
            self.log.append(params["message"])
        elif method == "change" and params["view"] == "sidebar":
            self.gaps += params["serial"] not in (0, self._serial + 1)
            self._serial, self.head, self.changes = params["serial"], params["head"], self.changes + 1
            self.rows = updated(self.rows, params)
            if params["before"] or params["changed"] or params["after"]:
                self.last_change = params
        else:
            self.notes.append((method, params))


def updated(rows, update):
    kept = []
    if update["kept"]:
        first = next(index for index, row in enumerate(rows) if row["key"] == update["kept"]["first"])
        last = next(index for index in reversed(range(len(rows))) if rows[index]["key"] == update["kept"]["last"])
        kept = rows[first : last + 1]
    if changed := {row["key"]: row for row in update["changed"]}:
        kept = [changed.get(row["key"], row) for row in kept]
    return update["before"] + kept + update["after"]


def folder_of(path):
    return {"uri": Path(path).absolute().as_uri(), "name": Path(path).name}
