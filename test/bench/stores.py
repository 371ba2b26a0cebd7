"""Generates Claude Code sessions from a seed, with the line sizes, byte shares and key order of real ones."""

import base64
import json
import random
import uuid
import zlib
from datetime import UTC, datetime

import orjson

from session_outline.sources.claude.folders import folder_name

CWD = "/home/dev/shop"
NEEDLE = "Quetzalcoatlus"
MB = 1_000_000
_WORDS = """the a of to and in is it that for with this cart total price item order test file function value return
    error should now when then request response config module import checkout rounding decimal customer invoice server
    update change because before after handler query index cache naïve — parse token""".split()  # noqa: SIM905
_CODE = ["    ", "def ", "self.", "return ", '"name"', "(item)", " = ", ":\n", "\n    ", "if ", "[0]", ", ", "{}", "\n"]


class Generator:
    """`shape` is usual, short (two lines a turn), huge (few, very long lines), tiny (very many short ones) or cjk."""

    def __init__(self, seed, shape="usual"):
        self.random, self.shape = random.Random(seed), shape
        pick = self.random.choices
        words = [chr(0x4E00 + n) + chr(0x3041 + n % 80) for n in range(2000)] if shape == "cjk" else _WORDS
        self._prose = " ".join(pick(words, k=200_000))
        self._code = "".join(pick(words + _CODE * (len(words) // 20), k=400_000))
        self._noise = base64.b64encode(self.random.randbytes(1_500_000)).decode()

    def session(self, root, size=0, turns=0, start=1_780_000_000):
        """Writes one until it has `size` bytes or so many `turns`. Returns what a reader should find in it."""
        self.id, self.last, self.time = self._uuid(), None, start
        path = root / "projects" / folder_name(CWD) / f"{self.id}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        truth = {"id": self.id, "path": str(path), "turns": 0, "checksum": 0, "needles": 0}
        with path.open("wb") as file:
            while file.tell() < size or truth["turns"] < turns:
                needle = self.random.random() < 0.005
                prompt, answer, lines = self.turn(needle)
                file.write(lines)
                truth["turns"], truth["needles"] = truth["turns"] + 1, truth["needles"] + needle
                truth["checksum"] = checksum([(prompt, answer)], truth["checksum"])
        return truth

    def turn(self, needle=False):
        rand, short = self.random, self.shape == "short"
        prompt = "Please " + self._text(self._prose, 60, 1.0 if short else 1.7, 9000).strip()
        content = prompt
        if self.shape in ("usual", "cjk") and rand.random() < 0.035:
            source = {"type": "base64", "media_type": "image/png", "data": self._text(self._noise, 220_000, 0.8)}
            content = [{"type": "text", "text": prompt}, {"type": "image", "source": source}]
        records = [self._node(type="user", message={"role": "user", "content": content})]
        steps = {"short": 0, "huge": 1, "tiny": 200}.get(self.shape, int(rand.lognormvariate(1.2, 1.3)))
        for _ in range(steps):
            records += self._step()
        answer = self._answer(needle)
        records.append(self._assistant({"type": "text", "text": answer}))
        if not short:
            records.append(self._node(type="system", subtype="turn_duration", durationMs=4000))
            records.append({"type": "file-history-snapshot", "snapshot": {"files": self._text(self._code, 300, 1)}})
            records.append({"type": "ai-title", "aiTitle": f"Work on the cart {self.id[:4]}", "sessionId": self.id})
        return prompt, answer, b"".join(orjson.dumps(record) + b"\n" for record in records)

    def _answer(self, needle):
        rand = self.random
        parts = [self._text(self._prose, 170, 0.6).strip() + ". See `cart.py` and **the test**."]
        while self.shape != "short" and rand.random() < 0.6:
            code = f"```python\n{self._text(self._code, 200, 0.8)}\n```"
            listed = "\n".join(f"- {self._text(self._prose, 50, 0.4).strip()}" for _ in range(4))
            parts.append(rand.choice([code, listed, self._text(self._prose, 250, 0.6).strip()]))
        return "\n\n".join(parts + [f"Remember the {NEEDLE}."] * needle)

    def _step(self):
        rand, call, records = self.random, f"toolu_{self._uuid()[:24]}", []
        tiny = self.shape == "tiny"
        if not tiny and rand.random() < 0.19:
            thought = self._text(self._prose, 220, 0.8) if rand.random() < 0.6 else ""
            records.append(
                self._assistant(
                    {"type": "thinking", "thinking": thought, "signature": self._text(self._noise, 800, 0.8)}
                )
            )
        if not tiny and rand.random() < 0.47:
            records.append(self._assistant({"type": "text", "text": self._text(self._prose, 130, 1).strip() + "."}))
        median = {"huge": 4 * MB, "tiny": 20}.get(self.shape, 620)
        output = self._text(self._code, median, 0.5 if median != 620 else 1.6, 12 * MB if median > MB else 400_000)
        if not tiny and rand.random() < 0.2:
            path, old = f"{CWD}/src/file{rand.randrange(40)}.py", self._text(self._code, 350, 1)
            name, given = (
                "Edit",
                {"file_path": path, "old_string": old, "new_string": old + self._text(self._code, 150, 1)},
            )
            patch = [
                {
                    "lines": ["-" + line for line in old.split("\n")]
                    + ["+" + line for line in given["new_string"].split("\n")]
                }
            ]
            details = {
                "filePath": path,
                "originalFile": self._text(self._code, 4000, 0.9) + old,
                "structuredPatch": patch,
            }
        else:
            name, given = "Bash", {"command": self._text(self._code, 20 if tiny else 130, 1), "description": "Run it"}
            details = {"stdout": output, "stderr": "", "interrupted": False}
        records.append(self._assistant({"type": "tool_use", "id": call, "name": name, "input": given}))
        while not tiny and rand.random() < 0.53:
            data = {"type": "hook_progress", "command": self._text(self._code, 220, 1.2)}
            records.append(self._node(type="progress", data=data, toolUseID=call, side=True))
        block = {"tool_use_id": call, "type": "tool_result", "content": output}
        records.append(self._node(type="user", message={"role": "user", "content": [block]}, toolUseResult=details))
        if not tiny and rand.random() < 0.14:
            listing = {"type": "skill_listing", "content": self._text(self._prose, 1800, 1.2)}
            records.append(self._node(attachment=listing, type="attachment"))
        return records

    def _assistant(self, block):
        cache = {"ephemeral_5m_input_tokens": 200, "ephemeral_1h_input_tokens": 0}
        usage = {"input_tokens": 4, "cache_creation_input_tokens": 200, "cache_read_input_tokens": 15000}
        usage |= {"cache_creation": cache, "output_tokens": 80, "service_tier": "standard"}
        message = {"model": "claude-test-4-5-20260101", "id": f"msg_{self._uuid()[:24]}", "type": "message"}
        message |= {"role": "assistant", "content": [block], "stop_reason": None, "stop_sequence": None, "usage": usage}
        return self._node(message=message, requestId=f"req_{self._uuid()[:24]}", type="assistant")

    def _node(self, side=False, **body):
        self.time += 1
        head = {"parentUuid": self.last, "isSidechain": False, "userType": "external", "cwd": CWD}
        head |= {"sessionId": self.id, "version": "2.1.50", "gitBranch": "main"}
        stamp = datetime.fromtimestamp(self.time, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        record = head | body | {"uuid": self._uuid(), "timestamp": stamp}
        self.last = self.last if side else record["uuid"]
        return record

    def _text(self, pool, median, spread, most=MB):
        size = max(1, min(int(median * self.random.lognormvariate(0, spread)), most))
        start = self.random.randrange(len(pool) // 2)
        return pool[start : start + size] if size < len(pool) // 2 else (pool * (size // len(pool) + 1))[:size]

    def _uuid(self):
        return str(uuid.UUID(int=self.random.getrandbits(128), version=4))


def checksum(pairs, start=0):
    for prompt, answer in pairs:
        start = zlib.crc32(f"{prompt}\0{answer}\0".encode(), start)
    return start


def cached(folder, make):
    """What `make` returned when it filled this folder."""
    note = folder / "truth.json"
    if not note.exists():
        folder.mkdir(parents=True, exist_ok=True)
        note.write_text(json.dumps(make(folder)))
    return json.loads(note.read_text())
