"""Writes Cursor's transcripts, and its databases through a real SQLite connection in WAL mode."""

import json
import os
import re
import sqlite3
import sys
import uuid
from pathlib import Path

from session_outline.sources.cursor.source import user_folder
from transcript import CWD, START, encode


class Database:
    def __init__(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path, self.connection = path, sqlite3.connect(path, isolation_level=None)
        self.connection.execute("PRAGMA journal_mode = WAL")
        self.connection.execute("PRAGMA synchronous = OFF")
        for table in ("ItemTable", "cursorDiskKV"):
            self.connection.execute(
                f"CREATE TABLE IF NOT EXISTS {table} (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)"
            )

    def put(self, key, value, table="cursorDiskKV"):
        text = value if value is None or isinstance(value, str) else json.dumps(value)
        self.connection.execute(f"INSERT INTO {table} VALUES (?, ?)", (key, text))

    def close(self):
        self.connection.close()


class Composer:
    def __init__(self, database, cwd=CWD, start=START, **data):
        self.database, self.id, self.time, self.headers = database, str(uuid.uuid4()), start * 1000, []
        self.data = ({"workspaceIdentifier": {"uri": {"fsPath": cwd}}} if cwd else {}) | data

    def bubble(self, kind, **fields):
        self.time += 1000
        self.headers.append({"bubbleId": str(uuid.uuid4()), "type": kind})
        return self.rewrite(**fields)

    def rewrite(self, **fields):
        """The last bubble."""
        header = self.headers[-1]
        self.database.put(f"bubbleId:{self.id}:{header['bubbleId']}", header | {"createdAt": self.time} | fields)
        return self

    def turn(self, prompt, answer):
        return self.bubble(1, text=prompt).bubble(2, text=answer)

    def tool(self, name, arguments, result="", status="completed", **more):
        data = {"name": name, "rawArgs": json.dumps(arguments), "result": json.dumps(result), "status": status}
        return self.bubble(2, toolFormerData=data | more)

    def save(self, **data):
        self.data |= data
        value = {"lastUpdatedAt": self.time, "fullConversationHeadersOnly": self.headers} | self.data
        self.database.put(f"composerData:{self.id}", value)
        return self


def write_transcript(machine, id, records, name=None):
    project = re.sub(r"\W+", "-", CWD).strip("-")
    path = machine.home / ".cursor" / "projects" / project / "agent-transcripts" / id / (name or f"{id}.jsonl")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encode(records))
    return path


def message(role, words, *blocks):
    return {"role": role, "message": {"content": [{"type": "text", "text": words}, *blocks]}}


def query(words):
    return message("user", f"<user_query>\n{words}\n</user_query>")


def user_folder_here():
    return Path(user_folder(sys.platform, os.environ)).expanduser()
