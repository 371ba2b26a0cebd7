"""Writes Claude Code transcripts, in the key order and spacing that it uses."""

import json
import os
import uuid
from datetime import UTC, datetime


def native(path):
    """A made-up POSIX path, as an agent on this system would record it."""
    return "C:" + path.replace("/", "\\") if os.name == "nt" else path


CWD, BLOG = native("/home/dev/shop"), native("/home/dev/blog")


def path_to(name, cwd=CWD):
    """A file of the project, with the separators of the system that `cwd` is of."""
    return f"{cwd}/{name}".replace("/", "\\") if "\\" in str(cwd) else f"{cwd}/{name}"


def name_of(path):
    """The reverse of `path_to`."""
    return path.removeprefix(path_to("")).replace("\\", "/")


PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="
START = 1_780_000_000
LAST = object()


def encode(records):
    return b"".join(json.dumps(item, ensure_ascii=False, separators=(",", ":")).encode() + b"\n" for item in records)


def image(data=PNG, media_type="image/png"):
    return {"type": "image", "source": {"type": "base64", "media_type": media_type, "data": data}}


def text(words):
    return {"type": "text", "text": words}


class Transcript:
    """Each method appends records, and returns the transcript."""

    def __init__(self, cwd=CWD, start=START, id=None, **envelope):
        self.id = id or str(uuid.uuid4())
        self.cwd, self.time, self.envelope = cwd, start, envelope
        self.records, self.last, self.call_id = [], None, None
        self.path, self._written = None, 0

    def stamp(self):
        self.time += 1
        return datetime.fromtimestamp(self.time, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def raw(self, **record):
        self.records.append(record)
        return self

    def node(self, body, parent=LAST, **more):
        head = {"parentUuid": self.last if parent is LAST else parent, "isSidechain": False}
        self.last = str(uuid.uuid5(uuid.NAMESPACE_OID, f"{self.id} {len(self.records)}"))
        tail = {
            "uuid": self.last,
            "timestamp": self.stamp(),
            "cwd": self.cwd,
            "sessionId": self.id,
            "gitBranch": "main",
        }
        return self.raw(**head | body | tail | self.envelope | more)

    def user(self, content, **more):
        return self.node({"type": "user", "message": {"role": "user", "content": content}}, **more)

    def blocks(self, *blocks, response=None, model="claude-test", usage=(10, 5), **more):
        message = {"model": model, "id": response or f"msg_{self.id[:8]}_{len(self.records)}", "type": "message"}
        message |= {"role": "assistant", "content": list(blocks)}
        message["usage"] = {"input_tokens": usage[0], "cache_read_input_tokens": 100, "output_tokens": usage[1]}
        return self.node({"message": message, "type": "assistant"}, **more)

    def say(self, words, **more):
        return self.blocks(text(words), **more)

    def think(self, words, **more):
        return self.blocks({"type": "thinking", "thinking": words, "signature": "c2ln"}, **more)

    def call(self, name, arguments, **more):
        self.call_id = f"toolu_{self.id[:8]}_{len(self.records)}"
        return self.blocks({"type": "tool_use", "id": self.call_id, "name": name, "input": arguments}, **more)

    def result(self, output, details=None, error=False, call=None, **more):
        block = {"tool_use_id": call or self.call_id, "type": "tool_result", "content": output, "is_error": error}
        return self.user([block], toolUseResult=details or {}, **more)

    def turn(self, prompt, answer):
        return self.user(prompt).say(answer)

    def bash(self, command, output="", **more):
        return self.call("Bash", {"command": command}).result(output, **more)

    def edit(self, name, before, old, new):
        path = path_to(name, self.cwd)
        self.call("Edit", {"file_path": path, "old_string": old, "new_string": new})
        return self.result("Updated.", {"filePath": path, "oldString": old, "newString": new, "originalFile": before})

    def write(self, name, content):
        self.call("Write", {"file_path": path_to(name, self.cwd), "content": content})
        return self.result("Created.", {"type": "create", "originalFile": None, "structuredPatch": []})

    def command(self, name, arguments="", **more):
        tags = f"<command-name>{name}</command-name>\n<command-message>x</command-message>\n"
        return self.user(f"{tags}<command-args>{arguments}</command-args>", **more)

    def system(self, subtype, **more):
        return self.node({"type": "system", "subtype": subtype}, **more)

    def compact(self, summary):
        return self.system("compact_boundary", parent=None).user(summary, isCompactSummary=True)

    def attach(self, kind, **fields):
        return self.node({"attachment": {"type": kind, **fields}, "type": "attachment"})

    def queue(self, operation, content=None):
        named = {} if content is None else {"content": content}
        return self.raw(type="queue-operation", operation=operation, timestamp=self.stamp(), **named)

    def title(self, words):
        return self.raw(type="custom-title", customTitle=words)

    def inline(self, other):
        """A subagent's records, as 1.0 writes them."""
        self.records += other.records
        return self

    def __bytes__(self):
        return encode(self.records)

    def save(self, path=None):
        """Append what has not been written yet."""
        self.path = path or self.path
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            file.write(encode(self.records[self._written :]))
        self._written = len(self.records)
        return self
